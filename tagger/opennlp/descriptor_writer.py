"""Generators to an XML descriptor in the new syntax, which every OpenNLP since 1.9 reads."""

from collections.abc import Mapping
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from tagger import features as f
from tagger.features.combinators import templates_of
from tagger.features.opennlp import EmptyMap, StaleCache
from tagger.features.templates import Generator
from tagger.opennlp.embedded import EmbeddedTagger
from tagger.opennlp.factories import BY_CLASS, BY_GENERATOR, ELEMENT_OF_KIND, Factory, PosModel
from tagger.opennlp.resources import read_xml, write_clusters, write_dictionary, write_xml
from tagger.support.errors import TaggerError

_CACHED = BY_GENERATOR[f.Cached].java_class
_BROWN_SERIALIZER = "featuregen.BrownCluster$BrownClusterSerializer"
_SERIALIZERS = {
    f.Dictionary: "model.DictionarySerializer",
    f.WordCluster: "featuregen.WordClusterDictionary$WordClusterDictionarySerializer",
    PosModel: "model.POSModelSerializer",
} | dict.fromkeys((f.BrownToken, f.BrownTokenClass, f.BrownBigram), _BROWN_SERIALIZER)


def write_descriptor(features: Generator, name_finder: bool = True) -> tuple[bytes, dict[str, bytes]]:
    """The descriptor and the resources that it names, for a name finder or else a POS tagger.

    A name finder's `OutcomeHistory` is left out, since OpenNLP always adds it.
    """
    writer, root = _Writer(name_finder), Element("featureGenerators", name="tagger")
    elements = writer.elements(features, is_outermost=True)
    if not elements:
        raise _cannot_represent("a feature set without generators of its own")
    while len(elements) == 1 and elements[0].get("class") == _CACHED:  # OpenNLP refuses a lone cache.
        root.set("cache", "true")
        elements = list(elements[0])
    root.extend(elements)
    # OpenNLP fails on an element without a text node, and only CDATA makes an empty one.
    return write_xml(root).replace(b'"prefix" />', b'"prefix"><![CDATA[]]></str>'), writer.resources


def serializer_settings(xml: bytes) -> dict[str, str]:
    """The manifest keys that tell OpenNLP how to read the resources of a descriptor that `write_descriptor` made."""
    return {
        f"serializer-class-{parameter.text}": "opennlp.tools.util." + _SERIALIZERS[factory.generator]
        for element in read_xml(xml).iter("generator")
        if (factory := BY_CLASS[element.attrib["class"]]).resource
        for parameter in element.findall(f"str[@name='{factory.resource}']")
    }


class _Writer:
    def __init__(self, name_finder: bool) -> None:
        self.resources: dict[str, bytes] = {}
        self._name_finder = self._adds_history = name_finder

    def elements(self, generator: Any, is_outermost: bool) -> list[Element]:
        cls = type(generator)
        if cls is f.OutcomeHistory and is_outermost and self._adds_history:
            self._adds_history = False
            return []
        if cls in (f.Features, f.Cached, StaleCache):
            is_outermost = is_outermost and cls is not StaleCache
            inner = [each for child in generator.of for each in self.elements(child, is_outermost)]
            is_cached = cls is StaleCache or (cls is f.Cached and not _reads_history(generator))
            return [_element(BY_GENERATOR[f.Cached], {}, inner)] if is_cached and inner else inner
        if cls is f.Gazetteer:
            raise TaggerError(
                "OpenNLP cannot represent a gazetteer. Leave it out, or use a dictionary in an XML descriptor."
            )
        if not self._name_finder and cls in (f.PreviousMap, f.DocumentBegin):
            raise _cannot_represent(f"{generator.generator_name} in a POS tagger, which knows no documents")
        listed_as = f.PreviousMap if cls is EmptyMap and not self._name_finder else cls
        factory = BY_GENERATOR.get(PosModel if cls is EmbeddedTagger else listed_as)
        if factory is None:
            raise _cannot_represent(f"the generator {generator.generator_name!r}")
        for setting, value in factory.fixed.items():
            if getattr(generator, setting) != value:
                raise _cannot_represent(f"the generator {generator.generator_name!r} without {setting}={value}")
        values = {parameter.name: getattr(generator, parameter.setting) for parameter in factory.parameters}
        if factory.resource:
            values[factory.resource] = self._stored(generator)
        return [_element(factory, values, self.elements(generator.of, False) if cls is f.Window else [])]

    def _stored(self, generator: Any) -> str:
        """The name under which the generator's file is now among the resources."""
        if isinstance(generator, f.WordCluster):  # Its features spell the name.
            file = write_clusters(generator.clusters, " ")
            if self.resources.setdefault(generator.name, file) != file:
                raise _cannot_represent(f"two word clusters of the name {generator.name!r}")
            return generator.name
        if isinstance(generator, f.Dictionary):
            file, extension = write_dictionary(sorted(generator.entries), generator.case_sensitive), "dictionary"
        elif isinstance(generator, EmbeddedTagger):
            file, extension = generator.file, "bin"
        else:
            file, extension = write_clusters(generator.paths, "\t"), "brown"
        known = (name for name, other in self.resources.items() if other == file)
        name = next(known, f"resource{len(self.resources) + 1}.{extension}")
        self.resources[name] = file
        return name


def _element(factory: Factory, values: Mapping[str, int | str], children: list[Element]) -> Element:
    element = Element("generator", {"class": factory.java_class})
    for name, value in values.items():
        text = str(value).lower() if isinstance(value, bool) else str(value)
        SubElement(element, ELEMENT_OF_KIND[type(value)], name=name).text = text
    element.extend(children)
    return element


def _reads_history(generator: Generator) -> bool:
    return any(slot.is_history for template in templates_of(generator) for slot in template.slots)


def _cannot_represent(what: str) -> TaggerError:
    return TaggerError(f"OpenNLP cannot represent {what}. Train with --features opennlp, or with an XML descriptor.")
