import numpy as np
import pytest

import tagger
from tagger import TaggerError
from tagger.features import PreviousOutcome, Token
from tagger.support.archive import archive_of, read_archive, read_entries

WORDS, LABELS = ["a\0b", "𝐀\ud800", "x" * 300, "a"], ["B-É", "I-É", "O", "B-X"]


@pytest.fixture
def path(tmp_path):
    tagger.train([(WORDS, LABELS)] * 9 + [(["rare"], ["O"])], features=Token()).save(tmp_path / "m.model")
    return tmp_path / "m.model"


def test_loading_and_saving_changes_no_byte(path):
    (model := tagger.load(path)).save(copy := path.with_name("copy"))
    assert copy.read_bytes() == path.read_bytes()
    assert model.tag(WORDS) == LABELS


def test_a_model_without_weights(tmp_path):
    model = tagger.train([(WORDS, LABELS)], optimizer="lbfgs", l1=1000)
    model.save(tmp_path / "model")
    assert len(model.linear.weights) == 0
    assert tagger.load(tmp_path / "model").tag(WORDS) == model.tag(WORDS)


def test_a_damaged_byte_is_harmless_or_an_error(path):
    def content():
        manifest, arrays = read_archive(read_entries(path))
        return manifest, {name: array.tolist() for name, array in arrays.items()}

    whole, expected, refused = path.read_bytes(), content(), 0
    for place in [*range(0, len(whole), 7), *range(whole.index(b"PK\1\2"), len(whole))]:
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x41]) + whole[place + 1 :])
        try:
            assert content() == expected, place
        except TaggerError:
            refused += 1
    assert refused


@pytest.mark.parametrize("content", [b"", b"Ann B-PER\n", b"PK\5\6" + bytes(18)])
def test_not_a_model(path, content):
    path.write_bytes(content)
    with pytest.raises(TaggerError, match=r"m\.model: not a model file"):
        tagger.load(path)


def test_paths_that_cannot_be_used(path):
    for bad in (path.parent, path.with_name("absent")):
        with pytest.raises(TaggerError, match="cannot read the model"):
            tagger.load(bad)
    with pytest.raises(TaggerError, match="cannot write"):
        tagger.load(path).save(path.parent / "absent" / "model")


@pytest.mark.parametrize(
    "change",
    [
        {"format": 99},
        {"outcomes": ["O"]},
        {"scheme": "other"},
        {"scheme": "opennlp"},
        *({"beam": beam} for beam in (-1, 10_000, "3", 2.5)),
        {"features": {"generator": "os.system"}},
        {"features": {"generator": PreviousOutcome.generator_name}},
        {"features": None},
    ],
    ids=str,
)
def test_a_manifest_that_does_not_fit_is_refused(path, change):
    manifest, arrays = read_archive(read_entries(path))
    path.write_bytes(archive_of(manifest | change, arrays))
    with pytest.raises(TaggerError, match=r"m\.model: "):
        tagger.load(path)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("outcome_gaps", lambda array: array + 100),
        ("outcome_gaps", lambda array: array.astype(np.int8)),
        ("row_lengths", lambda array: array + 1),
        ("name_lengths", lambda array: array[1:]),
        ("steps", lambda array: array[1:]),
        ("steps", lambda array: np.full_like(array, -128)),
        ("hash_gaps", lambda array: array[1:]),
        ("hash_gaps", np.zeros_like),
        ("hash_sizes", lambda array: array + 10**6),
        ("hash_sizes", lambda array: array[:1]),
        ("transitions", lambda array: array * np.nan),
        ("transitions", lambda array: array[1:]),
    ],
)
def test_arrays_that_do_not_fit_are_refused(path, name, change):
    manifest, arrays = read_archive(read_entries(path))
    path.write_bytes(archive_of(manifest, arrays | {name: change(arrays[name])}))
    with pytest.raises(TaggerError, match="damaged"):
        tagger.load(path)
