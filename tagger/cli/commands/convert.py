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
    from tagger.corpora.checking import refuse_whole_texts

    target = CorpusOutput.checked(output, to, data)
    task = task or task_shown_by(data[0], reading)
    corpus = read(map(located, data), task=task, partial=True, **reading._asdict())
    if task is None and reading.columns is None:
        refuse_whole_texts(corpus)
    target.write(corpus, scheme or "IOB2")
