"""What a pipeline's models find in one batch. Each runs when its result is first needed."""

from collections.abc import Sequence

from tagger.corpora import Column, Spans
from tagger.corpora.tasks import SPAN_TASKS
from tagger.corpora.words import Words
from tagger.tasks.tokens.layers import Layer
from tagger.tasks.tokens.model import Model, label_and_find
from tagger.text.batch import Batch


class Findings:
    """Tags are given to `words`, if there are any, and spans are found in the tokens as they were typed."""

    def __init__(
        self, taggers: Sequence[tuple[Model, dict[str, float]]], batch: Batch, words: Words | None, threads: int | None
    ) -> None:
        self._taggers, self._batch, self._words, self._threads = taggers, batch, words, threads
        self._of_words = words.batch(batch) if words else batch
        self._tasks = [model.task for model, _ in taggers]
        self._results: dict[int, tuple[Column, Spans]] = {}

    def of(self, number: int) -> tuple[Column, Spans]:
        """One model's label for each typed token, and its spans."""
        labels, spans = self._result(number)
        return self._words.of_pieces(labels) if self._words and self._reads_words(number) else labels, spans

    def of_all(self) -> list[tuple[Column, Spans]]:
        return list(map(self.of, range(len(self._taggers))))

    def layer(self, number: int) -> Layer:
        return Layer.of(self._tasks[number], *self.of(number), self._batch.words)

    def _reads_words(self, number: int) -> bool:
        return self._words is not None and self._tasks[number] not in SPAN_TASKS

    def _result(self, number: int) -> tuple[Column, Spans]:
        if number not in self._results:
            (model, decoding), reads_words = self._taggers[number], self._reads_words(number)
            batch, source = (self._of_words, self._result) if reads_words else (self._batch, self.of)
            givers = {self._tasks[each]: each for each in range(number) if self._reads_words(each) or not reads_words}
            columns = {task: source(givers[task])[0].strings() for task in model.inputs if task in givers}
            batch = batch._replace(columns={**batch.columns, **columns})
            self._results[number] = label_and_find(model, batch, threads=self._threads, **decoding)
        return self._results[number]
