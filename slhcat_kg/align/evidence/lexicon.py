"""A root phrase that the lexicon knows."""

from collections.abc import Iterator, Sequence

from slhcat_kg.align.case import Case, Context
from slhcat_kg.align.lexicon import Entry
from slhcat_kg.model.mapping import Evidence


def assess(context: Context, cases: Sequence[Case]) -> Iterator[tuple[Case, Evidence]]:
    assert context.lexicon is not None
    for case in cases:
        if entry := context.lexicon.look_up(case.name, case.phrases):
            yield (
                case,
                Evidence("lexicon", entry.target, entry.confidence, _why(entry), entry.phrase),
            )


def _why(entry: Entry) -> str:
    cues = "".join(f' with "{cue}"' for cue in dict.fromkeys(entry.cues))
    return f'the entry for "{entry.phrase.lower()}"{cues}'
