"""What training shows on standard error."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from tagger.support.errors import log

if TYPE_CHECKING:
    from tagger.api import Progress


@contextmanager
def showing_progress(has_dev: bool) -> Iterator[Callable[["Progress"], object] | None]:
    """A callback for `train`: a line per epoch if there are scores to show, or else a bar on a terminal."""
    if has_dev or not (sys.stderr.isatty() and log.isEnabledFor(logging.INFO)):
        yield _log_epoch
        return
    from rich import console, progress

    columns = ("Training", progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeElapsedColumn())
    screen = console.Console(file=sys.__stderr__)  # The bar moves the cursor, which sys.stderr would not allow.
    with progress.Progress(
        *columns, console=screen, transient=True, redirect_stdout=False, redirect_stderr=False
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda step: bar.update(task, completed=step.iteration, total=step.planned)


def _log_epoch(step: "Progress") -> None:
    if step.dev:
        loss = "" if step.loss is None else f"loss {step.loss:,.1f}, "
        log.info(f"Epoch {step.iteration}/{step.planned}: {loss}dev {step.dev.measure} {100 * step.dev.headline:.2f}")
