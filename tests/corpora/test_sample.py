import logging

from tagger.corpora.sample import sample


def test_the_sample_is_clean_and_its_parts_share_no_sentence(caplog):
    with caplog.at_level(logging.WARNING):
        parts = sample()
    assert not caplog.records
    for part in parts:
        assert (part.task, part.has_documents, set(part.spans().types)) == ("ner", True, {"PER", "ORG", "LOC"})
    sentences = [" ".join(words) for part in parts for words, _ in part]
    assert len(set(sentences)) == len(sentences) > 300
