from typing import Annotated

from tagger.cli import options
from tagger.cli.parameters import Option
from tagger.cli.streams import writing
from tagger.support.errors import TaggerError


def command(
    model: options.Model,
    output: Annotated[str, Option("--output", "-o", metavar="FILE.bin", help="The OpenNLP model to write.")],
    lang: Annotated[
        str | None, Option(metavar="CODE", help="The language to record. By default the model's own, else en.")
    ] = None,
    plugins: options.Plugins = None,
) -> None:
    """Write a model as a .bin file for Apache OpenNLP.

    \b
    Example:
      tagger train train.conll --algorithm maxent --features opennlp -o a.model
      tagger export a.model -o en-ner.bin
    """
    from tagger import load
    from tagger.opennlp.export import container_of
    from tagger.tasks.pipeline.model import entity_model

    with writing(output, [model, *(plugins or [])]) as stream:
        loaded = entity_model(load(model))
        try:
            stream.write(container_of(loaded, lang).to_bytes())
        except TaggerError as error:
            raise TaggerError(f"{model}: {error}") from error
