"""Checks data from a file against the type annotations of the class that will hold it."""

import dataclasses
import reprlib
from collections.abc import Collection, Mapping
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import numpy as np

from tagger.support.arrays import Array
from tagger.support.errors import TaggerError

_PLAIN: dict[Any, str] = {str: "text", int: "a whole number", bool: "true or false", NoneType: "nothing"}


def check_fields(instance: Any, owner: str) -> None:
    """Check a dataclass's fields against their annotations. Messages call it `owner`."""
    for field in dataclasses.fields(instance):
        value = getattr(instance, field.name)
        if not are_all([value], field.type):
            kind = _PLAIN.get(field.type, f"of the type {field.type}")
            raise TaggerError(f"{owner}: {field.name} must be {kind}, not {reprlib.repr(value)}")


def are_all(values: Collection[Any], annotation: Any) -> bool:
    """Whether all the values fit a type annotation.

    Lists, tuples and sets stand for each other. What is not plain data is left for its owner to check.
    """
    origin, arguments = get_origin(annotation), get_args(annotation)
    if annotation in _PLAIN:
        return set(map(type, values)) <= {annotation}
    if annotation == Array:
        return set(map(type, values)) <= {np.ndarray}
    if origin is Literal:
        return are_all(values, str)
    if origin in (Union, UnionType):
        return all(any(are_all([value], choice) for choice in arguments) for value in values)
    if origin is Mapping:
        return all(
            isinstance(value, dict) and are_all(value, arguments[0]) and are_all(value.values(), arguments[1])
            for value in values
        )
    if origin in (tuple, frozenset):
        are_collections = set(map(type, values)) <= {list, tuple, frozenset}
        return are_collections and are_all([item for value in values for item in value], arguments[0])
    return True
