"""The generator that runs one of OpenNLP's POS models, which it holds, over each sentence."""

from base64 import b64decode, b64encode
from collections.abc import Iterator
from functools import cached_property

from tagger.features.registry import generator
from tagger.features.templates import Attribute, Derived, Template
from tagger.opennlp.components import POS_TAGGER
from tagger.opennlp.container import Container
from tagger.opennlp.descriptor_parser import check_tagger_count
from tagger.opennlp.taggers import pos_tagger_of
from tagger.support.errors import TaggerError
from tagger.tasks.tokens.model import Model


@generator("embedded-tagger")
class EmbeddedTagger:
    """The tag that the POS model gives the token: pos=NNP."""

    encoded: str  # The `.bin` file in base64, since a generator's settings are text.

    @classmethod
    def of(cls, file: bytes) -> "EmbeddedTagger":
        embedded = cls(b64encode(file).decode())
        _ = embedded.model  # What is wrong with the file shows now.
        return embedded

    @property
    def file(self) -> bytes:
        return b64decode(self.encoded)

    @cached_property
    def model(self) -> Model:
        container = Container.from_bytes(self.file)
        if container.component != POS_TAGGER.name:
            raise TaggerError(f"expected a POS model, not a {container.component}")
        return pos_tagger_of(container)

    def check_embedded(self, count: int) -> None:
        """Refuse a damaged POS model, or one of too many, as the file that holds `count` of them is loaded."""
        check_tagger_count(count)
        _ = self.model

    def templates(self) -> Iterator[Template]:
        yield Template("pos=", Attribute(column=Derived(self.tags)).at(0))

    def tags(self, tokens: list[str]) -> list[str]:
        return self.model.tag(tokens)
