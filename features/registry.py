"""The `generator` decorator, and generators to and from plain data, which is how files hold them."""

import dataclasses
import inspect
import json
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from importlib import import_module
from itertools import islice
from typing import Any, TypeVar, cast, dataclass_transform

import numpy as np

from tagger.features.custom import as_class, templates_from_method
from tagger.features.settings import check_fields
from tagger.features.templates import Generator
from tagger.support.arrays import Array
from tagger.support.errors import TaggerError

ENTRY_POINT_GROUP = "tagger.features"
OWN_PREFIX = (
    "tagger."  # A new built-in name starts so, since a user's model may hold any other. Users may leave it off.
)
MAX_NESTING = 32
MAX_GENERATORS = 20_000

Declared = TypeVar("Declared")
_classes: dict[str, type] = {}


@dataclass_transform(frozen_default=True)
def generator(name: str) -> Callable[[Declared], Declared]:
    """Make a generator of a class or function, and register it under the name that files will know it by.

    A function takes `(word)` or `(tokens, index)` and returns a value, several, or None. A class becomes a frozen
    dataclass; it defines such a function as its `features` method, or else `templates`.

    Args:
        name: The name that model files record. It must be registered again wherever such a model is loaded.

    Returns:
        A decorator, which gives the generator's class.
    """
    if not isinstance(name, str):
        raise TaggerError('a generator needs a name: write @generator("name")')

    def register(declared: Any) -> Any:
        cls: Any = declared if inspect.isclass(declared) else as_class(declared)
        if name in _classes and is_built_in(_classes[name]):
            raise TaggerError(f"the generator name {name!r} is built in: choose another")
        if not hasattr(cls, "templates"):
            cls.templates = templates_from_method(cls, name)
        cls.generator_name = name
        holds_arrays = Array in inspect.get_annotations(cls).values()  # They have no plain equality, and no hash.
        _classes[name] = dataclasses.dataclass(frozen=True, eq=not holds_arrays)(cls)
        return _classes[name]

    return register


def is_built_in(cls: type) -> bool:
    return str(cls.__module__).startswith("tagger.")  # None for a function that `exec` made.


def is_generator(value: object) -> bool:
    return "generator_name" in vars(type(value))


def _instance(value: Any) -> Any:
    """A decorated function is a class without settings, which users pass as it is."""
    return value() if inspect.isclass(value) and "generator_name" in vars(value) else value


def describe(features: object, arrays: dict[str, Array]) -> Any:
    """Generators as JSON data. Settings that are arrays go into `arrays`, each once, and the data names them."""

    def data_of(value: Any, depth: int) -> Any:
        _check_nesting(depth)
        value = _instance(value)
        if is_generator(value):
            settings = {f.name: data_of(getattr(value, f.name), depth + 1) for f in dataclasses.fields(value)}
            return {"generator": value.generator_name, **settings}
        if isinstance(value, tuple | list):
            return [data_of(item, depth) for item in value]
        if isinstance(value, set | frozenset):
            return {"set": [data_of(item, depth + 1) for item in sorted(value)]}
        if isinstance(value, Mapping):
            return {"keys": data_of(list(value), depth + 1), "values": data_of(list(value.values()), depth + 1)}
        if isinstance(value, np.ndarray) and value.dtype.kind in "uif" and value.itemsize <= 8:
            name = next((name for name, known in arrays.items() if known is value), f"setting{len(arrays)}")
            arrays[name] = value
            return {"array": name}
        if value is None or isinstance(value, str | int | float):
            return value
        raise TaggerError(
            f'a model cannot hold {value!r}: decorate a generator with @generator("name"), '
            "and keep its settings to text, numbers, arrays of numbers, generators and collections of them"
        )

    return data_of(features, 0)


def generators_in(value: Any, depth: int = 0) -> Iterator[Any]:
    """Every generator in a tree of them, each before those that it holds."""
    _check_nesting(depth)
    value = _instance(value)
    if is_generator(value):
        yield value
        for field in dataclasses.fields(value):
            yield from generators_in(getattr(value, field.name), depth + 1)
    elif isinstance(value, tuple | list):
        for item in value:
            yield from generators_in(item, depth)


