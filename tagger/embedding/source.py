"""The text of a file of clusters, vectors or names."""

from tagger.corpora.source import Source


class ResourceFile(Source):
    encoding_remedy = "Save the file as UTF-8."  # In training, --encoding is for the corpus alone.
