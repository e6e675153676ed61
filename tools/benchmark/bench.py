"""What every measurement is given, and the decorators that register measurements and cache the peers' figures."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

from tools.benchmark.rows import Row, Timings


@dataclass(frozen=True, eq=False)
class Bench:
    data: Path  # The corpora.
    folder: Path  # Outlives the run: results, and the peers' figures and models.
    scratch: Path  # Removed after the run.
    fresh: bool = False
    reused: list[str] = field(default_factory=list)  # The peers' figures that an earlier run measured.

    def peer_file(self, name: str) -> Path:
        (self.folder / "peers").mkdir(parents=True, exist_ok=True)
        return self.folder / "peers" / name


Measurement: TypeAlias = Callable[[Bench], Iterator[Row | Timings]]
Figures: TypeAlias = dict[str, float]
PeerRun = TypeVar("PeerRun", bound=Callable[..., Figures])

MEASUREMENTS: dict[str, Measurement] = {}


def measurement(function: Measurement) -> Measurement:
    """Register `function` under its name, with hyphens. Its docstring is its heading and its line in --help."""
    MEASUREMENTS[function.__name__.replace("_", "-")] = function
    return function


def kept_on_disk(function: PeerRun) -> PeerRun:
    """Measure `function(bench, *arguments)` once, and reuse its figures in later runs unless --fresh is given."""

    @cache
    @wraps(function)
    def figures(bench: Bench, *arguments: Any) -> Figures:
        name = "-".join([function.__module__.rpartition(".")[2], function.__name__, *map(str, arguments)])
        path = bench.peer_file(f"{name}.json")
        if path.exists() and not bench.fresh:
            bench.reused.append(name)
        else:
            path.unlink(missing_ok=True)  # An interrupted run must not leave old figures beside a half-written model.
            path.write_text(json.dumps(function(bench, *arguments)), encoding="utf-8")
        return cast(Figures, json.loads(path.read_text(encoding="utf-8")))

    return cast(PeerRun, figures)
