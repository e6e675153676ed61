import os
from time import perf_counter
from typing import Annotated

from tagger.cli import options
from tagger.cli.parameters import Argument, Option
from tagger.support.errors import log


def command(
    models: Annotated[
        list[str] | None, Argument(metavar="[MODEL...]", help="The models to prepare. By default, every kind.")
    ] = None,
    *,
    portable: Annotated[
        bool, Option("--portable", help="Build for any processor of this family, at a small cost in speed.")
    ] = False,
    plugins: options.Plugins = None,
) -> None:
    """Compile the kernels now, so that no later run waits.

    Without a model, it builds those of training too. The kernels are kept in NUMBA_CACHE_DIR, if that is set.

    \b
    Example:
      tagger compile ner.model
    """
    started = perf_counter()
    if portable:  # Numba reads these as it is imported.
        from tagger.kernels.cache import PORTABLE

        os.environ.update(NUMBA_CPU_NAME=PORTABLE[0], NUMBA_CPU_FEATURES="")
    from tagger import load
    from tagger.workflows.compiling import compile_kernels

    folder = compile_kernels([load(name) for name in models or []])
    log.info(f"The kernels are in {folder}, after {perf_counter() - started:.1f} s.")