def check_names(features: object) -> None:
    """Refuse a generator whose name a later one has taken, since `build` would swap them."""
    for each in generators_in(features):
        if _classes.get(each.generator_name) is not type(each):
            raise TaggerError(
                f"the name {each.generator_name!r} has since been given to another generator. "
                "Give each its own name, or build the feature set again from the newer one."
            )


def build(description: object, arrays: Mapping[str, Array]) -> Generator:
    """The inverse of `describe`. Equal generators come back as one object, so that the engine runs them once."""
    built: dict[str, Any] = {}

    def value_of(data: Any, depth: int) -> Any:
        _check_nesting(depth)
        if isinstance(data, list):
            return tuple(value_of(item, depth + isinstance(item, list)) for item in data)
        if not isinstance(data, dict):
            return data
        settings = {key: value_of(item, depth + 1) for key, item in data.items()}
        if settings.keys() == {"set"}:
            return frozenset(settings["set"])
        if settings.keys() == {"array"} and settings["array"] in arrays:
            return arrays[settings["array"]]
        if settings.keys() == {"keys", "values"}:
            return dict(zip(settings["keys"], settings["values"], strict=True))
        if (key := json.dumps(data, default=str)) not in built:
            built[key] = _construct(settings)
        return built[key]

    features = value_of(description, 0)
    check_size(features)
    return cast(Generator, features)


def check_size(features: object) -> None:
    """A generator counts each time that it is held, so a few that share each other can be very many."""
    generators = list(islice(generators_in(features), MAX_GENERATORS + 1))
    if len(generators) > MAX_GENERATORS:
        raise TaggerError(f"the feature set is too large: the limit is {MAX_GENERATORS:,} generators")


_signature = lru_cache(256)(inspect.signature)  # A model has many generators of few classes.


def _construct(settings: dict[str, Any]) -> Any:
    name = settings.pop("generator", None)
    if not isinstance(name, str):
        raise TaggerError(f"a table with the keys {', '.join(settings)} does not say which `generator` it is")
    cls = _class_named(name)
    parameters = _signature(cls).parameters.values()
    spread = [settings.pop(p.name, ()) for p in parameters if p.kind is p.VAR_POSITIONAL]
    try:
        made = cls(*(spread[0] if spread else ()), **settings)
    except TypeError as error:
        accepted = ", ".join(p.name for p in parameters) or "no settings"
        raise TaggerError(f"the generator {name!r} takes {accepted}: {error}") from error
    if is_built_in(cls):
        check_fields(made, f"the generator {name!r}")
    return made


def _class_named(name: str) -> type:
    if name not in _classes:
        _import_all_generators()
    if name not in _classes and OWN_PREFIX + name in _classes:
        return _classes[OWN_PREFIX + name]
    if name not in _classes:
        raise TaggerError(
            f"unknown feature generator {name!r}. If it is yours, import its module first or pass --plugin FILE.py. "
            f"Known: {', '.join(sorted(_classes))}"
        )
    return _classes[name]


def _import_all_generators() -> None:
    """Register this package's private generators, and those of other packages, by importing them."""
    from importlib.metadata import entry_points
    from pkgutil import iter_modules

    for module in iter_modules(import_module(__package__).__path__):
        import_module(f"{__package__}.{module.name}")
    for entry_point in entry_points(group=ENTRY_POINT_GROUP):
        entry_point.load()


def _check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise TaggerError(f"generators are nested more than {MAX_NESTING} deep, which is the limit")


def check_range(owner: object, setting: str, low: int, high: int) -> None:
    value = getattr(owner, setting)
    if type(value) is not int or not low <= value <= high:
        raise TaggerError(
            f"{type(owner).__name__}: {setting} must be a whole number from {low} to {high}, not {value!r}"
        )


def checked_lengths(owner: Any, limit: int) -> range:
    """The range from a generator's `shortest` to its `length`, checked against the limit."""
    check_range(owner, "length", 1, limit)
    check_range(owner, "shortest", 1, owner.length)
    return range(owner.shortest, owner.length + 1)
