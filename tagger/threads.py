"""Runs GIL-free kernels side by side. Numba's `parallel=True` is not safe under every mix of threads and forks."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from tagger.errors import check_number

Job = TypeVar("Job")
Result = TypeVar("Result")

MOST_THREADS = 1024
MOST_DEFAULT_THREADS = 4  # Each costs memory, and beyond this they mostly wait for Python's lock or for memory.


def default_threads() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(usable, MOST_DEFAULT_THREADS)


def map_in_threads(work: Callable[[Job], Result], jobs: Sequence[Job], threads: int | None) -> list[Result]:
    """The pool lasts only as long as the call, so a later fork finds no thread missing."""
    check_number("threads", threads, 0, MOST_THREADS)
    workers = min(threads or default_threads(), len(jobs)) if len(jobs) > 1 else 1
    if workers <= 1:
        return list(map(work, jobs))
    with ThreadPoolExecutor(workers) as pool:
        return list(pool.map(work, jobs))
