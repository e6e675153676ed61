from tagger.cli import options
from tagger.cli.outputs import CorpusOutput
from tagger.cli.streams import STANDARD, located


def command(
    data: options.Data,
    *,
    to: options.To = None,
    output: options.Output = STANDARD,
    scheme: options.Scheme = None,
    task: options.Task = None,
    reading: options.Reading,
    quiet: options.Quiet = False,
) -> None:
    """Write data in another format or label scheme.

    \b
    Example:
      tagger convert train.conll --to opennlp -o train.txt
      tagger convert train.conll --to conll --scheme BILOU
      tagger convert annotations/ -o train.csv.gz
    """
    from tagger import read

    target = CorpusOutput.checked(output, to, data)
    target.write(read(map(located, data), task=task, **reading._asdict()), scheme or "IOB2")
