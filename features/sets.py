"""The named feature sets, and feature sets from what a user gives: a name, a file or generators."""

import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TypeAlias

from tagger.corpora import Corpus
from tagger.features.bags import Bag
from tagger.features.combinators import At, Cached, Conjunction, Features, Window, templates_of
from tagger.features.document import Mention
from tagger.features.numbers import NumericColumn
from tagger.features.opennlp import ChunkerContext
from tagger.features.outcomes import EarlierLabel, OutcomeHistory, PreviousMap, PreviousOutcome, TagHistory
from tagger.features.registry import build, check_names, describe
from tagger.features.sentence import Bigram, OutcomePrior, Sentence
from tagger.features.templates import Generator
from tagger.features.words import Infix, InputColumn, Normal, Prefix, Shape, Suffix, Token, TokenClass
from tagger.support.arrays import Array
from tagger.support.errors import TaggerError


@dataclass(frozen=True)
class Descriptor:
    """The generators of one of OpenNLP's XML descriptors. Like a named set, it gains history where needed."""

    features: Generator


FeatureSpec: TypeAlias = str | PathLike[str] | Descriptor | Generator | Callable[..., object] | Sequence["FeatureSpec"]
_Make: TypeAlias = Callable[[object, dict[str, Array]], Generator]  # From a description and its arrays.


def _joined(*parts: tuple[Generator, int]) -> Generator:
    return Conjunction(*(At(child, offset) for child, offset in parts))


def _run(child: Generator, *offsets: int) -> Generator:
    return _joined(*((child, offset) for offset in offsets))


def _words() -> list[Generator]:
    word, shape, ending = Normal(), Shape(), Suffix(3, 3, normal=True)
    return [
        OutcomePrior(),
        Token(lowercase=False),
        Shape(collapse=False),
        Suffix(5, normal=True),
        Prefix(6, normal=True),
        *(At(child, offset) for child in (word, shape) for offset in range(-2, 3)),
        *(At(ending, offset) for offset in (-1, 1)),
        *(_run(word, offset, offset + 1) for offset in range(-2, 2)),
        _run(word, -1, 1),
        *(_run(shape, offset, offset + 1) for offset in (-1, 0)),
        _run(shape, -1, 0, 1),
        *(_joined((word, offset), (shape, 0)) for offset in (-1, 1)),
        *(_joined((word, 0), (shape, offset)) for offset in (-1, 1)),
    ]


def _affixes() -> list[Generator]:
    neighbours = (Suffix(2, 2, normal=True), Prefix(4, 4, normal=True))
    return [At(child, offset) for child in neighbours for offset in (-1, 1)]


def _history() -> list[Generator]:
    last = PreviousOutcome()
    return [last, *(Conjunction(last, other) for other in (PreviousOutcome(2), Normal(), Shape()))]


def _mentions() -> list[Generator]:
    surroundings = Features(At(Normal(), -1), At(Normal(), 1), _run(Shape(), -1, 0, 1))
    return [
        *(Mention(surroundings, which) for which in ("previous", "next", "first")),
        Mention(Shape(), "lowercase"),
        Conjunction(Mention(Normal(), "opening"), Shape()),
        EarlierLabel(),
    ]


def _tags() -> list[Generator]:
    tag = InputColumn("pos")
    return [
        *(At(tag, offset) for offset in range(-2, 3)),
        *(_run(tag, offset, offset + 1) for offset in range(-2, 2)),
        *(_run(tag, offset, offset + 1, offset + 2) for offset in range(-2, 1)),
        *(_joined((Normal(), 0), (tag, offset)) for offset in (-1, 0, 1)),
    ]


def _columns(corpus: Corpus, set_name: str) -> list[Generator]:
    """Generators for the input columns that the user gave.

    A file's tags are left out, since they are read unasked and raw text would lack them.
    """
    found: list[Generator] = []
    for name, column in corpus.columns.items():
        if name != "pos":
            found.append(NumericColumn.of(name, column) or Window(InputColumn(name), 1, 1))
        elif corpus.origins is None and set_name != "chunk":  # That set always reads them.
            found += _tags()
    return found


