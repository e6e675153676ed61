import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def missing(what):
    if os.environ.get("TAGGER_NO_SKIPS"):
        pytest.fail(what)
    pytest.skip(what)


@pytest.fixture(scope="session")
def data():
    folder = os.environ.get("TAGGER_DATA")
    if not folder or not Path(folder).is_dir():
        missing("needs the real corpora: set TAGGER_DATA to their folder")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def opennlp():
    return shutil.which("opennlp") or missing("needs Apache OpenNLP: put `opennlp` on the PATH")
