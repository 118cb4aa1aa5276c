"""What each column of a table of names holds, told from its header."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_OF = "(category|cat|class|term|concept|node|topic|taxonomy|child)"
# For each field, patterns for its column without spaces or signs, the best first.
_FIELDS = {
    "name": [
        "name|label",
        "(pref|category|class)(name|label)|names|labels",
        "categor(y|ies)|title|term|class",
        f"{_OF}(name|label|title)|preferred(label|term)|child(category)?|subcategory|topic|concept",
    ],
    "id": ["iri|uri", "id|identifier|code|(category|class)id"],
    "parent": [
        "parent.*(id|iri|uri|code)",
        "parent.*|broader|superclass|subclassof",
        f"{_OF}parent(id)?|broader(term|concept|id|uri)",
    ],
    "members": ["(member|example|instance)s?"],
    "synonyms": ["(synonym|altlabel)s?"],
    "path": [f"(full|product)?{_OF}?(path|hierarchy|breadcrumbs?)|full{_OF}?name|taxonomy"],
    "depth": [f"({_OF}|outline|hierarchy)?(level|depth|indent|tier)"],
}
_BROAD = "kingdom|phylum|domain|vertical|department|dept|division|sector|segment|chapter"
_RANK = (
    f"{_BROAD}|category|cat|section|industry(?:group)?|group|class|order|family|genus|species"
    "|commodity|brick|topic|theme|genre|kategorie|cat[eé]gorie|categor[ií]a"
)
_TOP = "main|top(?:level)?|root|major|primary|super|haupt|ober"
_SUB = "sub|minor|secondary|child|unter|sous"
_LEVEL = "level|lvl|lv|l|tier|layer|depth|ebene|niveau|nivel|livello"
_NUMBERS = {
    word: number
    for words in (
        "one two three four five six seven",
        "first second third fourth fifth sixth seventh",
        "1st 2nd 3rd 4th 5th 6th 7th",
        "i ii iii iv v vi vii",
    )
    for number, word in enumerate(words.split(), 1)
}
_NUMBER = r"\d{1,2}|" + "|".join(_NUMBERS)
_SUFFIX = "(?:name|label|title|description|desc)?"
_NUMBERED = re.compile(
    rf"(?:product|google)?(?:(?:{_RANK}|taxonomy|hierarchy)(?:name)?)?"
    rf"(?:(?:{_LEVEL})(?P<after>{_NUMBER})|(?P<before>{_NUMBER}|top)(?:level|tier))"
    rf"(?:{_RANK})?{_SUFFIX}"
)
_NAMED = re.compile(
    rf"(?:product|google)?(?P<top>{_TOP})?(?P<subs>(?:{_SUB})*)"
    rf"(?P<rank>{_RANK}|type){_SUFFIX}(?P<number>\d?){_SUFFIX}"
)


class Columns(NamedTuple):
    """By their places in the header."""

    fields: dict[str, int]
    levels: dict[int, int | None]  # from the top down, each with the column of its ids

    def merit(self) -> int:
        """A row of data or a title may hold the word "label" too, but no more such words."""
        has_names = self.levels or {"name", "path"} & self.fields.keys()
        return len(self.fields) + len(self.levels) if has_names else 0


def columns_of(header: Sequence[str]) -> Columns:
    """
    >>> columns_of(["id", "tier_2", "tier_1", "tier_1_code"])
    Columns(fields={'id': 0}, levels={2: 3, 1: None})
    """
    words = list(map(squeezed, header))
    fields = {}
    for field, patterns in _FIELDS.items():
        if found := [i for p in patterns for i, word in enumerate(words) if re.fullmatch(p, word)]:
            fields[field] = found[0]
    # Beside "Segment Title", "Segment" has the ids.
    words = [w + "id" * any(w + end in words for end in ("name", "title") if w) for w in words]
    name = fields.get("name")
    levels = _numbered_levels(words) or _named_levels(words, name)
    if name in levels or (levels and name is not None and words[name].endswith("id")):
        del fields["name"]
    if levels and "name" not in fields and "parent" in fields:
        levels[:0] = [fields.pop("parent")] if words[fields["parent"]] == "parentcategory" else []
    if {"name", "parent"} <= fields.keys():
        levels = []  # they only say again what the parents say
    if len(words) == 1 and not re.fullmatch("|".join([*_FIELDS["name"][:3], ".*path"]), words[0]):
        fields = {}  # too likely a name itself
    ids = {re.sub("id|code", "", w): i for i, w in enumerate(words) if re.search("id|code", w)}
    return Columns(fields, {i: ids.get(re.sub(f"{_SUFFIX}$", "", words[i])) for i in levels})


def squeezed(column: str) -> str:
    return re.sub(r"\(.*\)$|[\W_]", "", column)


def _numbered_levels(words: Sequence[str]) -> list[int]:
    """Level 1, Level 2. Where two columns have one number, the first has the names."""
    levels: dict[int, int] = {}
    for i, word in enumerate(words):
        if found := _NUMBERED.fullmatch(word):
            number = found["after"] or found["before"]
            levels.setdefault(int(number) if number.isdecimal() else _NUMBERS.get(number, 0), i)
    return [levels[number] for number in sorted(levels)] if len(levels) > 1 else []


def _named_levels(words: Sequence[str], name: int | None) -> list[int]:
    """Department, Category, Subcategory."""
    found = {i: match for i, word in enumerate(words) if (match := _NAMED.fullmatch(word))}
    divided = {m["rank"] for m in found.values() if m["subs"] or m["top"] or m["number"]}
    if name is not None and name not in found and not divided:
        return []  # beside a name, a group and a family may be any two facts about it
    if "type" not in divided:  # a bare type is more often a fact about the row
        found = {i: m for i, m in found.items() if words[i] not in ("type", "typename")}
    found |= {i: m for i, w in enumerate(words) if found and (m := _NUMBERED.fullmatch(w))}
    levels = sorted(found)
    depths = [_depth(words[i]) for i in levels]
    is_reversed = len(set(depths)) > 1 and depths == sorted(depths, reverse=True)
    return [] if len(levels) < 2 else levels[::-1] if is_reversed else levels


def _depth(word: str) -> tuple[int, int]:
    """Only good for telling which end of the levels is the top."""
    if not (found := _NAMED.fullmatch(word)):
        return 0, 0
    is_broad = bool(found["top"] or re.fullmatch(_BROAD, found["rank"]))
    return len(re.findall(_SUB, found["subs"])) - is_broad, int(found["number"] or 0)
