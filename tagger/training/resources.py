"""Knowledge from outside the labelled data, as generators: word clusters, word vectors and gazetteers."""

from collections.abc import Iterator, Sequence
from os import PathLike
from typing import Any, NamedTuple

from tagger.errors import TaggerError
from tagger.features.registry import is_generator
from tagger.features.templates import Generator


class Resources(NamedTuple):
    """Options of `train`. Each is a file, what its reader returns, or the generator that it becomes."""

    clusters: Any = None
    vectors: Any = None
    gazetteer: Any = None
    caseless: bool = False

    @classmethod
    def popped(cls, options: dict[str, Any]) -> "Resources":
        return cls(**{name: options.pop(name) for name in cls._fields if name in options})

    def loaded(self) -> "Resources":
        """With all files read, so that training again costs no more reading."""
        if self.caseless and (self.gazetteer is None or is_generator(self.gazetteer)):
            raise TaggerError("--caseless is for the lists that --gazetteer names. Give one, or leave it out.")
        is_several = isinstance(self.clusters, Sequence) and not isinstance(self.clusters, str | PathLike)
        clusters = self.clusters if is_several else [self.clusters]
        return Resources(
            [_clusters(each, number) for number, each in enumerate(clusters) if each is not None] or None,
            None if self.vectors is None else _vectors(self.vectors),
            None if self.gazetteer is None else _gazetteer(self.gazetteer, self.caseless),
        )

    def generators(self) -> Iterator[Generator]:
        clusters, vectors, gazetteer, _ = self.loaded()
        yield from (each for each in (*(clusters or ()), vectors, gazetteer) if each is not None)


def with_resources(options: dict[str, Any]) -> dict[str, Any]:
    """Keywords for `train` in which no resource is a file any more."""
    others = dict(options)
    return Resources.popped(others).loaded()._asdict() | others


def _clusters(source: Any, number: int) -> Any:
    from tagger.embedding.symbols import cluster_features

    return source if is_generator(source) else cluster_features(source, number)


def _vectors(source: Any) -> Any:
    from tagger.embedding.symbols import vector_features

    return source if is_generator(source) else vector_features(source)


def _gazetteer(source: Any, caseless: bool) -> Any:
    from tagger.embedding.gazetteers import read_gazetteer

    return source if is_generator(source) else read_gazetteer(source, caseless=caseless)
