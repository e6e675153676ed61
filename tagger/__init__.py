"""Fast NER, chunk and POS tagging. Start with `read`, `train` and `load`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tagger.annotation import Annotation
    from tagger.categories.categorizer import Categorizer
    from tagger.clustering import cluster, learn_vectors
    from tagger.corpora import Corpus, Span, read, write
    from tagger.corpora.checking import check
    from tagger.corpora.document_files import read_documents
    from tagger.corpora.documents import Documents
    from tagger.document_groups import cluster_documents
    from tagger.embedding.cluster_files import read_clusters
    from tagger.embedding.vector_files import read_vectors
    from tagger.errors import TaggerError
    from tagger.evaluation import Scores, score
    from tagger.insight.explanation import explain
    from tagger.insight.inspection import inspect
    from tagger.insight.reporting import report
    from tagger.labelling.context import in_context
    from tagger.labelling.pool import Pool
    from tagger.labelling.self_training import self_train
    from tagger.labelling.suggesting import suggest
    from tagger.model import Model
    from tagger.opennlp.export import export
    from tagger.parsing.parser import Parser
    from tagger.parsing.reading import read_trees
    from tagger.parsing.scoring import score_trees
    from tagger.parsing.trees import Tree
    from tagger.pipeline import Pipeline
    from tagger.pruning import prune
    from tagger.segmenters.reading import read_segments
    from tagger.storage import load
    from tagger.training import cross_validate, features_of, train, tune

__version__ = "0.1.0"
__all__ = [
    "Annotation",
    "Categorizer",
    "Corpus",
    "Documents",
    "Model",
    "Parser",
    "Pipeline",
    "Pool",
    "Scores",
    "Span",
    "TaggerError",
    "Tree",
    "check",
    "cluster",
    "cluster_documents",
    "cross_validate",
    "explain",
    "export",
    "features_of",
    "in_context",
    "inspect",
    "learn_vectors",
    "load",
    "prune",
    "read",
    "read_clusters",
    "read_documents",
    "read_segments",
    "read_trees",
    "read_vectors",
    "report",
    "score",
    "score_trees",
    "self_train",
    "suggest",
    "train",
    "tune",
    "write",
]

# Each name loads on first use, so that a command which needs no kernel does not wait for Numba.
_HOMES = {
    "annotation": ["Annotation"],
    "categories.categorizer": ["Categorizer"],
    "clustering": ["cluster", "learn_vectors"],
    "corpora": ["Corpus", "Span", "read", "write"],
    "corpora.checking": ["check"],
    "corpora.document_files": ["read_documents"],
    "corpora.documents": ["Documents"],
    "document_groups": ["cluster_documents"],
    "embedding.cluster_files": ["read_clusters"],
    "embedding.vector_files": ["read_vectors"],
    "errors": ["TaggerError"],
    "evaluation": ["Scores", "score"],
    "insight.explanation": ["explain"],
    "insight.inspection": ["inspect"],
    "insight.reporting": ["report"],
    "labelling.context": ["in_context"],
    "labelling.pool": ["Pool"],
    "labelling.self_training": ["self_train"],
    "labelling.suggesting": ["suggest"],
    "model": ["Model"],
    "opennlp.export": ["export"],
    "parsing.parser": ["Parser"],
    "parsing.reading": ["read_trees"],
    "parsing.scoring": ["score_trees"],
    "parsing.trees": ["Tree"],
    "pipeline": ["Pipeline"],
    "pruning": ["prune"],
    "segmenters.reading": ["read_segments"],
    "storage": ["load"],
    "training": ["cross_validate", "features_of", "train", "tune"],
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return globals().setdefault(name, getattr(import_module(f"tagger.{module}"), name))
    if name == "features" or name in _HOMES:
        return import_module(f"tagger.{name}")
    raise AttributeError(f"module 'tagger' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
