"""Gives freed memory back to the system."""

import ctypes
import sys


def release_freed() -> None:
    """glibc keeps what is freed among blocks still in use, and serves no large array from it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
