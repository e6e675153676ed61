"""Tagging many files on a Dask cluster whose workers see the same file system. Each file is one task."""

import hashlib
import inspect
import logging
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from logging.handlers import BufferingHandler
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any, NamedTuple, TypeAlias
from uuid import uuid4

import tagger
from tagger.api import Pipeline, load
from tagger.english import model_file
from tagger.integrations.file_jobs import FileJob, plan
from tagger.streaming import tag_stream
from tagger.support.errors import TaggerError, log, needing
from tagger.support.plugins import run_plugin
from tagger.tasks.trained import Trained

with needing("dask"):
    from distributed import Client, KilledWorker, WorkerPlugin, as_completed, get_worker

File: TypeAlias = str | PathLike[str]

CONNECT_SECONDS = 10
FAILURES_SHOWN = 5
_loading = Lock()  # Generators register by name, so two runs' plugins must not load at once.


class Outputs(NamedTuple):
    """The output files, in the order of their inputs."""

    tagged: list[Path]
    skipped: list[Path]  # An earlier run finished them.


def tag_files(
    models: Trained | File | Iterable[Trained | File],
    inputs: File | Iterable[File],
    output: File,
    *,
    scheduler: str | Client,
    plugins: Iterable[File] = (),
    threshold: float = 0,
    bias: float = 0,
    threads: int | None = None,
    **options: Any,
) -> Outputs:
    """Tag many files on a Dask cluster, each into a file of its own. A rerun skips those that are finished.

    A file that fails does not stop the others: the error comes at the end.

    Args:
        models: One or more models, or their files.
        inputs: The files to tag. Workers must see them at the same paths.
        output: The folder to write to.
        scheduler: A Dask `Client`, or the scheduler's address.
        plugins: Python files that define the models' own generators. By default none.
        threshold: Spans with a lower confidence are dropped. By default 0.
        bias: Above 0 more spans are found, and below 0 fewer. By default 0.
        threads: How many threads work on each file. By default 1.
        **options: The options of `tagger.streaming.tag_stream`, such as `format` and `to`, with its defaults.

    Returns:
        The output files: those `tagged` now, and those `skipped`.
    """
    try:
        call = inspect.signature(tag_stream).bind(None, None, **options)
    except TypeError as error:
        raise TaggerError(f"tag_files {error}. Its options are those of `tagger tag`.") from None
    options = {name: value for name, value in options.items() if value != call.signature.parameters[name].default}
    jobs = plan(_listed(inputs), Path(output), options)
    decoding = {"threshold": float(threshold), "bias": float(bias)}
    recipe = _Recipe(list(map(_packed, _listed(models))), list(map(_packed, _listed(plugins))), decoding, options)
    recipe.load()  # A bad model fails here, not once for each file.
    with _connected(scheduler) as client:
        results = _run(client, _Tagger(recipe, threads or 1), jobs)
    for notice in dict.fromkeys(notice for result in results for notice in result.notices):
        log.warning(notice)
    if failures := [result.failure for result in results if result.failure]:
        heading = f"{len(failures):,} of {len(jobs):,} files failed. A rerun skips those that are finished."
        raise TaggerError("\n".join([heading, *list(dict.fromkeys(failures))[:FAILURES_SHOWN]]))
    outputs = Outputs([], [])
    for job, result in zip(jobs, results, strict=True):
        (outputs.tagged if result.is_new else outputs.skipped).append(job.output)
    log.info(f"{output}: {len(outputs.tagged):,} files tagged, {len(outputs.skipped):,} already finished.")
    return outputs


class _Packed(NamedTuple):
    name: str
    content: bytes


class _Result(NamedTuple):
    is_new: bool = False
    failure: str = ""
    notices: Sequence[str] = ()


