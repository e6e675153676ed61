import io
import os
import subprocess

import pytest

from tagger.cli.streams import writing
from tagger.opennlp import tools
from tagger.opennlp.tools.tool import Console


class Trickle(io.BytesIO):
    """Gives its bytes a few at a time, as a pipe may."""

    def __init__(self, data, size):
        super().__init__(data)
        self.size = size

    def read(self, _=None):
        return super().read(self.size)


@pytest.fixture(scope="session")
def ours():
    def run(*arguments, text=b"", at_a_time=1 << 20):
        output = io.BytesIO()
        tools.run(list(map(str, arguments)), Console(lambda: Trickle(text, at_a_time), output, writing))
        return output.getvalue()

    return run


@pytest.fixture(scope="session")
def theirs(opennlp):
    options = "-Dfile.encoding=UTF-8 -Duser.language=en -XX:TieredStopAtLevel=1 -XX:+UseSerialGC"

    def run(*arguments, text=b""):
        environment = os.environ | {"JAVA_TOOL_OPTIONS": options}
        command = [opennlp, *map(str, arguments)]
        return subprocess.run(command, input=text, capture_output=True, check=True, env=environment).stdout

    return run
