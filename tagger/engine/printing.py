"""Each token's feature strings, spelled out."""

from itertools import pairwise

import numpy as np

from tagger.arrays import Ids
from tagger.batch import Batch
from tagger.collector import collector_paused
from tagger.engine.compiler import CompiledFeatures
from tagger.engine.indexing import FeatureIndex
from tagger.engine.labels import LabelSet


def feature_strings(compiled: CompiledFeatures, batch: Batch, labels: LabelSet, outcomes: Ids) -> list[list[str]]:
    index = FeatureIndex(compiled, batch, labels, outcomes)
    strings = np.array(index.names(np.arange(len(index))).tolist(), object)[index.events.features].tolist()
    with collector_paused():
        return [strings[start:end] for start, end in pairwise(index.events.offsets.tolist())]
