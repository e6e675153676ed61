"""A Hugging Face token classifier as a teacher."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager

import regex

from tagger.corpora.schemes import SPAN_LABEL
from tagger.support.errors import TaggerError, log, needing
from tagger.workflows.labelling.teacher import TextSpan

with needing("transformers"):
    import torch
    from transformers import AutoModelForTokenClassification, AutoTokenizer
    from transformers.utils import logging

_LONGEST_WINDOW = 512  # Word pieces.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
_WORD = regex.compile(rf"[^\W{_UNSPACED}]+|\S")


@contextmanager
def _quietly() -> Iterator[None]:
    """Hide the library's bars and reports, whose control characters our standard error would spell out."""
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()


class TokenClassifier:
    """Finds spans in texts of any length, on the CPU. No code that comes with the model is run."""

    @_quietly()
    def __init__(self, name: str) -> None:
        log.info(f"Loading {name}.")
        try:
            self.tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            self.model, loading = AutoModelForTokenClassification.from_pretrained(
                name, trust_remote_code=False, weights_only=True, output_loading_info=True
            )
        except (OSError, ValueError) as error:
            raise TaggerError(f"{name}: cannot be loaded as a Hugging Face token classifier: {error}") from error
        if loading["missing_keys"]:  # They would be filled at random.
            raise TaggerError(f"{name}: this model was not trained to label tokens. Give one that was, as for NER.")
        self.labels: dict[int, str] = self.model.config.id2label
        if "O" not in self.labels.values():
            raise TaggerError(f"{name}: the model has no label O, so it does not mark spans. Give one that does.")
        positions = getattr(self.model.config, "max_position_embeddings", _LONGEST_WINDOW)
        self.window = min(self.tokenizer.model_max_length, positions - 2, _LONGEST_WINDOW)  # RoBERTa reserves two.

    def __call__(self, texts: list[str]) -> list[list[TextSpan]]:
        return [spans_of_pieces(text, self._pieces(text)) for text in texts]

    def _pieces(self, text: str) -> list[TextSpan]:
        """Each word piece with its label. Where windows overlap, that in which it is furthest from an edge decides."""
        windows = self.tokenizer(
            text,
            truncation=True,
            max_length=self.window,
            stride=self.window // 4,
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
        )
        best: dict[tuple[int, int], tuple[int, str]] = {}
        for ids, offsets in zip(windows["input_ids"], windows["offset_mapping"], strict=True):
            with torch.inference_mode():
                outcomes = self.model(input_ids=torch.tensor([ids])).logits[0].argmax(-1).tolist()
            for at, (start, end) in enumerate(offsets):
                margin, is_repeat = min(at, len(ids) - 1 - at), at > 0 and offsets[at - 1] == offsets[at]
                if start < end and not is_repeat and margin > best.get((start, end), (-1, ""))[0]:
                    best[start, end] = margin, self.labels[outcomes[at]]
        return [(start, end, label) for (start, end), (_, label) in sorted(best.items())]


def spans_of_pieces(text: str, pieces: list[TextSpan]) -> list[TextSpan]:
    """Join labelled word pieces into spans. A word has its first piece's label, as such models are trained."""
    ends = [end for _, end, _ in pieces]
    spans: list[TextSpan] = []
    open_type, previous = None, -1
    for word in _WORD.finditer(text):
        at = bisect_right(ends, word.start())
        if at == len(pieces) or pieces[at][0] >= word.end():  # The model's tokenizer dropped it.
            continue
        label = pieces[at][2]
        prefix, kind = (label[0].upper(), label[2:] or "ENTITY") if SPAN_LABEL.fullmatch(label) else ("I", label)
        if label == "O":
            open_type = None
        else:
            goes_on = at == previous or (kind == open_type and prefix not in "BSU")
            spans.append((spans.pop()[0] if goes_on else word.start(), word.end(), kind))
            open_type = None if prefix in "ELSU" else kind
        previous = at
    return spans
