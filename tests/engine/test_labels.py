from itertools import product

import pytest

from tagger.corpora import Column
from tagger.engine.labels import LabelSet

IOB2 = ["B-A", "I-A", "I-A", "O", "B-A", "B-x-start", "I-x-start"]


@pytest.mark.parametrize(
    ("scheme", "outcomes"),
    [
        ("iob2", " ".join(IOB2)),
        ("bioes", "B-A I-A E-A O S-A B-x-start E-x-start"),
        ("opennlp", "A-start A-cont A-cont other A-start x-start-start x-start-cont"),
        ("opennlp-bilou", "A-start A-cont A-last other A-unit x-start-start x-start-last"),
    ],
)
def test_outcomes_and_back(scheme, outcomes):
    labels, ids = LabelSet.encode(Column.of(IOB2), scheme)
    assert [labels.outcomes[i] for i in ids] == outcomes.split()
    assert labels.column(ids).tolist() == IOB2


@pytest.mark.parametrize("scheme", ["iob2", "bioes", "opennlp", "opennlp-bilou"])
def test_legal_paths_and_sets_of_spans_are_one_to_one(scheme):
    labels, _ = LabelSet.encode(Column.of(IOB2), scheme)
    legal = labels.legal
    paths = [p for p in product(range(len(labels)), repeat=3) if legal[[-2, *p[:-1], -1], [*p, p[-1]]].all()]
    well_formed = [
        tags
        for tags in product(set(IOB2), repeat=3)
        if all(tag[0] != "I" or tag[2:] == before[2:] for before, tag in zip(("O", *tags), tags, strict=False))
    ]
    assert sorted(tuple(labels.public[list(path)]) for path in paths) == sorted(well_formed)
