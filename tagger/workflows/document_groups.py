"""From unlabelled documents to groups, each named by its words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tagger.corpora.documents import Documents, texts_of
from tagger.corpora.tables.cells import cell_for
from tagger.embedding.document_grouping import by_k_means, by_linking, distinctive_columns
from tagger.engine.options import Options
from tagger.features.bags import WordNgrams
from tagger.support.arrays import Array
from tagger.support.errors import TaggerError, check_number, log
from tagger.support.terminal import aligned, printable
from tagger.tasks.documents.vectorizing import Vectorizer
from tagger.workflows.clustering import check_linkage, check_run

GROUPS, MOST_GROUPS = 10, 500
_WORDS = WordNgrams(1, 1, digits=True, signs=False)
_PREFIX = next(_WORDS.runs()).prefix
_SHARED_WORDS = Options(cutoff=2, select="count:50000", weighting="tf-idf")  # A centre has a number for each.
_LONERS = "(share no word with another document)"
_TOP_WORDS, _NAME_WORDS = 10, 4


@dataclass(frozen=True, eq=False)
class DocumentGroups:
    """Each document's group, and the words that describe each group.

    Groups are numbered from 1, the largest first. Group 0 is the documents that share no word with another.
    """

    groups: Array  # Each document's.
    words: list[list[str]]  # Each group's, the most distinctive first.

    @property
    def names(self) -> list[str]:
        """A name for each group: its four most distinctive words."""
        return [" ".join(words[:_NAME_WORDS]) for words in self.words]

    def table(self, texts: Sequence[str], files: Sequence[str | None], delimiter: str = ",") -> Iterator[str]:
        """A header, and a line for each document: its file if it is a whole one, else its text."""
        heads = [f"{group}{delimiter}{_cell(name)}{delimiter}" for group, name in enumerate(self.names)]
        yield delimiter.join(["group", "name", "document"]) + "\n"
        for group, text, file in zip(self.groups.tolist(), texts, files, strict=True):
            yield f"{heads[group]}{_cell(file or text)}\n"

    def __str__(self) -> str:
        counted = enumerate(zip(np.bincount(self.groups).tolist(), self.words, strict=True))
        rows = [
            (str(group), f"{size:,}", " ".join(words) if group else _LONERS) for group, (size, words) in counted if size
        ]
        return "\n".join(aligned([("group", "documents", "words"), *rows], ""))


def cluster_documents(
    texts: Documents | Iterable[str],
    size: int | None = None,
    *,
    linkage: str | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> DocumentGroups:
    """Sort raw texts into groups by the cosine of their words' TF-IDF.

    Args:
        texts: The documents, as strings or `Documents`.
        size: The number of groups, from 2 to 500. By default 10.
        linkage: "single", "complete", "average" or "ward", for hierarchical clustering. By default k-means is used.
        seed: Seeds the random choices. By default 0.
        threads: How many threads to use. By default one for each core, up to 4.

    Returns:
        `DocumentGroups`, with each document's group and each group's most distinctive words.

    Example:
        >>> import tagger
        >>> tagger.cluster_documents(["red wine", "fast car", "more red wine", "a fast car"], 2).groups.tolist()
        [1, 2, 1, 2]
    """
    check_grouping(size, linkage, seed, threads)
    texts, size = texts_of(texts), size or GROUPS
    if len(texts) < size:
        raise TaggerError(
            f"too few documents for {size} groups: {len(texts)}. Ask for fewer, or give more. "
            "In a file, --format says what a document is: lines, text for paragraphs, or files."
        )
    try:
        vectorizer, matrix = Vectorizer.learn(texts, None, _WORDS, _SHARED_WORDS)
    except TaggerError:
        raise TaggerError("no two documents share a word, so none are alike. Give more text.") from None
    has_words = np.diff(matrix.indptr) > 0
    rows = matrix[has_words]
    found = by_linking(rows, size, linkage, seed) if linkage else by_k_means(rows, size, seed, threads)
    found = _by_falling_size(found)
    groups = np.zeros(len(texts), np.int32)
    groups[has_words] = found + 1
    if groups.max() < size:
        log.warning(f"The documents are so alike that they fill only {groups.max()} of the {size} groups.")
    names = [vectorizer.vocabulary.names.take(best).tolist() for best in distinctive_columns(rows, found, _TOP_WORDS)]
    return DocumentGroups(groups, [[name.removeprefix(_PREFIX) for name in each] for each in [[], *names]])


def check_grouping(size: int | None, linkage: str | None, seed: int, threads: int | None) -> None:
    check_number("the number of groups", size, 2, MOST_GROUPS)
    check_linkage(linkage)
    check_run(seed, threads)


def _by_falling_size(groups: Array) -> Array:
    """Renumber groups from 0, largest first. Of equals, that with the earlier document comes first."""
    _, firsts, places, sizes = np.unique(groups, return_index=True, return_inverse=True, return_counts=True)
    return np.argsort(np.lexsort((firsts, -sizes)))[places]


def _cell(text: str) -> str:
    """Any text as a cell of a table, which stays text in a spreadsheet too."""
    return cell_for(printable(" ".join(text.split())))
