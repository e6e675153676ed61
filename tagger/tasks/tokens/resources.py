"""Knowledge from outside the labelled data, as generators: word clusters, word vectors and gazetteers."""

from collections.abc import Callable
from os import PathLike
from typing import Any, NamedTuple

from tagger.corpora import Corpus
from tagger.features.registry import is_generator
from tagger.features.templates import Generator
from tagger.support.errors import TaggerError


class Resources(NamedTuple):
    """Options of `train`. Each is a file, what its reader returns, or the generator that it becomes."""

    clusters: Any = None
    vectors: Any = None
    gazetteer: Any = None
    caseless: bool = False

    @classmethod
    def popped(cls, options: dict[str, Any]) -> "Resources":
        return cls(**{name: options.pop(name) for name in cls._fields if name in options})

    def built(self, corpus: Corpus) -> "Resources":
        """Turn each resource into its generator, so that training again costs no more reading."""
        if self.caseless and (self.gazetteer is None or is_generator(self.gazetteer)):
            raise TaggerError("--caseless is for the lists that --gazetteer names. Give one, or leave it out.")
        files = self.clusters if isinstance(self.clusters, list | tuple) else [self.clusters]
        return Resources(
            [_built(_clusters, each, f"cluster{number or ''}") for number, each in enumerate(files)],
            _built(_vectors, self.vectors, corpus),
            _built(_gazetteer, self.gazetteer, self.caseless),
        )

    def generators(self, corpus: Corpus) -> list[Generator]:
        clusters, vectors, gazetteer, _ = self.built(corpus)
        return [each for each in (*clusters, vectors, gazetteer) if each is not None]


def with_resources(options: dict[str, Any], corpus: Corpus) -> dict[str, Any]:
    """Keywords for `train`, to be used many times."""
    others = dict(options)
    return Resources.popped(others).built(corpus)._asdict() | others


def _built(build: Callable[[Any, Any], Generator], source: Any, setting: Any) -> Any:
    return source if source is None or is_generator(source) else build(source, setting)


def _clusters(source: Any, name: str) -> Generator:
    from tagger.embedding.cluster_files import read_clusters
    from tagger.embedding.clusters import Clusters
    from tagger.embedding.symbols import cluster_features

    return cluster_features(source if isinstance(source, Clusters) else read_clusters(_path(source, "clusters")), name)


def _vectors(source: Any, corpus: Corpus) -> Generator:
    from tagger.embedding.symbols import vector_features
    from tagger.embedding.vector_files import read_vectors
    from tagger.embedding.vectors import Vectors

    vectors = source if isinstance(source, Vectors) else read_vectors(_path(source, "vectors"))
    return vector_features(vectors, corpus)


def _gazetteer(source: Any, caseless: bool) -> Generator:
    from tagger.embedding.gazetteers import read_gazetteer

    return read_gazetteer(source, caseless=caseless)


def _path(source: object, option: str) -> str | PathLike[str]:
    if not isinstance(source, str | PathLike):
        raise TaggerError(f"{option} takes a path or what `read_{option}` returns, not {type(source).__name__}.")
    return source
