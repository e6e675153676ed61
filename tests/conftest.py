import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def fail_if_skipped(report):
    """With TAGGER_NO_SKIPS set, as in CI, a skipped test or module is a failure."""
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("TAGGER_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"{report.longrepr[2]} (and TAGGER_NO_SKIPS is set)"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return fail_if_skipped((yield))


def pytest_make_parametrize_id(val, argname):
    """Bytes may hold the time, as gzip's do, and workers must agree on the tests' names."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(scope="session")
def data():
    folder = os.environ.get("TAGGER_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("needs the real corpora: set TAGGER_DATA to their folder")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def chromium():
    return shutil.which("chromium") or pytest.skip("needs a browser: put `chromium` on the PATH")


@pytest.fixture(scope="session")
def opennlp():
    return shutil.which("opennlp") or pytest.skip("needs Apache OpenNLP: put `opennlp` on the PATH")
