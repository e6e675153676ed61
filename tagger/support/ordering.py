"""Work on threads, with results in order and each as soon as it is ready."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from threading import Semaphore, Thread
from typing import TypeVar

Result = TypeVar("Result")


def results_in_order(jobs: Iterable[Callable[[], Result]], threads: int) -> Iterator[Result]:
    """`jobs` is read on a thread of its own, a few ahead, so that waiting for input never holds back a result."""
    pending: SimpleQueue[Future[Result] | Exception | None] = SimpleQueue()
    room = Semaphore(threads + 1)
    pool = ThreadPoolExecutor(threads)

    def feed() -> None:
        try:
            for job in jobs:
                room.acquire()
                pending.put(pool.submit(job))  # Raises, and so ends this thread, once the pool is shut down.
            pending.put(None)
        except Exception as error:
            pending.put(error)

    Thread(target=feed, daemon=True).start()  # A daemon, as it may wait for input that never comes.
    try:
        while (item := pending.get()) is not None:
            if isinstance(item, Exception):
                raise item
            yield item.result()
            room.release()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        room.release()
