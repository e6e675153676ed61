"""OpenNLP's XML feature descriptors, in both syntaxes, to generators."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, TypeAlias, cast
from xml.etree.ElementTree import Element

from tagger import features as f
from tagger.features.combinators import templates_of
from tagger.features.registry import MAX_NESTING, check_size
from tagger.features.templates import Generator
from tagger.opennlp.factories import BY_CLASS, BY_ELEMENT, ELEMENT_OF_KIND, Factory, Parameter, PosModel
from tagger.opennlp.feature_sets import REFERENCE, Version, as_of
from tagger.opennlp.resources import read_brown_clusters, read_dictionary, read_word_clusters, read_xml
from tagger.support.errors import TaggerError

Resources: TypeAlias = Callable[[str], bytes]
Embed: TypeAlias = Callable[[bytes], Generator]  # Makes the generator that runs a POS model, from its file.

MAX_TAGGERS = 4
MAX_DEPTH = MAX_NESTING // 2 - 3  # An element may become two generators, and a tagger wraps them all.


def check_tagger_count(count: int) -> None:
    """Each unpacks within the limits of a model, so their number must have one too."""
    if count > MAX_TAGGERS:
        raise TaggerError(f"the features hold more than {MAX_TAGGERS} POS models, which is the limit")


def parse_descriptor(xml: bytes, resources: Resources, embed: Embed, version: Version = REFERENCE) -> Generator:
    """Make the generators of a descriptor. `resources` gives the file that a `dict` or `model` parameter names."""
    root, reader = read_xml(xml), _Reader(resources, embed)
    if root.tag != "featureGenerators":
        features = reader.old(root, 0)
    else:
        if stray := [child.tag for child in root if child.tag != "generator"]:
            raise TaggerError(f"<featureGenerators> holds <generator> elements only, not <{stray[0]}>")
        group = f.Cached if root.get("cache", "").lower() == "true" else f.Features
        features = group(*(reader.new(child, 1) for child in root))
    check_size(features)
    if not templates_of(features):
        raise TaggerError("the descriptor gives no features. Add a generator.")
    return as_of(version, features)


class _Reader:
    def __init__(self, resources: Resources, embed: Embed) -> None:
        self._embed = embed
        self._parsed = cache(lambda parse, name: parse(resources(name)))  # Three generators may share one file.
        self._taggers: set[str] = set()

    def new(self, element: Element, depth: int) -> Generator:
        _check_depth(depth)
        factory = _factory_of_class(element)
        children = [self.new(child, depth + 1) for child in element if child.tag == "generator"]
        given = {child.get("name", ""): child for child in element if child.tag != "generator"}
        for parameter in factory.parameters:
            kind = ELEMENT_OF_KIND[parameter.kind]
            if parameter.name in given and given[parameter.name].tag != kind:
                raise TaggerError(f'{factory.name}: write <{kind} name="{parameter.name}">')
        if factory.generator is f.Features:
            children += children[1:]  # OpenNLP repeats them, and its models were trained so.
        return self._build(factory, {name: child.text or "" for name, child in given.items()}, children)

    def old(self, element: Element, depth: int) -> Generator:
        _check_depth(depth)
        factory = _factory_of_class(element) if element.tag == "custom" else BY_ELEMENT.get(element.tag)
        if factory is None:
            raise TaggerError(f"unknown element <{element.tag}>. Known: {', '.join(filter(None, BY_ELEMENT))}.")
        children = [self.old(child, depth + 1) for child in element[: None if factory.generator is f.Features else 1]]
        return self._build(factory, {} if factory.generator is f.Token else element.attrib, children)

    def _build(self, factory: Factory, given: Mapping[str, str], children: list[Generator]) -> Generator:
        settings = {each.setting: _value(factory, each, given) for each in factory.parameters} | dict(factory.fixed)
        if factory.generator in (f.Cached, f.Window) and not children:
            raise TaggerError(f"{factory.name} needs a generator inside it")
        if issubclass(factory.generator, f.Features):
            return factory.generator(*children)
        if factory.generator is f.Window:
            return f.Window(children[0] if len(children) == 1 else f.Features(*children), **settings)
        if factory.resource is None:
            return cast(Generator, factory.generator(**settings))
        name = _value(factory, Parameter(factory.resource, str, ""), given)
        try:
            return self._with_resource(factory.generator, name, settings)
        except TaggerError as error:
            raise TaggerError(f"the resource {name!r}: {error}") from error

    def _with_resource(self, cls: type, name: str, settings: dict[str, Any]) -> Generator:
        if cls is f.Dictionary:
            entries, case_sensitive = self._parsed(read_dictionary, name)
            return f.Dictionary(frozenset(entries), case_sensitive=case_sensitive, **settings)
        if cls is f.WordCluster:
            return f.WordCluster(self._parsed(read_word_clusters, name), name, **settings)
        if cls is PosModel:
            self._taggers.add(name)
            check_tagger_count(len(self._taggers))
            return cast(Generator, self._parsed(self._embed, name))
        return cast(Generator, cls(self._parsed(read_brown_clusters, name)))


def _factory_of_class(element: Element) -> Factory:
    if not (name := element.get("class")):
        raise TaggerError(f"a <{element.tag}> lacks its `class`")
    if name not in BY_CLASS:
        raise TaggerError(f"the descriptor needs the Java class {name}, which cannot run here")
    return BY_CLASS[name]


def _value(factory: Factory, parameter: Parameter, given: Mapping[str, str]) -> Any:
    if not (text := given.get(parameter.name)):
        if parameter.default is None:
            raise TaggerError(f"{factory.name} needs the parameter {parameter.name}")
        return parameter.default
    if parameter.kind is int and not re.fullmatch(r"\s*[+-]?[0-9]{1,9}\s*", text):
        raise TaggerError(f"{factory.name}: {parameter.name} must be a whole number, not {text!r}")
    return text.lower() == "true" if parameter.kind is bool else parameter.kind(text)


def _check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise TaggerError(f"the descriptor's elements are nested more than {MAX_DEPTH} deep, which is the limit")
