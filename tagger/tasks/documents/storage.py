"""Reads a categorizer from its file."""

from tagger.engine.labels import TAGS
from tagger.features.bags import Bag
from tagger.tasks.documents.model import Categorizer, scorer_of
from tagger.tasks.storage import Contents, linear_of


def rebuild(contents: Contents) -> Categorizer:
    """The categorizer in a file."""
    linear, task = linear_of(contents, is_decoded=False), contents.manifest["task"]
    if type(linear.features) is not Bag or linear.label_set.scheme != TAGS or not 1e-6 <= linear.temperature <= 1e6:
        raise ValueError(f"its features, labels or temperature do not suit the task {task}")
    model = Categorizer(task, linear, contents.manifest["record"])
    _ = scorer_of(model).extractor
    return model
