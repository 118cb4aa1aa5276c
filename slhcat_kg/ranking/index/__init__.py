"""All that the ranker knows of a target. It is built once, and kept in the user's cache."""

from contextlib import suppress
from dataclasses import dataclass
from zipfile import BadZipFile

from slhcat_kg.language.encoder import Encoder
from slhcat_kg.model.fingerprints import fingerprint
from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.progress import counted, stage
from slhcat_kg.model.structure import Table
from slhcat_kg.ranking.index.hierarchy import Hierarchy
from slhcat_kg.ranking.index.packing import packed, unpacked
from slhcat_kg.ranking.index.storage import keep_for_targets, kept_for_targets
from slhcat_kg.ranking.index.texts import Texts
from slhcat_kg.ranking.index.vectors import VectorIndex
from slhcat_kg.ranking.index.words import WordIndex


@dataclass(frozen=True)
class TargetIndex:
    key: str  # in the cache
    hierarchy: Hierarchy
    vectors: VectorIndex
    words: WordIndex

    @classmethod
    def of(cls, target: Ontology, encoder: Encoder, language: str | None) -> "TargetIndex":
        """The names that the target has in `language` count as synonyms."""
        foreign = target.names_in(language) if language else {}
        key = _key_of(target, foreign, encoder)
        if index := cls.recalled(key):
            return index
        classes = list(filter(target.owns, target.labels))
        with stage(f"Indexed {counted(len(classes), 'class')} of the target"):
            hierarchy, texts = Hierarchy.of(target, classes), Texts.of(target, classes, foreign)
            index = cls(
                key, hierarchy, VectorIndex.of(texts, hierarchy, encoder), WordIndex.of(texts)
            )
        keep_for_targets(key, packed(index))
        return index

    @classmethod
    def recalled(cls, key: str) -> "TargetIndex | None":
        with suppress(BadZipFile, EOFError, ValueError):  # none, or a damaged one
            return unpacked(cls, kept_for_targets(key))
        return None


def _key_of(target: Ontology, foreign: Table, encoder: Encoder) -> str:
    tables = target.labels, target.synonyms, target.definitions, target.parents, foreign
    content = [[table.get(iri) for table in tables] for iri in target.labels]
    return fingerprint(
        __name__, list(target.labels), content, sorted(target.stubs), encoder.identity
    )
