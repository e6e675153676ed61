import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest

import tagger
from tagger.text.batch import Batch
from tagger.text.strings import Strings

# File permissions bind root only once it has given up its capabilities.
UNPRIVILEGED = [shutil.which("setpriv"), "--bounding-set=-all", "--inh-caps=-all"]
SCRIPT = """
import os, tagger
from tagger.text.strings import Strings
assert tagger.__file__.startswith(os.getcwd()) and not os.access(tagger.__path__[0] + "/kernels", os.W_OK)
print(*Strings.of(["it", "runs"]).tolist())
"""


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_a_kernel_runs_from_a_read_only_install_with_no_home():
    if os.geteuid() == 0 and not UNPRIVILEGED[0]:
        pytest.skip("as root, needs setpriv")
    with TemporaryDirectory() as folder:
        shutil.copytree(tagger.__path__[0], Path(folder, "tagger"), ignore=shutil.ignore_patterns("__pycache__"))
        for path in (*Path(folder).rglob("*"), Path(folder)):
            path.chmod(0o555)
        environment = {"HOME": f"{folder}/absent"}
        command = [*(UNPRIVILEGED if os.geteuid() == 0 else ()), sys.executable, "-c", SCRIPT]
        result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        assert result.stdout == "it runs\n", result.stderr
        assert not list(Path(folder).rglob("__pycache__"))


def test_direct_calls_take_strided_and_narrow_arrays():
    """After its first call a decoder no longer checks types, so it must be handed the same ones."""
    words = ["Ann", "left", "Bath", "."]
    model = tagger.train([(words, ["B-PER", "O", "B-LOC", "O"])])
    doubled = Strings.of([each for word in words for each in (word, "x")])
    strided = Strings(np.repeat(doubled.chars, 2)[::2], doubled.starts[::2], doubled.ends.astype(np.int32)[::2])
    batch = Batch(strided, np.array([0, 0, 4], np.int32)[::2], np.array([0, 1], np.int16), {})
    assert model.tag(words) == model.linear.label_set.public[model.linear.decoder.decode(batch)].tolist()
