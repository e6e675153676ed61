import os
from collections.abc import Iterable
from time import perf_counter
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from tagger.cli import options
from tagger.cli.groups import headed
from tagger.cli.outputs import print_result
from tagger.cli.parameters import Argument, Option
from tagger.cli.streams import STANDARD, check_writable, located, refuse_foreign_suffix, writing
from tagger.support.errors import TaggerError, log

if TYPE_CHECKING:
    from tagger.embedding.vectors import Vectors


@headed("Learning vectors")
class Learning(NamedTuple):
    """Keywords of `learn_vectors`."""

    method: Annotated[str | None, Option(metavar="NAME", help="ppmi (default), skip-gram or cbow.")] = None
    dimensions: Annotated[int | None, Option(metavar="N", help="Numbers in a vector. By default 50.")] = None
    min_count: Annotated[int | None, Option(metavar="N", help="Leave out rarer words. By default 3.")] = None
    max_words: Annotated[int | None, Option(metavar="N", help="Keep the N most frequent. By default 200,000.")] = None


@headed("For words")
class Words(NamedTuple):
    vectors: options.Vectors = None
    save_vectors: Annotated[str | None, Option(metavar="FILE", help="Write the vectors, as word2vec text.")] = None
    neighbours: Annotated[list[str] | None, Option(metavar="WORD", help="Print the words nearest to this one.")] = None


class Clustering(NamedTuple):
    """What words and documents share."""

    output: Annotated[str | None, Option("--output", "-o", metavar="CLUSTERS", help="The clusters to write.")] = None
    sizes: Annotated[
        str | None, Option(metavar="N,N,...", help="Clusters at each level. By default 50,200,800; for documents, 10.")
    ] = None
    linkage: Annotated[
        str | None, Option(metavar="NAME", help="Make a tree, by ward, complete, average or single link.")
    ] = None
    seed: options.Seed = 0
    threads: options.Threads = None


def command(
    inputs: Annotated[list[str] | None, Argument(metavar="[TEXT...]", help=options.UNLABELLED_HELP)] = None,
    *,
    documents: Annotated[
        bool, Option("--documents", help="Group documents, not words: lines, or by --format text or files.")
    ] = False,
    clustering: Clustering,
    words: Words,
    learning: Learning,
    reading: options.Reading,
) -> None:
    """Learn word clusters and vectors, or group documents.

    The text is read as `tagger tag` reads its input, and --vectors may stand in its place. Word clusters are for
    `tagger train --clusters`.

    \b
    Example:
      tagger cluster news.txt train.conll -o clusters.txt --save-vectors a.vec
      tagger cluster --vectors a.vec --neighbours Monday
      tagger cluster --documents messages.txt --sizes 3 -o groups.csv
    """
    if documents:
        _refuse(words._asdict() | learning._asdict(), "is for words, not for --documents. Leave it out.")
        _group_documents(inputs or [], clustering, reading)
    else:
        _cluster_words(inputs or [], clustering, words, learning, reading)


def _cluster_words(
    inputs: list[str], clustering: Clustering, words: Words, learning: Learning, reading: options.Reading
) -> None:
    started = perf_counter()
    output, sizes, linkage, seed, threads = clustering
    if bool(inputs) == (words.vectors is not None):
        raise TaggerError("give either text to learn from, or --vectors.")
    if words.vectors is not None:
        _refuse(learning._asdict(), "is for learning from text, not for --vectors.")
    if output is None and (sizes or linkage or not (words.save_vectors or words.neighbours)):
        raise TaggerError("name a file for the clusters with -o.")
    _check_outputs([name for name in (output, words.save_vectors) if name is not None], inputs or [words.vectors])
    import tagger
    from tagger.workflows.clustering import checked_sizes

    levels = checked_sizes(None if sizes is None else _numbers(sizes), linkage)
    if words.vectors is None:
        pool = tagger.Pool(list(map(located, inputs)), **reading._asdict())
        vectors = tagger.learn_vectors(pool, **_given(learning._asdict()), seed=seed, threads=threads)
    else:
        vectors = tagger.read_vectors(words.vectors, encoding=reading.encoding)
    if words.save_vectors is not None:
        vectors.save(words.save_vectors)
    if output is not None:
        tagger.cluster(vectors, sizes=levels, linkage=linkage, seed=seed, threads=threads).save(output)
        log.info(f"Wrote {output} ({len(vectors):,} words) after {perf_counter() - started:.1f} s.")
    for word in words.neighbours or []:
        _print_neighbours(vectors, word)


def _group_documents(inputs: list[str], clustering: Clustering, reading: options.Reading) -> None:
    output, sizes, linkage, seed, threads = clustering
    size, *others = [None] if sizes is None else _numbers(sizes)
    if others:
        raise TaggerError("documents are grouped at one size. Give --sizes one number.")
    if not inputs:
        raise TaggerError("name the files or folders that hold the documents; - is standard input.")
    _check_outputs([] if output is None else [output], inputs)
    from tagger.corpora.source import suffix_of
    from tagger.streaming.documents import documents_in
    from tagger.workflows.document_groups import check_grouping, cluster_documents

    check_grouping(size, linkage, seed, threads)
    parts = documents_in(map(located, inputs), "--documents", **reading._asdict())
    named = (zip(part.texts(), part.column("file" if part.is_plain else ""), strict=True) for part in parts)
    read = [(text, file) for part in named for text, file in part if file or text.strip()]
    texts, files = [text for text, _ in read], [file for _, file in read]
    found = cluster_documents(texts, size, linkage=linkage, seed=seed, threads=threads)
    if output is not None:
        with writing(output, inputs) as stream:
            stream.writelines(map(str.encode, found.table(texts, files, "," if suffix_of(output) == ".csv" else "\t")))
    print_result(str(found))


def _given(settings: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value not in (None, [])}


def _refuse(settings: dict[str, Any], reason: str) -> None:
    for name in _given(settings):
        raise TaggerError(f"--{name.replace('_', '-')} {reason}")


def _check_outputs(outputs: list[str], inputs: Iterable[str | None]) -> None:
    if STANDARD in outputs:
        raise TaggerError("clusters and vectors are not written to standard output. Give a file name.")
    if len(set(map(os.path.realpath, outputs))) < len(outputs):
        raise TaggerError(f"{outputs[0]}: the clusters would replace the vectors. Give each a file of its own.")
    for name in outputs:
        refuse_foreign_suffix(name)
        check_writable(name, inputs)


def _numbers(listed: str) -> list[int]:
    try:
        return [int(number) for number in listed.split(",")]
    except ValueError:
        raise TaggerError(f"--sizes takes numbers with commas between, such as 50,200, not {listed!r}") from None


def _print_neighbours(vectors: "Vectors", word: str) -> None:
    from tagger.support.terminal import printable

    print_result("\n".join(f"{word}\t{printable(other)}\t{cosine:.3f}" for other, cosine in vectors.neighbours(word)))
