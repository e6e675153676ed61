"""The spaCy component `seqtagger`. spaCy imports this module for every pipeline, so the engine loads on first use."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from tagger.english import model_file
from tagger.support.errors import TaggerError, needing
from tagger.support.files import atomic_write

with needing("spacy"):
    from spacy.language import Language
    from spacy.tokens import Doc
    from spacy.training import Example
    from spacy.util import minibatch

if TYPE_CHECKING:
    from tagger.tasks.pipeline.model import Pipeline
    from tagger.tasks.tokens.model import Model

SAVED_AS = "model"
# spaCy takes one list for a factory, so this has what any model may set.
ASSIGNS = "token.tag token.pos token.morph token.lemma token.ent_iob token.ent_type doc.ents doc.spans".split()  # noqa: SIM905


class Component:
    """Sets entities, chunks, tags, features or lemmas, as its model says. It holds the model's file, and saves that."""

    def __init__(self, path: str | None, spans_key: str) -> None:
        self.path, self.spans_key = path, spans_key
        # A saved pipeline is built from its old config before it is loaded, so a missing file is no error yet.
        self._content = model_file(path).read_bytes() if path and model_file(path).is_file() else None

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        """Annotate Docs in place, `batch_size` at a time (by default 1000), and yield them in order."""
        from tagger.integrations.spacy_docs import annotate

        for batch in minibatch(docs, batch_size):
            annotate(batch, self.tagger, self.spans_key)
            yield from batch

    @cached_property
    def tagger(self) -> "Model | Pipeline":
        """The model, loaded on first use. It is not named `model`, which spaCy takes for a network of its own."""
        from tagger.api import load
        from tagger.tasks.families import need_tokens
        from tagger.tasks.pipeline.model import Pipeline, runner_of

        model: Model | Pipeline = load(self.path or SAVED_AS, self.to_bytes())
        if not (isinstance(model, Pipeline) and runner_of(model).has_only_plain_taggers):
            need_tokens(model.task, f"{self.path}: the spaCy component")
        return model

    def score(self, examples: Iterable[Example], **options: Any) -> dict[str, Any]:
        """Score what the component sets, under the names that spaCy's own components use. `nlp.evaluate` calls it."""
        from tagger.integrations.spacy_scores import scores_of

        return scores_of(list(examples), self.tagger, self.spans_key)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        if self._content is None:
            cause = f"{self.path}: no such file" if self.path else "the seqtagger component has no model"
            raise TaggerError(f'{cause}. Give add_pipe a model file: config={{"model": "ner.model"}}.')
        return self._content

    def from_bytes(self, content: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self._content = content
        vars(self).pop("tagger", None)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        content = self.to_bytes()
        Path(path).mkdir(parents=True, exist_ok=True)
        with atomic_write(Path(path, SAVED_AS), "wb") as stream:
            stream.write(content)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self.path = str(Path(path, SAVED_AS))
        return self.from_bytes(Path(self.path).read_bytes())


@Language.factory("seqtagger", default_config={"model": None, "spans_key": "chunks"}, assigns=ASSIGNS)
def make_component(nlp: Language, name: str, model: str | None, spans_key: str) -> Component:
    return Component(model, spans_key)
