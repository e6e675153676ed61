"""OpenNLP's components: what each is called in a `.bin` model, and where that keeps its classifier."""

from collections.abc import Mapping
from typing import NamedTuple

from tagger.opennlp.classifier import Classifier
from tagger.opennlp.container import Container, java_class_error


class Component(NamedTuple):
    name: str
    title: str
    task: str
    factory: str = ""  # The default one, without its package.
    entry: str = ""

    @property
    def factory_class(self) -> str:
        return f"opennlp.tools.{self.factory}"

    def classifier_in(self, container: Container) -> Classifier:
        factory = container.manifest.get("factory")
        if factory and factory != self.factory_class:
            raise java_class_error(factory)
        return Classifier.from_bytes(container.entry(self.entry))

    def container(
        self,
        classifier: Classifier,
        language: str,
        settings: Mapping[str, str] = {},
        entries: Mapping[str, bytes] = {},
    ) -> Container:
        entries = {**entries, self.entry: classifier.to_bytes()}
        return Container.new(self.name, language, entries, {"factory": self.factory_class, **settings})


SENTENCE_DETECTOR = Component(
    "SentenceDetectorME", "sentence detector", "sentences", "sentdetect.SentenceDetectorFactory", "sent.model"
)
TOKENIZER = Component("TokenizerME", "tokenizer", "tokenize", "tokenize.TokenizerFactory", "token.model")
POS_TAGGER = Component("POSTaggerME", "POS tagger", "pos", "postag.POSTaggerFactory", "pos.model")
LEMMATIZER = Component(
    "StatisticalLemmatizer", "lemmatizer", "lemma", "lemmatizer.LemmatizerFactory", "lemmatizer.model"
)
CHUNKER = Component("ChunkerME", "chunker", "chunk", "chunker.ChunkerFactory", "chunker.model")
PARSER_CHUNKER = CHUNKER._replace(factory="parser.ParserChunkerFactory")
NAME_FINDER = Component("NameFinderME", "name finder", "ner", "namefind.TokenNameFinderFactory", "nameFinder.model")
DOCCAT = Component(
    "DocumentCategorizerME", "document categorizer", "categorize", "doccat.DoccatFactory", "doccat.model"
)
LANGUAGE_DETECTOR = Component(
    "LanguageDetectorME", "language detector", "language", "langdetect.LanguageDetectorFactory", "langdetect.model"
)
PARSER = Component("Parser", "parser", "parse")  # It has no factory, and several classifiers.
