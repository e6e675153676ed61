"""The main kernels with Numba's bounds checks on. Those cover every index, but not the vectors of simd.py."""

import os
import subprocess
import sys

SCRIPT = """
import numpy as np, pytest, tagger
from tagger.kernels.rows import highest

with pytest.raises(IndexError):  # The checks are really on.
    highest(np.zeros((2, 1)), np.zeros((1, 1), np.int64))

words, labels = ["Ann", "Lee", "left", "Bath", "."], ["B-PER", "I-PER", "O", "B-LOC", "O"]
model = tagger.train([(words, labels), (["Yes"], ["O"]), (words * 70, labels * 70)] * 3, threads=1)
assert model.tag(words) == labels and model.tag([]) == [] and len(model.tag(["x" * 500] * 300)) == 300
assert [0 < span.confidence <= 1 for span in model.spans(words)] == [True, True]
for text in ("", " ", "'", "a.", "Dr. Lee's http://a.b/c?d 3.5%... \\U0001f1eb\\U0001f1f7 e\\u0301\\n\\nYes-"):
    model.annotate(text)
print(*(entity.text for entity in model.annotate("Ann Lee left Bath.").entities), sep=",")
"""


def test_training_tagging_and_tokenizing_stay_within_their_arrays():
    environment = os.environ | {"NUMBA_BOUNDSCHECK": "1"}
    result = subprocess.run([sys.executable, "-c", SCRIPT], env=environment, capture_output=True, text=True)
    assert result.stdout == "Ann Lee,Bath\n", result.stderr
