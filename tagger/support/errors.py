"""The one exception that a user's mistake raises, the commonest checks, and the logger that notices go to."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral, Real

log = logging.getLogger("tagger")


class TaggerError(ValueError):
    """Bad data, a bad model file or a bad option. The message gives the place, the cause and the remedy."""


def check_number(name: str, value: object, low: float, high: float, whole: bool = True, required: bool = False) -> None:
    """Refuse an option that is no number from `low` to `high`. None passes unless it is `required`."""
    if value is None and not required:
        return
    if not isinstance(value, Real) or (whole and not isinstance(value, Integral)) or not low <= value <= high:  # type: ignore[operator]
        kind = "whole number" if whole else "number"
        raise TaggerError(f"{name} must be a {kind} from {low:,} to {high:,}, not {value!r}")


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Turn a failed import in the block into an error that says how to install `extra`."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise TaggerError(
            f"this needs the extra {extra!r}, but {error.name} is not installed. Run: pip install 'seqtagger[{extra}]'"
        ) from error
