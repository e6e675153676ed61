from pathlib import Path
from typing import Annotated, Any

from tagger.cli import options
from tagger.cli.inputs import Unlabelled
from tagger.cli.learning import Features, Guidance, Training
from tagger.cli.outputs import check_model_output, print_result
from tagger.cli.parameters import Argument, Option
from tagger.cli.streams import refuse_input
from tagger.engine.options import Options
from tagger.support.errors import TaggerError, log


def command(
    teacher: Annotated[str, Argument(metavar="TEACHER", help="The model or function that labels the text.")],
    data: Annotated[list[str] | None, Argument(metavar="[DATA...]", help="Gold data, if there is any.")] = None,
    *,
    output: options.ModelOutput,
    task: Annotated[
        str | None, Option(metavar="NAME", help="ner or chunk. By default it follows from the tokens' labels.")
    ] = None,
    dev: Annotated[list[str] | None, options.DEV] = None,
    labels: Annotated[
        str | None,
        Option(metavar="FILE", help="Where the teacher's labels are saved. By default MODEL.silver.jsonl."),
    ] = None,
    budget: Annotated[
        int | None, Option(metavar="N", min=1, help="The most tokens for the teacher. The student picks them.")
    ] = None,
    rounds: Annotated[int, Option(metavar="N", min=1, help="How often to label the text and train again.")] = 4,
    rename: Annotated[
        list[str] | None, Option(metavar="OLD=NEW", help="Rename one of the teacher's types. OLD=O drops it.")
    ] = None,
    json: options.Json = False,
    text: Unlabelled,
    features: Features,
    learning: Options,
    guidance: Guidance,
    reading: options.Reading,
    plugins: options.Plugins = None,
    threads: options.Threads = None,
) -> None:
    """Train a fast model on a slow teacher's labels for a text.

    The teacher is a Hugging Face token classifier such as dslim/bert-base-NER, a spaCy pipeline, one of our or
    OpenNLP's models, or FILE.py:FUNCTION. Its labels are saved as they come, and the same command goes on from them.

    \b
    Example:
      tagger distill ner.model train.conll --unlabelled news.txt -o student.model
    """
    training = Training(data or [], features, learning, guidance, reading, plugins, threads)
    labels, names = labels or f"{output}.silver.jsonl", dict(map(_renaming, rename or []))
    inputs = [teacher, teacher.rpartition(":")[0], *training.files, *text.unlabelled, *(dev or [])]
    check_model_output(output, inputs)
    import tagger
    from tagger.workflows.labelling.distilling import dev_labels

    for path in (Path(labels), dev_labels(Path(labels))):
        refuse_input(str(path), inputs)
        if path.resolve() == Path(output).resolve():
            raise TaggerError(f"{output}: the model would replace the teacher's labels. Give -o another file.")
    pool, arguments = text.pool(reading.encoding), training.arguments(task, dev)
    model = tagger.distill(teacher, pool, labels=labels, budget=budget, rounds=rounds, rename=names, **arguments)
    model.save(output)
    log.info(f"Wrote {output}. The teacher's labels are in {labels}.")
    if not model.record.get("silver", {}).get("kept", True):
        log.warning("The student is the model of the gold data alone, which scored better on --dev.")
    print_result({"task": model.task, **model.record} if json else _summary(model.record["distillation"]))


def _renaming(pair: str) -> tuple[str, str]:
    old, _, new = pair.partition("=")
    if not (old and new) or "=" in new:
        raise TaggerError(f"--rename takes OLD=NEW, not {pair!r}. Repeat it for each type; OLD=O drops one.")
    return old, new


def _summary(facts: dict[str, Any]) -> str:
    agreement = "not measured, as no held-out text has a span"
    if facts["agreement"] is not None:
        agreement = f"F1 {100 * facts['agreement']:.2f} on {facts['held_out_tokens']:,} held-out tokens"
    lines = [f"Labelled by the teacher: {facts['tokens']:,} tokens", f"Agreement with the teacher: {agreement}"]
    if facts["student_dev"] is not None:
        lines.append(f"F1 on dev: teacher {100 * facts['teacher_dev']:.2f}, student {100 * facts['student_dev']:.2f}")
    lines.append(f"Tokens a second: teacher {facts['teacher_speed']:,.0f}, student {facts['student_speed']:,.0f}")
    return "\n".join(lines)
