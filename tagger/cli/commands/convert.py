from tagger.cli import options
from tagger.cli.inputs import task_shown_by
from tagger.cli.outputs import CorpusOutput
from tagger.cli.streams import STANDARD, located


def command(
    data: options.Data,
    *,
    output: options.Output = STANDARD,
    to: options.To = None,
    scheme: options.Scheme = None,
    task: options.Task = None,
    reading: options.Reading,
) -> None:
    """Write labelled tokens in another format or label scheme.

    --to is a format such as conll, conllu, opennlp, jsonl, csv, brat or label_studio. Standard output gets conll.

    \b
    Example:
      tagger convert train.conll --to opennlp -o train.txt
      tagger convert train.conll --scheme BILOU
      tagger convert annotations/ -o train.csv.gz
    """
    from tagger import read

    target = CorpusOutput.checked(output, to, data)
    task = task or task_shown_by(data[0], reading)
    target.write(read(map(located, data), task=task, partial=True, **reading._asdict()), scheme or "IOB2")
