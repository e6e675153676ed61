"""`distill`: the one place that knows every kind of teacher."""

import zlib
from collections.abc import Mapping
from importlib.util import find_spec
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from tagger.api import File, load
from tagger.corpora.tasks import SPAN_TASKS
from tagger.support.errors import TaggerError, needing
from tagger.support.plugins import run_file
from tagger.tasks.families import PIPELINE
from tagger.tasks.tokens.inputs import Data
from tagger.tasks.tokens.model import Model
from tagger.tasks.trained import Trained
from tagger.workflows.labelling.distilling import train_student
from tagger.workflows.labelling.pool import Unlabelled
from tagger.workflows.labelling.teacher import Teacher


def distill(
    teacher: Any,
    unlabelled: Unlabelled,
    *,
    data: Data | None = None,
    dev: Data | None = None,
    labels: File | None = None,
    budget: int | None = None,
    rounds: int = 4,
    rename: Mapping[str, str] | None = None,
    **options: Any,
) -> Model:
    """Have a slow model find the spans of a text, and train a fast one on them.

    Args:
        teacher: A function that takes a list of texts and gives a list of (start, end, label) for each, or
            "FILE.py:FUNCTION"; a Hugging Face token classifier's name or folder; a spaCy pipeline, its name or its
            folder; or one of our or OpenNLP's models, or its file.
        unlabelled: A `Corpus`, one or more files, or a `Pool`, which also says how to read them.
        data: Gold data, in any form that `train` takes. By default none.
        dev: Held-out gold data, on which the teacher is scored too. By default none.
        labels: A JSON Lines file that gets the teacher's labels as they come. A run goes on from those in it. By
            default a temporary file, which stays only if the run fails.
        budget: The most tokens of the text that the teacher labels. The student picks them. By default all.
        rounds: In how many steps the budget is spent. By default 4.
        rename: New names for the teacher's types. The name "O" drops a type. By default none.
        **options: The options of `train`, with its defaults.

    Returns:
        The student. Its `record["distillation"]` has `teacher`, `tokens`, `held_out_tokens`, `agreement`,
        `teacher_dev`, `student_dev`, `teacher_speed` and `student_speed`, with None for what was not measured.

    Example:
        >>> def teacher(texts):
        ...     return [[(0, text.index(" "), "PER")] for text in texts]
        >>> text = tagger.Corpus.of([([name, "left", "."], None) for name in ("Ada", "Bo", "Cy")])
        >>> tagger.distill(teacher, text).tag(["Ada", "left", "."])
        ['B-PER', 'O', 'O']
    """
    return train_student(as_teacher(teacher), unlabelled, data, dev, labels, budget, rounds, rename or {}, options)


def as_teacher(given: Any) -> Teacher:
    if isinstance(given, str | PathLike):
        return _named(fspath(given))
    if isinstance(given, Trained):
        return _of_model(given, _fingerprinted("model", repr((given, getattr(given, "record", None))).encode()))
    if hasattr(given, "pipe_names"):
        name = "{lang}_{name}-{version}".format_map(given.meta)
        return Teacher(name, lambda texts: [doc.ents for doc in given.pipe(texts)])
    if callable(given):
        return Teacher(getattr(given, "__qualname__", type(given).__qualname__), given)
    raise TaggerError(f"a teacher is a function, a model or the name of one, not {given!r:.60}")


def _named(name: str) -> Teacher:
    path, (script, _, function) = Path(name), name.rpartition(":")
    if script.endswith(".py"):
        if not Path(script).is_file():
            raise TaggerError(f"{script}: no such file. Give FILE.py:FUNCTION.")
        if not callable(found := getattr(run_file(script, "teacher"), function, None)):
            raise TaggerError(f"{script} has no function {function!r}. Give FILE.py:FUNCTION.")
        return Teacher(f"{Path(script).name}:{function}", found)
    if path.suffix == ".py":
        raise TaggerError(f"{name}: say which function is the teacher, as in {name}:FUNCTION.")
    if path.is_file():
        content = path.read_bytes()
        return _of_model(load(name, content, warm=True), _fingerprinted("model", content))
    if (path / "config.cfg").is_file() or _is_spacy_package(name):
        with needing("spacy"):
            import spacy
        return as_teacher(spacy.load(name))._replace(name=name, is_folder=path.is_dir())
    if path.is_dir() or (name.count("/") == 1 and path.suffix not in (".model", ".bin", ".jar")):
        from tagger.integrations.transformers import TokenClassifier

        return Teacher(path.as_posix(), TokenClassifier(name), path.is_dir())
    try:
        return _of_model(load(name, warm=True), name)
    except (TaggerError, OSError) as error:
        raise TaggerError(
            f"{name}: no such teacher. Give a model's file or folder, an installed spaCy pipeline, a Hugging Face "
            "name such as dslim/bert-base-NER, or FILE.py:FUNCTION."
        ) from error


def _of_model(model: Any, name: str) -> Teacher:
    if model.task not in (*SPAN_TASKS, PIPELINE):
        raise TaggerError(f"a teacher must find spans, but this is a model for the task {model.task}.")
    return Teacher(name, lambda texts: [doc.entities for doc in model.annotate_many(texts)])


def _fingerprinted(name: str, content: bytes) -> str:
    """A model that was trained anew is another teacher, whatever its file is called."""
    return f"{name} {zlib.crc32(content):08x}"


def _is_spacy_package(name: str) -> bool:
    spec = find_spec(name) if name.isidentifier() else None
    return bool(spec and spec.origin and Path(spec.origin).with_name("meta.json").is_file())
