"""Time and memory of a whole process, and time of a call."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

Result = TypeVar("Result")

NOWHERE = Path(os.devnull)
_STEADY_SECONDS = 10  # A run this long evens out the noise by itself.


@dataclass(frozen=True, order=True)
class Usage:
    seconds: float
    megabytes: float
    messages: str


def run(*command: object, stdin: Path = NOWHERE, stdout: Path = NOWHERE, env: Mapping[str, str] | None = None) -> Usage:
    environment = {**os.environ, **(env or {})}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # Users' Python keeps its bytecode, which start-up time shows.
    words = [str(word) for word in command]
    with stdin.open("rb") as source, stdout.open("wb") as sink:
        process = subprocess.run(
            [sys.executable, "-I", "-S", Path(__file__).with_name("stopwatch.py"), *words],
            stdin=source,
            stdout=sink,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            env=environment,
        )
    if process.returncode:
        raise RuntimeError(f"`{' '.join(words)}` failed:\n{process.stderr}")
    messages, _, figures = process.stderr.rstrip().rpartition("\n")
    seconds, megabytes = map(float, figures.split())
    return Usage(seconds, megabytes, messages)


def typical_run(*command: object, **streams: Any) -> Usage:
    """The median of three runs, unless the first is long."""
    first = run(*command, **streams)
    if first.seconds > _STEADY_SECONDS:
        return first
    return sorted([first, run(*command, **streams), run(*command, **streams)])[1]


def timed(call: Callable[[], Result]) -> tuple[float, Result]:
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result
