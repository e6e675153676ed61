import numba
import numpy as np
import pytest

from tagger.kernels.simd import LANES, exp, load, store


@numba.njit
def exponentiate(matrix):
    for row in range(len(matrix)):
        store(matrix, row, 0, exp(load(matrix, row, 0)))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_exp_is_numpys_to_a_few_last_places(dtype):
    numbers = np.linspace(-79.9, 80, 1000 * LANES, dtype=dtype).reshape(-1, LANES)
    numbers[0, :4] = -np.inf, -1e30, -1000, 0
    exponentiate(results := numbers.copy())
    np.testing.assert_allclose(results, np.exp(numbers.astype(float)), rtol=4 * np.finfo(dtype).eps)
    assert results[0, :4].tolist() == [0, 0, 0, 1]
