"""Checks a corpus: by rule, and on request by models of its other parts."""

from dataclasses import replace
from typing import Unpack

from tagger.corpora.checking import Data, examine
from tagger.corpora.reading import ReadOptions
from tagger.corpora.report import Report
from tagger.support.errors import check_number

MOST_SUSPECTS = 10**9


def check(
    data: Data,
    *,
    test: Data | None = None,
    limit: int = 20,
    strict: bool = False,
    suspects: int | None = None,
    threads: int | None = None,
    **options: Unpack[ReadOptions],
) -> Report:
    """Look for errors, likely typos and conflicting labels in data. Faults are listed, not raised.

    Args:
        data: A `Corpus`, or files as for `read`.
        test: Held-out data, to check too and to compare with `data`. By default none.
        limit: The most messages of each kind to keep; the rest are counted. By default 20.
        strict: Whether to drop ill-formed spans. By default they are repaired.
        suspects: How many of the likeliest label errors in `data` to list, if it can be read without error. This trains
            five models. By default none are looked for.
        threads: The most models to train at a time. By default one per core, up to 4.
        **options: How to read files: `format`, `encoding`, `columns`, `label`, `text`, `task`, `overlaps`, `offsets`,
            `label_names`, `scheme`, `partial` and `unknown_label`, with the meanings and defaults that they have in
            `read`. Only `partial` differs: here it is true by default.

    Returns:
        A `Report`. Print it, or ask for `ok`, `suspects`, `as_dict()` or the findings of one kind.

    Example:
        >>> import tagger
        >>> tagger.check(tagger.Corpus.of([(["Ada", "left"], ["B-PER", "O"])])).ok
        True
    """
    check_number("suspects", suspects, 1, MOST_SUSPECTS)
    report, corpus = examine(data, test, limit, strict, options)
    if suspects is None or corpus is None or not report.ok:
        return report
    from tagger.workflows.tuning.suspects import find_suspects  # Only this needs Numba.

    return replace(report, suspects=find_suspects(corpus, suspects, threads))
