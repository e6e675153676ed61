"""The look that all charts share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes

OURS, OTHERS = "#0b6bcb", "#666666"


@contextmanager
def chart(path: Path) -> Iterator["Axes"]:
    """Axes to draw on, which are then saved."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.5, 4), layout="constrained")
    yield (axes := figure.subplots())
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "tagger"}):  # Small, and the same for the same figures.
        figure.savefig(path, metadata={"Date": None})
