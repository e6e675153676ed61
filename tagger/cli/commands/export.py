from typing import Annotated

from typer import Argument, Option

from tagger.cli import options
from tagger.cli.streams import writing
from tagger.errors import TaggerError


def command(
    model: Annotated[str, Argument(metavar="MODEL", help="One of our models, or one of OpenNLP's.")],
    output: Annotated[str, Option("--output", "-o", metavar="FILE.bin", help="Where to write.")],
    lang: Annotated[
        str | None, Option(metavar="CODE", help="The language to record. By default the model's own, else en.")
    ] = None,
    plugins: options.Plugins = None,
    quiet: options.Quiet = False,
) -> None:
    """Write a model as a .bin file for Apache OpenNLP.

    \b
    Example:
      tagger train train.conll --algorithm maxent --features opennlp -o ner.model
      tagger export ner.model -o en-ner.bin
    """
    from tagger import load
    from tagger.opennlp.export import container_of

    with writing(output, [model, *(plugins or [])]) as stream:
        loaded = load(model)
        try:
            stream.write(container_of(loaded, lang).to_bytes())
        except TaggerError as error:
            raise TaggerError(f"{model}: {error}") from error
