"""Parser and its kin."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from tagger.opennlp.components import PARSER, TOKENIZER
from tagger.opennlp.params import Params
from tagger.opennlp.parsers import CHUNKING, ENGLISH_RULES
from tagger.opennlp.properties import read_properties
from tagger.opennlp.tools import reports
from tagger.opennlp.tools.data_tools import refuse_misclassified
from tagger.opennlp.tools.flags import Flags
from tagger.opennlp.tools.models import load_model, write_model
from tagger.opennlp.tools.streams import split_lines, whole_units
from tagger.opennlp.tools.tokenizer import spaced
from tagger.opennlp.tools.tool import Console, Converter, DataTool, Form, asks_for_help
from tagger.support.errors import TaggerError, log
from tagger.tasks.segments.model import Segmenter
from tagger.tasks.trees.heads import HeadRules
from tagger.tasks.trees.model import Parser
from tagger.tasks.trees.reading import read_trees
from tagger.tasks.trees.scoring import score_trees
from tagger.tasks.trees.trees import Tree

_BRACKETS = (re.compile(r"([^ \n])([(){}])"), re.compile(r"([(){}])([^ \n])"))


class ParserTool:
    """The one filter that takes flags."""

    name = "Parser"
    flags = "[-bs number] [-ap fraction] [-k number] [-tk model]"

    def call(self, form: str, arguments: Sequence[str], console: Console) -> None:
        usage = f"{Flags.usage(self.name, self.flags)} model < text"
        if asks_for_help(arguments):
            return console.print(usage)
        if form != "opennlp" or len(arguments) % 2 == 0 or arguments[-1].startswith("-"):
            raise TaggerError(f"Parser takes its flags, and then one model. {usage}")
        flags = Flags.parse(self.name, self.flags, arguments[:-1])
        parser = load_model(arguments[-1], PARSER, Parser)
        beam, mass = flags.number("bs", parser.search.beam, least=1), flags.fraction("ap", parser.search.mass)
        parser = replace(parser, search=replace(parser.search, beam=beam, mass=mass))
        k = flags.number("k", 1, least=1)
        tokenizer = load_model(flags["tk"], TOKENIZER, Segmenter) if "tk" in flags else None
        for text in whole_units(console.input()):
            for brackets in _BRACKETS:
                text = brackets.sub(r"\1 \2", text)
            lines = _tokens(spaced(tokenizer.split_many, text).decode() if tokenizer else text)
            for tokens, parses in zip(lines, parser.nbest_many(lines, k), strict=True):
                for rank, (tree, score) in enumerate(parses):
                    opening = f"{rank} {reports.java_double(score)} " * ("k" in flags)
                    console.print(f"{opening}{_rooted(tree, parser)}" if tokens else "")
            console.output.flush()


def _tokens(text: str) -> list[list[str]]:
    lines = split_lines(text)
    words = lines.words.tolist()
    return [words[start:end] for start, end in pairwise(lines.sentence_offsets.tolist())]


def _rooted(tree: Tree, parser: Parser) -> Tree:
    """Label the root INC, as OpenNLP does, if the search never joined the chunks."""
    is_finished = len(tree.children) == 1 or all(child.label in parser.features.hidden for child in tree.children)
    return tree if is_finished else replace(tree, label="INC")


def _read(flags: Flags) -> list[Tree]:
    return read_trees(flags["data"], flags.encoding)


def _train(read: Callable[[Flags], list[Tree]], flags: Flags, console: Console) -> None:
    from tagger.opennlp.parser_training import PARTS, train_parser

    flags.choice("parserType", CHUNKING)
    flags.choice("headRulesSerializerImpl", ENGLISH_RULES)
    if flags.switch("fun"):
        raise TaggerError("-fun true is not supported: function tags are removed. Leave it out.")
    if flags["lang"] in ("es", "spa") and "headRulesSerializerImpl" not in flags:
        raise TaggerError(
            "OpenNLP's Spanish head rules are not supported. "
            f"For rules in the English format, add -headRulesSerializerImpl '{ENGLISH_RULES}'."
        )
    rules = HeadRules.read(flags["headRules"]) if "headRules" in flags else HeadRules.english()
    params = _params(flags, PARTS)
    write_model(lambda: train_parser(read(flags), rules, params, flags["lang"]), PARSER, flags, console)


def _params(flags: Flags, parts: Sequence[str]) -> dict[str, Params]:
    """Each key names its part of the parser, as in build.Cutoff."""
    settings: dict[str, dict[str, str]] = {part: {} for part in parts}
    ignored = []
    for key, value in read_properties(flags.content("params") or b"").items():
        part, _, name = key.partition(".")
        if part in settings:
            settings[part][name] = value
        else:
            ignored.append(key)
    if ignored:
        log.warning(f"Ignoring {', '.join(ignored)}: a parser's parameters begin with {'., '.join(parts)}.")
    try:
        return {part: Params().with_settings(own) for part, own in settings.items()}
    except TaggerError as error:
        raise TaggerError(f"{flags['params']}: {error}") from error


def _evaluate(read: Callable[[Flags], list[Tree]], flags: Flags, console: Console) -> None:
    refuse_misclassified(flags)
    parser, gold = load_model(flags["model"], PARSER, Parser), read(flags)
    scores = score_trees(gold, parser.parse_many([tree.words for tree in gold]), evalb=False)
    console.print("Evaluating ... done", "", *reports.summary(reports.Result([scores], len(gold))))


def _written(trees: list[Tree], flags: Flags) -> bytes:
    """OpenNLP prints the words of each tree, and no brackets."""
    return "".join(f"{' '.join(tree.words)} \n" for tree in trees).encode()


_TRAINING = "[-headRulesSerializerImpl class] [-headRules file] [-parserType CHUNKING] [-fun false] [-params file]"
TOOLS = [
    ParserTool(),
    DataTool("ParserTrainer", f"{_TRAINING} -lang code -model file", {"opennlp": Form(_read)}, _train),
    DataTool("ParserEvaluator", "-model file [-misclassified false]", {"opennlp": Form(_read)}, _evaluate),
    Converter("ParserConverter", {"opennlp": Form(_read)}, _written),
]