@dataclass(frozen=True)
class _Recipe:
    """All that decides an output, beside its input."""

    models: Sequence[_Packed]
    plugins: Sequence[_Packed]
    decoding: Mapping[str, float]
    options: Mapping[str, Any]

    def load(self) -> Pipeline:
        for plugin in self.plugins:
            run_plugin(*plugin)
        return Pipeline([load(*model) for model in self.models], rules=None, **self.decoding)

    def digest(self) -> str:
        files = [hashlib.sha256(file.content).hexdigest() for file in (*self.models, *self.plugins)]
        settings = sorted({**self.decoding, **self.options}.items())
        return hashlib.sha256(repr((tagger.__version__, files, settings)).encode()).hexdigest()


class _Tagger(WorkerPlugin):
    """The scheduler hands this to each worker once, be it there at the start, new or restarted."""

    def __init__(self, recipe: _Recipe, threads: int) -> None:
        self.name = f"seqtagger-{uuid4().hex}"
        self.recipe, self.threads = recipe, threads
        self.digest, self.version = recipe.digest(), tagger.__version__
        self.pipeline: Pipeline | None = None

    def tag(self, paths: list[Path]) -> Iterator[bytes]:
        if self.version != tagger.__version__:
            raise TaggerError(f"a worker has tagger {tagger.__version__}. Install {self.version} on all of them.")
        with _loading:
            self.pipeline = self.pipeline or self.recipe.load()
        return tag_stream(self.pipeline, paths, threads=self.threads, **self.recipe.options)


def _tag_file(job: FileJob, plugin_name: str) -> _Result:
    """Tag one file on a worker, and return any failure or warning for the client to report."""
    plugin = get_worker().plugins[plugin_name]
    assert isinstance(plugin, _Tagger)
    notices = BufferingHandler(sys.maxsize)
    notices.setLevel(logging.WARNING)
    log.addHandler(notices)
    try:
        is_new = job.run(plugin.digest, plugin.tag)
        return _Result(is_new, notices=[record.getMessage() for record in notices.buffer])
    except TaggerError as error:
        return _Result(failure=str(error))
    except OSError as error:
        return _Result(failure=f"{error.filename}: {error.strerror}, on a worker. Workers must see the same paths.")
    finally:
        log.removeHandler(notices)


def _run(client: Client, plugin: _Tagger, jobs: Sequence[FileJob]) -> list[_Result]:
    if not client.nthreads():
        log.warning("The cluster has no workers yet: waiting for one.")
    futures, results = [], {}
    try:
        client.register_plugin(plugin)
        futures = client.map(_tag_file, jobs, plugin_name=plugin.name, pure=False)
        sources = {future.key: job.source for future, job in zip(futures, jobs, strict=True)}
        for future in as_completed(futures, loop=client.loop):
            try:
                results[future.key] = future.result()
            except KilledWorker:
                results[future.key] = _Result(
                    failure=f"{sources[future.key]}: each worker that took it died. See the workers' logs."
                )
        return [results[future.key] for future in futures]
    except ModuleNotFoundError as error:
        raise TaggerError(f"the cluster lacks {error.name}. Install seqtagger[dask] on all its machines.") from error
    except (CancelledError, OSError) as error:
        raise TaggerError("the scheduler is gone, or cancelled the work. A rerun skips the finished files.") from error
    finally:
        if client.status == "running":
            with suppress(OSError, ValueError):  # It may never have been registered.
                client.cancel(futures)
                client.unregister_worker_plugin(plugin.name)


@contextmanager
def _connected(scheduler: str | Client) -> Iterator[Client]:
    if isinstance(scheduler, Client):
        yield scheduler
        return
    if not scheduler:  # Dask would start a cluster of its own.
        raise TaggerError("the scheduler's address is empty. Give one such as tcp://HOST:8786.")
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise TaggerError(f"{scheduler}: no Dask scheduler answers ({error}). Check the address.") from error
    with client:
        yield client


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, Trained | str | PathLike) else list(given)


def _packed(file: Trained | File) -> _Packed:
    if isinstance(file, Trained):
        with TemporaryDirectory() as folder:
            file.save(path := Path(folder, "model"))
            return _Packed(repr(file), path.read_bytes())
    try:
        return _Packed(str(Path(file).absolute()), model_file(file).read_bytes())
    except OSError as error:
        raise TaggerError(f"{file}: cannot read it: {error.strerror}. Check the path.") from error
