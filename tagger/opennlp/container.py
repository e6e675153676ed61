"""A `.bin` model's zip: a manifest, and entries by name."""

import re
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from io import BytesIO

from tagger.opennlp.properties import read_properties, write_properties
from tagger.support.archive import read_entries
from tagger.support.errors import TaggerError

MANIFEST = "manifest.properties"
JAR_MANIFEST = "model.properties"
_SMALL_FILE = 1 << 15
WRITTEN_VERSION = "1.9.4"  # Every release since accepts it, and it selects the present POS features.


@dataclass(frozen=True)
class Container:
    manifest: Mapping[str, str]
    entries: Mapping[str, bytes]

    @classmethod
    def new(
        cls, component: str, language: str, entries: Mapping[str, bytes], settings: Mapping[str, str]
    ) -> "Container":
        basics = {"Manifest-Version": "1.0", "Component-Name": component, "Language": language}
        return cls({**basics, "OpenNLP-Version": WRITTEN_VERSION, **settings}, entries)

    @classmethod
    def of(cls, entries: Mapping[str, bytes]) -> "Container":
        """Take the entries of a `.bin` file, or of one of Maven's jars, which holds such a file."""
        if MANIFEST not in entries and JAR_MANIFEST in entries:
            jar = cls(read_properties(entries[JAR_MANIFEST]), entries)
            file = jar.entry(jar.setting("model.name"))
            # A zip in a zip could pass the limit on expansion twice over.
            if len(file) > max(_SMALL_FILE, 2 * len(zlib.compress(file, 1))):
                raise TaggerError("the jar's model is packed twice over. Unzip the jar, and give its .bin file.")
            entries = read_entries(BytesIO(file))
        if MANIFEST not in entries:
            raise TaggerError(f"an OpenNLP model needs the entry {MANIFEST}")
        return cls(read_properties(entries[MANIFEST]), entries)

    @classmethod
    def from_bytes(cls, file: bytes) -> "Container":
        return cls.of(read_entries(BytesIO(file)))

    def setting(self, key: str) -> str:
        if key not in self.manifest:
            raise TaggerError(f"the model's manifest lacks {key}")
        return self.manifest[key]

    def entry(self, name: str) -> bytes:
        if name not in self.entries:
            raise TaggerError(f"the model lacks its entry {name!r}")
        return self.entries[name]

    @property
    def component(self) -> str:
        return self.setting("Component-Name")

    @property
    def version(self) -> tuple[int, ...]:
        """The OpenNLP release that wrote the model, which decides what some features and rules are."""
        if not (found := re.match(r"(\d{1,4})\.(\d{1,4})\.(\d{1,4})", self.setting("OpenNLP-Version"))):
            raise TaggerError(f"{self.setting('OpenNLP-Version')!r} is not an OpenNLP version")
        return tuple(map(int, found.groups()))

    def record(self, algorithm: str) -> dict[str, object]:
        """The manifest's facts about training, as a model's `record` keeps them."""
        return {
            "algorithm": algorithm,
            "language": self.setting("Language"),
            "version": self.setting("OpenNLP-Version"),
            "manifest": dict(self.manifest),
        }

    def to_bytes(self) -> bytes:
        with zipfile.ZipFile(file := BytesIO(), "w") as archive:
            for name, content in {**self.entries, MANIFEST: write_properties(self.manifest)}.items():
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)
        return file.getvalue()


def java_class_error(name: str) -> TaggerError:
    return TaggerError(f"the model needs the Java class {name}, which cannot run here")
