"""OpenNLP's chunking parser as one of ours: four classifiers and head rules in one `.bin` model."""

from tagger.opennlp.classifier import Classifier
from tagger.opennlp.container import Container, java_class_error
from tagger.opennlp.reweighting import with_prior_on
from tagger.opennlp.taggers import parser_chunker_of, pos_tagger_of
from tagger.support.errors import TaggerError
from tagger.tasks.trees.decoder import OPENNLP_SEARCH, Decision
from tagger.tasks.trees.heads import HeadRules
from tagger.tasks.trees.model import Parser, check_parser
from tagger.tasks.trees.sets import NAMED_SETS

CHUNKING = "CHUNKING"
TAGGER, CHUNKER, HEAD_RULES = "parsertager.postagger", "parserchunker.chunker", "head-rules.headrules"
BUILD, CHECK = "build.model", "check.model"
RULES_CLASS = f"serializer-class-{HEAD_RULES}"
ENGLISH_RULES = "opennlp.tools.parser.lang.en.HeadRules$HeadRulesSerializer"
TAGGER_BEAM = 10


def parser_of(container: Container) -> Parser:
    if (kind := container.setting("parser-type")) != CHUNKING:
        raise TaggerError(f"OpenNLP's {kind:.40} parser is not supported. Train one with -parserType {CHUNKING}.")
    if (rules_class := container.manifest.get(RULES_CLASS, ENGLISH_RULES)) != ENGLISH_RULES:
        raise java_class_error(rules_class)
    tagger = Container.from_bytes(container.entry(TAGGER))
    if tagger.version < (1, 6):
        tagger = Container({"BeamSize": str(TAGGER_BEAM), **tagger.manifest}, tagger.entries)
    build, check = (Classifier.from_bytes(container.entry(name)) for name in (BUILD, CHECK))
    parser = Parser(
        pos_tagger_of(tagger),
        parser_chunker_of(Container.from_bytes(container.entry(CHUNKER))),
        _decision(build),
        _decision(check),
        NAMED_SETS["opennlp"],
        HeadRules.from_lines(container.entry(HEAD_RULES).decode(errors="replace").split("\n"), HEAD_RULES),
        OPENNLP_SEARCH,
        container.record(build.kind),
    )
    check_parser(parser)
    return parser


def _decision(classifier: Classifier) -> Decision:
    weights = classifier.weights
    if weights.prior is not None:
        weights = with_prior_on(weights, ["default"])
    return Decision(classifier.outcomes, weights, flatten=classifier.flattens)
