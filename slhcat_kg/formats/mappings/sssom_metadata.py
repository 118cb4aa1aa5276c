"""The YAML part of an SSSOM file: its leading # lines, or a file beside it."""

import csv
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from slhcat_kg.formats.compression import without_compression
from slhcat_kg.formats.files import read_text
from slhcat_kg.model.errors import InputError


def embedded_lines(lines: Sequence[str], separator: str) -> list[str]:
    """The YAML in the lines above the table, cleared of the padding and quotes of a spreadsheet."""
    found = []
    for line in lines:
        line = line.rstrip(f"\r\n \t{separator}")
        if line.startswith('"#'):
            line = separator.join(next(csv.reader([line], delimiter=separator)))
        if line.startswith("#"):
            found.append(line[1:])
    indent = min((len(line) - len(line.lstrip()) for line in found if line.strip()), default=0)
    return [line[indent:] for line in found]


def external_file(path: Path) -> Path | None:
    plain = without_compression(path)
    candidates = (plain.with_suffix(suffix) for suffix in (".yml", ".yaml"))
    return next((candidate for candidate in candidates if candidate.is_file()), None)


def external_lines(path: Path) -> list[str]:
    beside = external_file(path)
    return read_text(beside).splitlines() if beside else []


def curie_map(lines: Sequence[str], path: Path) -> dict[str, str]:
    value = _entry(lines, "curie_map", path) or {}
    entries = value if isinstance(value, list) else [value]
    if not all(
        isinstance(entry, dict) and all(isinstance(iri, str) for iri in entry.values())
        for entry in entries
    ):
        raise InputError("the curie_map must give one IRI for each prefix", path=path)
    return {prefix: iri for entry in entries for prefix, iri in entry.items()}


def literal_ends(lines: Sequence[str]) -> set[str]:
    """The ends that are text in every row."""
    pattern = re.compile(r" ?(subject|object)_type\s*:\W*rdfs literal")
    return {found[1] for line in lines if (found := pattern.match(line))}


def cell_for(lines: Sequence[str], slot: str, path: Path) -> str:
    """What the slot has for the whole set, as a row would give it."""
    value = _entry(lines, slot, path) or ""
    return "|".join(map(str, value if isinstance(value, list) else [value]))


def without(lines: Sequence[str], slot: str) -> list[str]:
    start, end = _extent(lines, slot)
    return [*lines[:start], *lines[end:]]


def with_curie_map(lines: Sequence[str], prefixes: dict[str, str]) -> list[str]:
    start, end = _extent(lines, "curie_map")
    return [*lines[:start], *as_yaml({"curie_map": prefixes}), *lines[end:]]


def as_yaml(metadata: dict[str, Any]) -> Iterator[str]:
    import yaml

    text = yaml.dump(
        metadata, Dumper=yaml.CSafeDumper, allow_unicode=True, sort_keys=False, width=2**20
    )
    yield from text.removesuffix("\n").split("\n")


def _entry(lines: Sequence[str], slot: str, path: Path) -> Any:
    """Only this entry is parsed: in published files, others are often not valid YAML."""
    block = "\n".join(lines[slice(*_extent(lines, slot))])
    import yaml

    try:
        return (yaml.load(block, yaml.BaseLoader) or {}).get(slot)
    except (yaml.YAMLError, RecursionError, AttributeError) as error:
        cause = getattr(error, "problem", None) or "it is not a mapping"
        raise InputError(f"the {slot} is not valid YAML: {cause}", path=path) from error


def _extent(lines: Sequence[str], slot: str) -> tuple[int, int]:
    start = next((n for n, line in enumerate(lines) if re.match(rf" ?{slot}\s*:", line)), None)
    if start is None:
        return 0, 0
    next_key = re.compile(r" ?[^\s#}-]" if lines[start].startswith(" ") else r"[^\s#}-]")
    ends = (n for n in range(start + 1, len(lines)) if next_key.match(lines[n]))
    return start, next(ends, len(lines))
