from tagger.cli import options
from tagger.cli.inputs import Unlabelled
from tagger.cli.outputs import CorpusOutput
from tagger.cli.streams import STANDARD, located
from tagger.support.errors import log


def command(
    data: options.Data,
    *,
    output: options.Output = STANDARD,
    to: options.To = None,
    text: Unlabelled,
    reading: options.Reading,
) -> None:
    """Put labelled sentences back into their documents.

    --unlabelled is the text that they were picked from. The rest of each document gets unknown labels, so training
    takes it as context only. --to is a format with a label for each token.

    \b
    Example:
      tagger in-context picked.conll --unlabelled news.txt -o more.conll
    """
    import tagger
    from tagger.corpora.writing import check_holds_unknowns

    target = CorpusOutput.checked(output, to, [*data, *text.unlabelled])
    check_holds_unknowns(target.format)
    files = [tagger.read(located(name), partial=True, **reading._asdict()) for name in data]
    labelled = tagger.Corpus.concatenate(files)  # Some may lack a column, which the pool gives back.
    result = tagger.in_context(labelled, text.pool(reading.encoding))
    target.write(result)
    log.info(f"Wrote {len(labelled):,} labelled sentences, and {len(result) - len(labelled):,} more as their context.")
