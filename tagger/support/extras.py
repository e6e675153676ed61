"""The message for an optional dependency that is not installed."""

from collections.abc import Iterator
from contextlib import contextmanager

from tagger.support.errors import TaggerError


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Around the imports of what `extra` installs."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise TaggerError(
            f"this needs the extra {extra!r}, but {error.name} is not installed. Run: pip install 'seqtagger[{extra}]'"
        ) from error
