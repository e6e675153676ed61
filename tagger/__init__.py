"""Fast NER, chunk and POS tagging. Start with `read`, `train` and `load`."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

# Each public name loads on first use, so that a command which needs no kernel does not wait for Numba.
_HOMES = {
    "annotation": ["Annotation", "Entity", "Token"],
    "annotations": ["Annotations"],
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
    "segmenters.segmenter": ["Segmenter"],
    "storage": ["load"],
    "training": ["cross_validate", "features_of", "train", "tune"],
}

if TYPE_CHECKING:  # The same names, for editors and mypy.
    from tagger.annotation import Annotation as Annotation
    from tagger.annotation import Entity as Entity
    from tagger.annotation import Token as Token
    from tagger.annotations import Annotations as Annotations
    from tagger.categories.categorizer import Categorizer as Categorizer
    from tagger.clustering import cluster as cluster
    from tagger.clustering import learn_vectors as learn_vectors
    from tagger.corpora import Corpus as Corpus
    from tagger.corpora import Span as Span
    from tagger.corpora import read as read
    from tagger.corpora import write as write
    from tagger.corpora.checking import check as check
    from tagger.corpora.document_files import read_documents as read_documents
    from tagger.corpora.documents import Documents as Documents
    from tagger.document_groups import cluster_documents as cluster_documents
    from tagger.embedding.cluster_files import read_clusters as read_clusters
    from tagger.embedding.vector_files import read_vectors as read_vectors
    from tagger.errors import TaggerError as TaggerError
    from tagger.evaluation import Scores as Scores
    from tagger.evaluation import score as score
    from tagger.insight.explanation import explain as explain
    from tagger.insight.inspection import inspect as inspect
    from tagger.insight.reporting import report as report
    from tagger.labelling.context import in_context as in_context
    from tagger.labelling.pool import Pool as Pool
    from tagger.labelling.self_training import self_train as self_train
    from tagger.labelling.suggesting import suggest as suggest
    from tagger.model import Model as Model
    from tagger.opennlp.export import export as export
    from tagger.parsing.parser import Parser as Parser
    from tagger.parsing.reading import read_trees as read_trees
    from tagger.parsing.scoring import score_trees as score_trees
    from tagger.parsing.trees import Tree as Tree
    from tagger.pipeline import Pipeline as Pipeline
    from tagger.pruning import prune as prune
    from tagger.segmenters.reading import read_segments as read_segments
    from tagger.segmenters.segmenter import Segmenter as Segmenter
    from tagger.storage import load as load
    from tagger.training import cross_validate as cross_validate
    from tagger.training import features_of as features_of
    from tagger.training import train as train
    from tagger.training import tune as tune
else:
    __all__ = sorted(name for names in _HOMES.values() for name in names)

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return globals().setdefault(name, getattr(import_module(f"tagger.{module}"), name))
        if name == "features" or name in _HOMES:
            return import_module(f"tagger.{name}")
        raise AttributeError(f"module 'tagger' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
