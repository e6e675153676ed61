"""Runs GIL-free kernels side by side. Numba's `parallel=True` is not safe under every mix of threads and forks."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from typing import TypeVar

from tagger.support.errors import check_number

Job = TypeVar("Job")
Result = TypeVar("Result")

MOST_THREADS = 1024
MOST_DEFAULT_THREADS = 4  # Each costs memory, and beyond this they mostly wait for Python's lock or for memory.

_worker = threading.local()


def default_threads() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(usable, MOST_DEFAULT_THREADS)


def map_in_threads(work: Callable[[Job], Result], jobs: Sequence[Job], threads: int | None) -> list[Result]:
    """The pool lasts only as long as the call, so a later fork finds no thread missing."""
    check_number("threads", threads, 0, MOST_THREADS)
    workers = min(threads or default_threads(), len(jobs)) if len(jobs) > 1 else 1
    if workers <= 1:
        return list(map(work, jobs))
    ended, is_interrupted = threading.Event(), False
    pool = ThreadPoolExecutor(workers, initializer=setattr, initargs=(_worker, "call_ended", ended))
    try:
        return list(pool.map(work, jobs))
    except (KeyboardInterrupt, SystemExit):
        is_interrupted = True
        raise
    finally:
        ended.set()
        pool.shutdown(wait=not is_interrupted, cancel_futures=True)


def stop_if_abandoned() -> None:
    """Long work calls this now and then, so that it ends soon after Ctrl-C or an error in another job."""
    if (ended := getattr(_worker, "call_ended", None)) and ended.is_set():
        raise CancelledError
