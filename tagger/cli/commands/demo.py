from time import perf_counter

from tagger.cli.outputs import print_report
from tagger.support.errors import log

EXAMPLE = "Marta Okafor flew from Lisbon to Nairobi on Monday. She will meet Daniel Reyes at the World Bank."


def command() -> None:
    """Tag English, then train on a small bundled sample.

    \b
    Example:
      tagger demo
    """
    from io import BytesIO

    from tagger import Pipeline, load, train
    from tagger.corpora.sample import sample
    from tagger.streaming import tag_stream

    log.setLevel("WARNING")  # Where the sample is installed is of no interest.
    print(f"$ echo '{EXAMPLE}' | tagger tag en\n", flush=True)
    print(b"".join(tag_stream(Pipeline([load("en", task="ner")]), BytesIO(EXAMPLE.encode()))).decode(), flush=True)
    training, held_out = sample()
    started = perf_counter()
    model = train(training)
    print(f"Trained a new model on {len(training):,} model-labelled sentences in {perf_counter() - started:.1f} s.")
    print(f"\nScores on {len(held_out):,} held-out sentences:\n", flush=True)
    print_report(model.evaluate(held_out), as_json=False)
    print("\nThe sample is tiny. For a model of your own: tagger train YOUR_DATA -o ner.model")
