"""Fast NER, chunk and POS tagging. Start with `read`, `train` and `load`."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

# Each public name loads on first use, so that a command which needs no kernel does not wait for Numba.
_HOMES = {
    "tasks.tokens.annotation": ["Annotation", "Entity", "Token"],
    "tasks.tokens.annotations": ["Annotations"],
    "tasks.documents.model": ["Categorizer"],
    "workflows.clustering": ["cluster", "learn_vectors"],
    "corpora": ["Corpus", "Span", "read", "write"],
    "workflows.checking": ["check"],
    "corpora.document_files": ["read_documents"],
    "corpora.documents": ["Documents"],
    "workflows.document_groups": ["cluster_documents"],
    "embedding.cluster_files": ["read_clusters"],
    "embedding.vector_files": ["read_vectors"],
    "support.errors": ["TaggerError"],
    "evaluation": ["Scores", "score"],
    "integrations.teachers": ["distill"],
    "workflows.analysis.comparing": ["compare"],
    "workflows.analysis.mistakes": ["list_errors"],
    "workflows.analysis.explaining": ["explain"],
    "workflows.analysis.inspection": ["inspect"],
    "workflows.analysis.reporting": ["report"],
    "workflows.labelling.context": ["in_context"],
    "workflows.labelling.pool": ["Pool"],
    "workflows.labelling.self_training": ["self_train"],
    "workflows.labelling.suggesting": ["suggest"],
    "tasks.tokens.model": ["Model"],
    "opennlp.export": ["export"],
    "tasks.trees.model": ["Parser"],
    "tasks.trees.reading": ["read_trees"],
    "tasks.trees.scoring": ["score_trees"],
    "tasks.trees.trees": ["Tree"],
    "workflows.pruning": ["prune"],
    "tasks.segments.reading": ["read_segments"],
    "tasks.segments.model": ["Segmenter"],
    "api": ["Pipeline", "features_of", "load", "train"],
    "workflows.tuning.validation": ["cross_validate", "tune"],
}

if TYPE_CHECKING:  # The same names, for editors and mypy.
    from tagger.api import Pipeline as Pipeline
    from tagger.api import features_of as features_of
    from tagger.api import load as load
    from tagger.api import train as train
    from tagger.corpora import Corpus as Corpus
    from tagger.corpora import Span as Span
    from tagger.corpora import read as read
    from tagger.corpora import write as write
    from tagger.corpora.document_files import read_documents as read_documents
    from tagger.corpora.documents import Documents as Documents
    from tagger.embedding.cluster_files import read_clusters as read_clusters
    from tagger.embedding.vector_files import read_vectors as read_vectors
    from tagger.evaluation import Scores as Scores
    from tagger.evaluation import score as score
    from tagger.integrations.teachers import distill as distill
    from tagger.opennlp.export import export as export
    from tagger.support.errors import TaggerError as TaggerError
    from tagger.tasks.documents.model import Categorizer as Categorizer
    from tagger.tasks.segments.model import Segmenter as Segmenter
    from tagger.tasks.segments.reading import read_segments as read_segments
    from tagger.tasks.tokens.annotation import Annotation as Annotation
    from tagger.tasks.tokens.annotation import Entity as Entity
    from tagger.tasks.tokens.annotation import Token as Token
    from tagger.tasks.tokens.annotations import Annotations as Annotations
    from tagger.tasks.tokens.model import Model as Model
    from tagger.tasks.trees.model import Parser as Parser
    from tagger.tasks.trees.reading import read_trees as read_trees
    from tagger.tasks.trees.scoring import score_trees as score_trees
    from tagger.tasks.trees.trees import Tree as Tree
    from tagger.workflows.analysis.comparing import compare as compare
    from tagger.workflows.analysis.explaining import explain as explain
    from tagger.workflows.analysis.inspection import inspect as inspect
    from tagger.workflows.analysis.mistakes import list_errors as list_errors
    from tagger.workflows.analysis.reporting import report as report
    from tagger.workflows.checking import check as check
    from tagger.workflows.clustering import cluster as cluster
    from tagger.workflows.clustering import learn_vectors as learn_vectors
    from tagger.workflows.document_groups import cluster_documents as cluster_documents
    from tagger.workflows.labelling.context import in_context as in_context
    from tagger.workflows.labelling.pool import Pool as Pool
    from tagger.workflows.labelling.self_training import self_train as self_train
    from tagger.workflows.labelling.suggesting import suggest as suggest
    from tagger.workflows.pruning import prune as prune
    from tagger.workflows.tuning.validation import cross_validate as cross_validate
    from tagger.workflows.tuning.validation import tune as tune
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
