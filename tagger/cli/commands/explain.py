from typing import Annotated

from tagger.cli import options
from tagger.cli.outputs import print_result
from tagger.cli.parameters import Argument, Option
from tagger.support.errors import TaggerError
from tagger.tasks.families import TREES, need_tokens


def command(
    model: options.Model,
    sentence: Annotated[str, Argument(metavar="SENTENCE", help="Raw text, in quotes.")],
    tokens: Annotated[bool, Option("--tokens", help="The sentence is already cut into tokens, at its spaces.")] = False,
    column: Annotated[
        list[str] | None, Option(metavar="NAME=VALUES", help='An input column: "pos=DT NN". Implies --tokens.')
    ] = None,
    top: options.Top = 5,
    json: options.Json = False,
    plugins: options.Plugins = None,
) -> None:
    """Show what decided the labels of a sentence or document.

    A positive weight speaks for the label, and a negative one for the runner-up.

    \b
    Example:
      tagger explain ner.model "Ada Lovelace lived in London."
    """
    from tagger import explain, load

    loaded = load(model)
    if loaded.task in TREES.tasks:
        need_tokens(loaded.task, "explain")
    columns = {name: _tokens(values) for name, _, values in (each.partition("=") for each in column or [])}
    if missing := [name for name in getattr(loaded, "inputs", ()) if name not in columns]:
        raise TaggerError(f'the model needs a column beside the words. Give it as --column "{missing[0]}=A B C".')
    if not sentence.strip():
        raise TaggerError("the sentence is empty. Give some text, in quotes.")
    explanation = explain(loaded, _tokens(sentence) if tokens or columns else sentence, **columns)
    print_result(explanation.as_dict() if json else explanation.text(top))


def _tokens(text: str) -> list[str]:
    from tagger.text import split_tokens

    return split_tokens(text).words.tolist()
