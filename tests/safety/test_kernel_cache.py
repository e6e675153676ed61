"""A crash or a full disk may leave a damaged file among the compiled kernels."""

import pytest

from tagger.kernels.jit import kernel

DAMAGE = {
    "empty": lambda data: b"",
    "cut": lambda data: data[: len(data) // 2],
    "zeroed": lambda data: data[:100] + bytes(len(data) - 200) + data[-100:],
}


def double(number):
    return 2 * number


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_kernel_is_compiled_again_once(tmp_path, monkeypatch, damage):
    def is_loaded():
        compiled = kernel(double)
        assert compiled(21) == 42
        return bool(compiled.stats.cache_hits)

    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    assert [is_loaded(), is_loaded()] == [False, True]
    [file] = tmp_path.rglob("*.kernel")
    file.write_bytes(DAMAGE[damage](file.read_bytes()))
    assert [is_loaded(), is_loaded()] == [False, True]
