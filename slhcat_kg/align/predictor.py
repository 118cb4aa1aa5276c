"""A method with its target and models loaded, ready for a source."""

from collections.abc import Callable
from pathlib import Path

from slhcat_kg.align.auto import decide_automatically
from slhcat_kg.align.case import Context, Tools
from slhcat_kg.align.findings import Findings
from slhcat_kg.align.own_labels import LABELLED, OwnLabels
from slhcat_kg.align.paper.rules import decide_by_rules
from slhcat_kg.language.work import Work
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.hierarchy import Target
from slhcat_kg.model.prediction import Decision, Unmapped
from slhcat_kg.model.progress import stage
from slhcat_kg.model.settings import Method, Settings
from slhcat_kg.store.graphs import Graphs
from slhcat_kg.store.inputs.plan import FileName


class Predictor:
    def __init__(
        self,
        load_target: Callable[[], Target],
        settings: Settings,
        work: Work,
        save_model: FileName | None,
    ) -> None:
        self._settings = settings
        with stage("Loaded the target and the language models"):
            classes = load_target()
            self._own_labels = settings.labels and OwnLabels(settings.labels, classes)
            self._tools = Tools.load(classes, settings, work)
            self._method = _method(settings, self._tools, Path(save_model) if save_model else None)

    def decide(self, source: Graphs, path: Path | None) -> Findings:
        context = Context(source, self._tools, self._settings)
        if not context.cases:
            hint = "give the file that declares them, with owl:Class or skos:Concept"
            raise InputError("the source has no classes to align", hint=hint, path=path)
        if self._own_labels:
            self._own_labels.apply(context)
        self._method(context)
        _leave_out_stubs(context)
        with stage("Chose the equivalences"):
            return Findings.of(context)


def _leave_out_stubs(context: Context) -> None:
    """A classifier may have learnt them, from labels or before it was saved."""
    stubs = context.target.stubs
    for case in context.cases.values():
        if case.target in stubs and case.decision and case.decision.method != LABELLED:
            reason = f"{case.target} is another vocabulary's class"
            case.decision = Decision.unmapped(Unmapped.NO_EVIDENCE, reason)


def _method(settings: Settings, tools: Tools, save_model: Path | None) -> Callable[[Context], None]:
    if settings.method in (Method.BERT, Method.PROMPT):
        from slhcat_kg.align.paper.method import Learner

        return Learner(settings, tools, save_model)
    return decide_by_rules if settings.method == Method.RULES else decide_automatically
