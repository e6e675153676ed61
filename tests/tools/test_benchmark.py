import sys

import pytest

from tools.benchmark.bench import Bench, kept_on_disk
from tools.benchmark.rows import Row, at_least, markdown, times, under, within
from tools.benchmark.timing import run


@pytest.mark.parametrize(
    ("row", "cells"),
    [
        (Row("w", 2, "s", "p", 12, times(5)), "2 s | p | 12 s | 6.00× | 5× | yes"),
        (Row("w", 12, "s", "p", 2, times(5)), "12 s | p | 2 s | 0.17× | 5× | **no**"),
        (Row("w", 3, "M tokens/s", "p", 0.15, times(15)), "| 20.00× | 15× | yes"),
        (Row("w", 88.2, "F1", "p", 79.2, at_least(88.3)), "| +9.00 | at least 88.3 | **no**"),
        (Row("w", 86.0, "F1", "p", 86.6, within(0.5)), "| -0.60 | within 0.5 | **no**"),
        (Row("w", 1500, "MB", target=under(2000)), "1,500 MB |  |  |  | under 2000 | yes"),
    ],
)
def test_ratios_point_the_right_way(row, cells):
    assert cells in markdown(row)


def test_a_peer_is_measured_once_until_fresh_figures_are_asked_for(tmp_path):
    calls = []

    @kept_on_disk
    def peer(bench, name):
        calls.append(name)
        return {"call": len(calls)}

    first, later, fresh = (Bench(tmp_path, tmp_path, tmp_path, fresh) for fresh in (False, False, True))
    figures = [peer(first, "a"), peer(first, "b"), peer(later, "a"), peer(fresh, "a"), peer(fresh, "a")]
    assert [figure["call"] for figure in figures] == [1, 2, 1, 3, 3]
    assert [len(bench.reused) for bench in (first, later, fresh)] == [0, 1, 0]


def test_peak_memory_is_the_childs_own():
    ballast = b"x" * 200_000_000
    assert run(sys.executable, "-c", "pass").megabytes < 100 < len(ballast) / 1e6
    assert 150 < run(sys.executable, "-c", "b'x' * 150_000_000").megabytes < 250


def test_children_keep_their_bytecode(monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    assert (
        run(sys.executable, "-c", "import sys; print(sys.dont_write_bytecode, file=sys.stderr)").messages == "False\n"
    )


def test_a_failed_command_is_not_timed():
    with pytest.raises(RuntimeError, match="out of luck"):
        run(sys.executable, "-c", "raise SystemExit('out of luck')")
