from time import perf_counter

from tagger.cli.outputs import print_report
from tagger.support.errors import log

EXAMPLE = "Marta Okafor flew from Lisbon to Nairobi on Monday. She will meet Daniel Reyes at the World Bank."


def command() -> None:
    """Train, score and tag with a small bundled sample.

    \b
    Example:
      tagger demo
    """
    from io import BytesIO

    from tagger import Pipeline, train
    from tagger.corpora.sample import sample
    from tagger.streaming import tag_stream

    log.setLevel("WARNING")  # Where the sample is installed is of no interest.
    training, held_out = sample()
    started = perf_counter()
    model = train(training)
    print(f"Trained on {len(training):,} model-labelled sentences in {perf_counter() - started:.1f} s.")
    print(f"\nScores on {len(held_out):,} held-out sentences:\n", flush=True)
    print_report(model.evaluate(held_out), as_json=False)
    print(f"\nTagging: {EXAMPLE}\n")
    print(b"".join(tag_stream(Pipeline([model]), BytesIO(EXAMPLE.encode()))).decode())
    print("The sample is tiny. For a model of real use: tagger train YOUR_DATA -o ner.model")
