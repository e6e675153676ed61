"""The `tagger` command. NumPy, Numba and rich load only once a command needs them, so that --help is quick."""

import gc
import os
import signal
import sys
from typing import NoReturn


def main() -> NoReturn:
    """Set up the process, which the library must leave alone, and run the command line."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads would spin on the cores that ours need.
    gc.set_threshold(1_000_000)  # Imports make many objects and little garbage.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # Unwinding removes a half-written file.
    try:
        from tagger.cli.app import run
        from tagger.cli.standard import secure_standard_streams

        secure_standard_streams()
        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = 128 + signal.SIGINT
    try:
        sys.stdout.flush()
    except OSError:  # It has been dealt with. Python would report it again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if status in (128 + signal.SIGINT, 128 + signal.SIGTERM):
        os._exit(status)  # All is cleaned up, and Python would wait for threads that are still in a kernel.
    gc.freeze()  # Spares the exit a search through all of Numba's objects.
    sys.exit(status)