def _ner(corpus: Corpus, more: list[Generator]) -> Generator:
    further = (Infix(4), At(Normal(), -3), At(Normal(), 3))
    return Features(*_words(), *further, *(_mentions() if corpus.has_documents else ()), *more)


def _chunk(corpus: Corpus, more: list[Generator]) -> Generator:
    return Features(*_words(), *(_tags() if "pos" in corpus.columns else ()), *more)


def _pos(corpus: Corpus, more: list[Generator]) -> Generator:
    return Features(*_words(), *_affixes(), *more)


OPENNLP_POS = (
    OutcomePrior(),
    Suffix(utf16=True),
    Prefix(utf16=True),
    Window(Token()),
    Window(Sentence(end=False)),
    TokenClass(),
)


def _opennlp(corpus: Corpus, more: list[Generator]) -> Generator:
    if corpus.task == "pos":
        return Features(Cached(*OPENNLP_POS), TagHistory())
    if corpus.task == "chunk":
        return ChunkerContext()
    cached = Cached(Window(Token()), Window(TokenClass()), OutcomePrior(), PreviousMap(), Bigram(), Sentence(end=False))
    return Features(cached, OutcomeHistory())


NAMED_SETS = {"ner": _ner, "chunk": _chunk, "pos": _pos, "opennlp": _opennlp}


def feature_set(spec: FeatureSpec, corpus: Corpus, with_history: bool = False) -> Generator:
    """The generator that `spec` stands for.

    A named set fits itself to the corpus's columns and documents. `with_history`, for a learner that has no
    transitions, it also looks at earlier labels.
    """

    def named(name: str) -> Generator:
        return NAMED_SETS[name](corpus, [*_columns(corpus, name), *(_history() if with_history else [])])

    if isinstance(spec, str) and spec in NAMED_SETS:
        return named(spec)
    if isinstance(spec, Descriptor):
        return Features(spec.features, OutcomeHistory()) if with_history and corpus.task != "pos" else spec.features
    if isinstance(spec, str | PathLike):
        return _read_toml(Path(spec), named, list(NAMED_SETS), _built)
    if isinstance(spec, Sequence):
        spec = Features(*(feature_set(part, corpus, with_history) for part in spec))
    return _as_saved(spec, _built)


def document_features(spec: FeatureSpec, named: Mapping[str, tuple[Generator, ...]]) -> Bag:
    """Resolve `spec` to the features of whole documents, looking names up in `named`."""

    def resolved(part: FeatureSpec) -> object:
        if isinstance(part, str) and part in named:
            return Features(*named[part])
        if isinstance(part, str | PathLike):
            return _read_toml(Path(part), lambda name: Features(*named[name]), list(named), build)
        return Features(*map(resolved, part)) if isinstance(part, Sequence) else part  # type: ignore[arg-type]

    whole = Bag((_as_saved(resolved(spec), build),))
    return Bag(tuple(whole.members()))


def _as_saved(features: object, make: _Make) -> Generator:
    """Rebuild features as a model file would give them back, so that what cannot be saved fails before training."""
    check_names(features)
    arrays: dict[str, Array] = {}
    return make(describe(features, arrays), arrays)


def _built(description: object, arrays: dict[str, Array]) -> Generator:
    features = build(description, arrays)
    if not templates_of(features):
        raise TaggerError("the feature set gives no features. Add a generator, or the name of a set.")
    return features


def _read_toml(path: Path, named: Callable[[str], Generator], names: list[str], make: _Make) -> Generator:
    if not path.is_file():
        raise TaggerError(f"features {str(path)!r}: no such file, and not one of the sets {', '.join(names)}")
    try:
        document = tomllib.loads(path.read_text("utf-8-sig"))
        if document.keys() != {"features"} or not isinstance(entries := document["features"], list):
            raise TaggerError("expected one key, `features`, with a list of generators and names of sets")
        parts = [describe(named(entry), {}) if entry in names else entry for entry in entries]
        return make({"generator": "features", "of": parts}, {})
    except (OSError, ValueError, RecursionError) as error:
        raise TaggerError(f"{path}: {error}") from error
