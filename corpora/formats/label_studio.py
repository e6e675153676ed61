"""Label Studio's JSON and JSON-MIN exports."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, groupby
from typing import Any, NamedTuple

from tagger.corpora import faults
from tagger.corpora.corpus import Corpus
from tagger.corpora.fields import Record, without
from tagger.corpora.formats.doccano import passed_over, span_writer, texts_in, utf8, with_fields
from tagger.corpora.formats.jsonl import read_records
from tagger.corpora.records.objects import LIKELY, Place, line_of, records, shows
from tagger.corpora.registry import Format, Options
from tagger.corpora.source import Source
from tagger.corpora.standoff.conversion import corpus_of_texts
from tagger.corpora.standoff.marks import AnnotatedText, CharSpan, agrees, mark_of
from tagger.corpora.standoff.offsets import counted
from tagger.corpora.standoff.own_tokens import token_fields, with_own_tokens
from tagger.corpora.writers.passage import Passage
from tagger.support.errors import TaggerError, log

PREDICTIONS = "predictions"
BOOKKEEPING = ("id", "annotator", "created_at", "updated_at")  # Strings of JSON-MIN that are not the text.
TASK_KEYS = ("meta", "project", "inner_id", "file_upload", "created_at", "updated_at")  # Beside "data", not in it.


class Task(NamedTuple):
    place: Place
    data: dict[str, Any]
    annotations: list[list[CharSpan]]
    predictions: list[list[CharSpan]]
    row: Record


def likeness(source: Source) -> int:
    opens_with_tokens = shows(source, rb'\A[^\[]*"tokens"\s*:\s*\["')
    is_full = shows(source, rb'"(result"\s*:\s*\[|data"\s*:\s*\{)') and not opens_with_tokens
    is_min = shows(
        source, rb'"annotation_id"\s*:|"(end|text)"\s*:[^{}\[]{1,99}"labels"\s*:\s*\[\s*"[^"]*"\s*\]\s*\}\s*[],]'
    )
    return (LIKELY + 4) * (is_full or is_min)


class OnlyPredictionsError(TaggerError):
    """No task of the file has been annotated."""


def read(source: Source, options: Options) -> tuple[Corpus, str]:
    return read_rows(source.name, records(source), options)


def read_rows(file: str, rows: Iterable[tuple[Place, dict[str, Any]]], options: Options) -> tuple[Corpus, str]:
    tasks = list(tasks_of(rows))
    if options.label not in (None, "annotations", PREDICTIONS):
        raise TaggerError(
            f"{file}: Label Studio has no labels {options.label!r}. Drop --label, or give it predictions."
        )
    has_predictions = any(task.predictions for task in tasks)
    is_draft = has_predictions and not any(task.annotations for task in tasks)
    if is_draft and options.label != PREDICTIONS and not options.ignores_labels:
        raise OnlyPredictionsError(
            f"{file}: the tasks have a model's predictions, and no annotations. Export them once they are annotated "
            "or, to take the predictions for labels, say --label predictions."
        )
    predicted = is_draft or options.label == PREDICTIONS
    labelled = predicted or any(task.annotations for task in tasks)
    texts, others = [], []
    for place, data, annotations, predictions, row in tasks:
        versions = predictions if predicted else annotations
        if labelled and not versions:
            continue
        with faults.skipping():
            if options.overlaps is None and differ(versions):
                raise TaggerError(
                    f"{place}: this task has {len(versions)} {'predictions' if predicted else 'annotations'} that "
                    "differ. Keep one, mark one as ground truth, or merge them with --overlaps longest or "
                    "--overlaps first."
                )
            marks = list(chain.from_iterable(versions))
            texts.append(
                with_own_tokens(AnnotatedText(text_of(data, marks, place, options.text), marks, place), data, place)
            )
            others.append(other_fields(row, data, texts[-1].text))
    if left_out := labelled * sum(not (task.predictions if predicted else task.annotations) for task in tasks):
        log.warning(f"{file}: tasks left out because they were skipped or not annotated: {left_out:,}")
    corpus = corpus_of_texts(file, counted(texts, options.offsets), options, labelled=labelled)
    return with_fields(replace(corpus, skipped=list(skipped_texts(tasks, options))), others), PREDICTIONS * predicted


def skipped_texts(tasks: Iterable[Task], options: Options) -> Iterator[AnnotatedText]:
    """Return the texts of tasks that an annotator skipped, but not of those that still wait for one."""
    for place, data, annotations, _, row in tasks:
        if not annotations and (row.get("annotations") or row.get("cancelled_annotations")):
            with suppress(TaggerError):
                yield passed_over(text_of(data, [], place, options.text), data, place)


def other_fields(row: Record, data: Record, text: str) -> Record:
    """The task's and its data's, as one record. If both have an id, the task's is "task_id"."""
    text_key = next(key for key in ("text", *data) if data.get(key) is text)
    fields = without(data, {text_key, "tokens", "sentence_starts"})
    if row is data:
        return {key: value for key, value in fields.items() if value != [] and not regions({key: value})}
    task = {key: row[key] for key in ("id", *TASK_KEYS) if key in row}
    if "id" in task and task["id"] != fields.get("id", task["id"]):
        task["task_id"] = task.pop("id")
    versions = {key: row[key] for key in ("annotations", "predictions") if isinstance(row.get(key), list)}
    has_more = [key for key in versions if any(type(each) is dict and len(each) > 1 for each in versions[key])]
    return task | fields | {key: versions[key] for key in has_more}  # Who made them and when: for the notice.


