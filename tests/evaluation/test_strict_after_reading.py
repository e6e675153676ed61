import tagger
from tagger.evaluation import score, score_files


def test_strict_scores_drop_the_spans_that_reading_repaired(tmp_path):
    paths = tmp_path / "gold.conll", tmp_path / "predicted.conll"
    for path, label in zip(paths, ("B-LOC", "I-LOC"), strict=True):
        path.write_text(f"Ada B-PER\nleft O\n\nin O\nOslo {label}\n")
    gold, predicted = map(tagger.read, paths)
    assert score(gold, predicted).correct == 2
    assert score(gold, predicted, strict=True) == score_files(*paths, strict=True)
    assert score(gold + gold[1:], predicted + predicted[1:], strict=True).correct == 1
    assert score(gold, predicted.with_labels(gold.labels), strict=True).correct == 2
