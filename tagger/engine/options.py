"""The options of training, each declared once for the command, the checks, `tune` and the learners.

It imports nothing heavy, since --help reads it.
"""

from typing import Annotated, Any, NamedTuple, get_type_hints

from tagger.support.errors import check_number
from tagger.support.threads import MOST_THREADS, default_threads

WIDEST_BEAM = 256  # All hypotheses must fit in one block of the feature kernels.
_LARGEST = 2**63 - 1


class Declaration(NamedTuple):
    """How users meet an option."""

    metavar: str  # What stands for its value in --help. Among numbers, N is a whole one.
    help: str
    limits: tuple[int, int] | None = None  # For a number: the lowest and the highest.
    is_tunable: bool = True  # Whether a grid of `tune` may hold it.
    is_shared: bool = True  # Whether every command that trains lists it under "Learning".


class Options(NamedTuple):
    """The options of `train` that settle how a model is learned. None leaves one to the task or the learner."""

    algorithm: Annotated[
        str | None,
        Declaration("NAME", "crf, maxent, perceptron, naive-bayes or crfsuite. By default, what suits the task."),
    ] = None
    optimizer: Annotated[str | None, Declaration("NAME", "adagrad, lbfgs or gis.")] = None
    iterations: Annotated[int | None, Declaration("N", "Passes over the data.", (1, 10**6))] = None
    l1: Annotated[float | None, Declaration("X", "The L1 penalty.", (0, 10**6))] = None
    l2: Annotated[float | None, Declaration("X", "The L2 penalty.", (0, 10**6))] = None
    cutoff: Annotated[int | None, Declaration("N", "Drop features seen fewer times than this.", (0, _LARGEST))] = None
    select: Annotated[
        str | None,
        Declaration(
            "METHOD:N", "Keep the N best features by count, information-gain, mutual-information or chi-square."
        ),
    ] = None
    weighting: Annotated[
        str | None, Declaration("NAME", "For documents: contrast, tf-idf, counts, presence or unit.")
    ] = None
    beam: Annotated[
        int | None, Declaration("N", "The beam of a parser, or a model with history.", (1, WIDEST_BEAM))
    ] = None
    seed: Annotated[
        int, Declaration("N", "Sets all random choices. By default 0.", (0, _LARGEST), is_tunable=False)
    ] = 0
    threads: Annotated[
        int | None,
        Declaration("N", "By default one per core, up to 4.", (1, MOST_THREADS), is_tunable=False, is_shared=False),
    ] = None
    head_rules: Annotated[
        Any,
        Declaration(
            "FILE",
            "For a parser: head rules in OpenNLP's format. By default, English.",
            is_tunable=False,
            is_shared=False,
        ),
    ] = None
    smoothing: float | None = None  # What naive Bayes adds to each count. The task sets it, and users do not.

    @property
    def workers(self) -> int:
        """The number of threads to use."""
        return self.threads or default_threads()

    def check_numbers(self) -> None:
        """Refuse a number that is of the wrong kind or outside its limits."""
        for name, declared in DECLARED.items():
            if declared.limits:
                required = self._field_defaults[name] is not None
                check_number(name, getattr(self, name), *declared.limits, declared.metavar == "N", required)


DECLARED: dict[str, Declaration] = {
    name: hint.__metadata__[0]
    for name, hint in get_type_hints(Options, include_extras=True).items()
    if hasattr(hint, "__metadata__")
}
TUNABLE = tuple(name for name, declared in DECLARED.items() if declared.is_tunable)
