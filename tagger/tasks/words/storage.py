"""Reads a model of morphological features or of lemmas from its file."""

from dataclasses import fields

import numpy as np

from tagger.features.settings import are_all
from tagger.tasks.storage import Contents
from tagger.tasks.tokens import storage as tokens
from tagger.tasks.words.choices import Choices
from tagger.tasks.words.linear import CompositeModel, Dictionary, EditModel
from tagger.tasks.words.model import WordModel

MOST_CHOICES = 50_000  # Pairs of tag and label.


def rebuild(contents: Contents) -> WordModel:
    """The model in a file, checked."""
    plain, (manifest, arrays, _) = tokens.rebuild(contents), contents
    choices = Choices(manifest["choices"])
    if not (choices.by_tag and all(choices.by_tag.values()) and are_all(choices.labels.vocabulary, str)):
        raise ValueError("a tag has no labels")
    _, _, parts, biases = choices.tables
    if parts.ndim != 1 or parts.max(initial=0) >= len(plain.linear.label_set):
        raise ValueError("a label has a part that is no outcome")
    if biases.ndim != 1 or len(biases) > MOST_CHOICES or not np.isfinite(biases).all():
        raise ValueError("its labels are too many, or have no scores")
    members = {member.name: getattr(plain.linear, member.name) for member in fields(plain.linear)}
    if plain.task != "lemma":
        return WordModel(plain.task, CompositeModel(**members, choices=choices), plain.record)
    words, edit_ids, lemmas = (arrays[f"known_{name}"] for name in ("words", "edits", "lemmas"))
    is_whole = all(each.dtype == np.uint64 and each.ndim == 1 and len(each) for each in (words, lemmas))
    if not (is_whole and edit_ids.shape == words.shape and edit_ids.dtype == np.uint32):
        raise ValueError("its dictionary is not whole")
    dictionary = Dictionary(words, edit_ids, manifest["edits"], lemmas, bool(manifest["is_turkic"]))
    linear = EditModel(**members, choices=choices, dictionary=dictionary)
    _ = linear.edits[dictionary.edits[edit_ids.max()]]  # A damaged edit shows now.
    return WordModel(plain.task, linear, plain.record)