def differ(versions: list[list[CharSpan]]) -> bool:
    return len(versions) > 1 and len({frozenset(mark[:3] for mark in marks) for marks in versions}) > 1


def tasks_of(given: Iterable[tuple[Place, dict[str, Any]]]) -> Iterator[Task]:
    # JSON-MIN repeats a task for each of its annotations.
    for _, group in groupby(given, key=lambda r: (r[1].get("id", object()), r[1].get("text"))):
        rows = list(group)
        with faults.skipping():
            if not isinstance(rows[0][1].get("data"), dict):
                versions = [[mark for value in regions(row) for mark in marks_of(value, place)] for place, row in rows]
                is_done = any(versions) or any(row.get("annotation_id") not in (None, "") for _, row in rows)
                yield Task(*rows[0], versions if is_done else [], [], rows[0][1])
                continue
            for place, row in rows:
                data = place.expect(row.get("data"), dict, '"data"')
                yield Task(
                    place, data, hypotheses_of(row, "annotations", place), hypotheses_of(row, "predictions", place), row
                )


def regions(row: dict[str, Any]) -> list[dict[str, Any]]:
    items = chain.from_iterable(value for value in row.values() if isinstance(value, list))
    return [item for item in items if isinstance(item, dict) and "labels" in item]


def hypotheses_of(task: dict[str, Any], key: str, place: Place) -> list[list[CharSpan]]:
    given = task.get(key)
    if not given:
        return []
    if key == "predictions" and isinstance(given, list):  # An export may hold only their ids.
        given = [version for version in given if not isinstance(version, int)]
    done = [version for version in place.each(given, dict, f'"{key}"') if not version.get("was_cancelled")]
    versions = []
    for version in [version for version in done if version.get("ground_truth")] or done:
        results = place.each(version.get("result"), dict, '"result"')
        values = [place.expect(result.get("value", {}), dict, '"value"') for result in results]
        if any("hypertextlabels" in value or "paragraphlabels" in value for value in values):
            raise TaggerError(f"{place}: these spans are on HTML or paragraphs. Export a project on plain Text.")
        versions.append([mark for value in values if "labels" in value for mark in marks_of(value, place)])
    return versions


def marks_of(value: dict[str, Any], place: Place) -> list[CharSpan]:
    labels = place.expect(value["labels"], list, '"labels"')
    return [mark_of(value.get("start"), value.get("end"), label, place, value.get("text")) for label in labels]


def text_of(data: dict[str, Any], marks: list[CharSpan], place: Place, named: str | None) -> str:
    """A project names the field as it likes: it is "text", or else the longest string that the spans fit."""
    fields = [key for key, value in data.items() if isinstance(value, str) and key not in BOOKKEEPING]
    fields = [key for key in fields if named in (None, key, f"data.{key}")]
    fields.sort(key=lambda key: (key != "text", -len(data[key])))
    candidates: list[str] = [data[key] for key in fields]
    if not candidates:
        raise TaggerError(f"{place}: this task has no text. Export a project on plain Text.")
    text = candidates[0]
    if len(candidates) > 1:
        text = next((each for each in candidates if all(agrees(each, mark) for mark in marks)), text)
    if text.startswith("/data/upload/"):
        raise TaggerError(f"{place}: the export holds a path in place of the text. Put the text in the task's data.")
    return text


def write(passages: Iterable[Passage]) -> Iterator[bytes]:
    count = 0
    for passage in passages:
        lines = []
        for marked, others in texts_in(passage, "label_studio"):
            count += 1
            versions = [{"result": [result_for(marked.text, mark) for mark in marked.marks]}] if passage.layers else []
            id_key = "task_id" if "task_id" in others else "id"
            number = others.pop(id_key) if type(others.get(id_key)) is int else count
            beside = {key: others.pop(key) for key in TASK_KEYS if key in others}
            data = {"text": marked.text, **token_fields(marked), **others}
            key = "predictions" if passage.is_draft else "annotations"  # A task with an annotation counts as done.
            task = {"id": number, "data": data, key: versions, **beside}
            lines.append(("[\n" if count == 1 else ",\n") + line_of(task)[:-1])
        yield utf8(lines)
    yield b"\n]\n" if count else b"[\n]\n"


def result_for(text: str, mark: CharSpan) -> dict[str, Any]:
    value = {"start": mark.start, "end": mark.end, "text": text[mark.start : mark.end], "labels": [mark.label]}
    return {"from_name": "label", "to_name": "text", "type": "labels", "value": value}


FORMAT = Format(
    "label_studio",
    likeness,
    read,
    span_writer("label_studio", write, is_serial=True),
    options=["text", "label"],
    read_records=read_records,
)
