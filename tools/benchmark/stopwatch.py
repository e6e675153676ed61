"""Run a command, then print its seconds and peak megabytes as the last line of standard error.

A child's peak memory starts from its parent's, so the benchmark, which is large, measures through this small script.
"""

import os
import sys
import time

if __name__ == "__main__":
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
    seconds = time.perf_counter() - start
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"\n{seconds} {peak_bytes / 1e6}", file=sys.stderr)
    sys.exit(os.waitstatus_to_exitcode(status))
