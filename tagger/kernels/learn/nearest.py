"""The few highest of many scores."""

from tagger.kernels.jit import kernel
from tagger.support.arrays import Array, Floats


@kernel
def highest(scores: Floats, chosen: Array) -> None:
    """Each row of `chosen` gets the columns of that row's highest scores, best first. By insertion."""
    last = chosen.shape[1] - 1
    for row in range(len(scores)):
        line, best, bar = scores[row], chosen[row], scores[row, 0]
        for column in range(len(line)):
            if column <= last or line[column] > bar:
                place = min(column, last)
                while place and line[best[place - 1]] < line[column]:
                    best[place] = best[place - 1]
                    place -= 1
                best[place] = column
                bar = line[best[min(column, last)]]
