import os
from collections.abc import Iterable
from time import perf_counter
from typing import TYPE_CHECKING, Annotated, NamedTuple

from typer import Argument, Option

from tagger.cli import options
from tagger.cli.streams import STANDARD, check_writable, located, print_result, writing
from tagger.errors import TaggerError, log

if TYPE_CHECKING:
    from tagger.embedding.vectors import Vectors


class Learning(NamedTuple):
    """Keywords of `learn_vectors`."""

    method: Annotated[str | None, Option(metavar="NAME", help="ppmi (default), skip-gram or cbow.")] = None
    dimensions: Annotated[int | None, Option(metavar="N", help="Numbers in a vector. By default 50.")] = None
    min_count: Annotated[int | None, Option(metavar="N", help="Leave out rarer words. By default 3.")] = None
    max_words: Annotated[int | None, Option(metavar="N", help="Keep the N most frequent. By default 200,000.")] = None


def command(
    text: Annotated[
        list[str] | None, Argument(metavar="TEXT...", help="Unlabelled files or folders; - is standard input.")
    ] = None,
    *,
    output: Annotated[str | None, Option("--output", "-o", metavar="FILE", help="The clusters to write.")] = None,
    documents: Annotated[
        bool, Option("--documents", help="Group documents, not words: lines, or by --format text or files.")
    ] = False,
    vectors: Annotated[
        str | None, Option(metavar="FILE", help="Take these vectors, or a spaCy model's, in place of TEXT.")
    ] = None,
    save_vectors: Annotated[str | None, Option(metavar="FILE", help="Write the vectors, as word2vec text.")] = None,
    neighbours: Annotated[
        list[str] | None, Option(metavar="WORD", help="Print the words nearest to this one. May be repeated.")
    ] = None,
    sizes: Annotated[
        str | None, Option(metavar="N,N,...", help="Clusters at each level. By default 50,200,800; for documents, 10.")
    ] = None,
    linkage: Annotated[
        str | None, Option(metavar="NAME", help="Make a tree, by ward, complete, average or single link.")
    ] = None,
    learning: Learning,
    seed: Annotated[int, Option(metavar="N", help="Sets the random starts.")] = 0,
    reading: options.Reading,
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Learn word clusters from unlabelled text, for `tagger train --clusters`; or group documents.

    \b
    The text is read as `tagger tag` reads its input.

    \b
    Example:
      tagger cluster news.txt -o clusters.txt --save-vectors news.vec
      tagger cluster --vectors news.vec --neighbours London
      tagger cluster --documents messages.txt --sizes 8 -o groups.csv
    """
    started = perf_counter()
    settings = {name: value for name, value in learning._asdict().items() if value is not None}
    if documents:
        for_words = {"vectors": vectors, "save_vectors": save_vectors, "neighbours": neighbours or None, **settings}
        if given := [name for name, value in for_words.items() if value is not None]:
            raise TaggerError(f"--{given[0].replace('_', '-')} is for words, not for --documents. Leave it out.")
        _group_documents(text or [], output, sizes, linkage, seed, reading, threads)
        return
    if bool(text) == (vectors is not None):
        raise TaggerError("give either text to learn from, or --vectors.")
    if vectors is not None and settings:
        raise TaggerError(f"--{next(iter(settings)).replace('_', '-')} is for learning from text, not for --vectors.")
    if output is None and (sizes or linkage or not (save_vectors or neighbours)):
        raise TaggerError("name a file for the clusters with -o.")
    _check_outputs([name for name in (output, save_vectors) if name is not None], text or [vectors])
    import tagger
    from tagger.clustering import checked_sizes

    levels = checked_sizes(None if sizes is None else _numbers(sizes), linkage)
    if vectors is None:
        pool = tagger.Pool(list(map(located, text or [])), **reading._asdict())
        learned = tagger.learn_vectors(pool, **settings, seed=seed, threads=threads)
    else:
        learned = tagger.read_vectors(vectors, encoding=reading.encoding)
    if save_vectors is not None:
        learned.save(save_vectors)
    if output is not None:
        tagger.cluster(learned, sizes=levels, linkage=linkage, seed=seed, threads=threads).save(output)
        log.info(f"Wrote {output} ({len(learned):,} words) after {perf_counter() - started:.1f} s.")
    for word in neighbours or []:
        _print_neighbours(learned, word)


def _group_documents(
    inputs: list[str],
    output: str | None,
    sizes: str | None,
    linkage: str | None,
    seed: int,
    reading: options.Reading,
    threads: int | None,
) -> None:
    size, *others = [None] if sizes is None else _numbers(sizes)
    if others:
        raise TaggerError("documents are grouped at one size. Give --sizes one number.")
    if not inputs:
        raise TaggerError("name the files or folders that hold the documents; - is standard input.")
    _check_outputs([] if output is None else [output], inputs)
    from tagger.corpora.source import suffix_of
    from tagger.document_groups import check_grouping, cluster_documents
    from tagger.streaming.documents import documents_in

    check_grouping(size, linkage, seed, threads)
    parts = documents_in(map(located, inputs), "--documents", **reading._asdict())
    read = [(text, file) for part, file in parts for text in part if file or text.strip()]
    texts, files = [text for text, _ in read], [file for _, file in read]
    found = cluster_documents(texts, size, linkage=linkage, seed=seed, threads=threads)
    if output is not None:
        with writing(output, inputs) as stream:
            stream.writelines(map(str.encode, found.table(texts, files, "," if suffix_of(output) == ".csv" else "\t")))
    print_result(str(found))


def _check_outputs(outputs: list[str], inputs: Iterable[str | None]) -> None:
    if STANDARD in outputs:
        raise TaggerError("clusters and vectors are not written to standard output. Give a file name.")
    if len(set(map(os.path.realpath, outputs))) < len(outputs):
        raise TaggerError(f"{outputs[0]}: the clusters would replace the vectors. Give each a file of its own.")
    for name in outputs:
        check_writable(name, inputs)


def _numbers(listed: str) -> list[int]:
    try:
        return [int(number) for number in listed.split(",")]
    except ValueError:
        raise TaggerError(f"--sizes takes numbers with commas between, such as 50,200, not {listed!r}") from None


def _print_neighbours(vectors: "Vectors", word: str) -> None:
    from tagger.terminal import printable

    print_result("\n".join(f"{word}\t{printable(other)}\t{cosine:.3f}" for other, cosine in vectors.neighbours(word)))
