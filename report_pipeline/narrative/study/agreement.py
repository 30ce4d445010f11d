"""Whether the answer held under the sensitivity analyses."""

from functools import reduce
from typing import get_args

from report_pipeline.narrative import scale
from report_pipeline.narrative.answer.effects import is_untested, signed
from report_pipeline.narrative.finding import Finding, Keys, finding
from report_pipeline.narrative.frequencies import one_figure
from report_pipeline.narrative.overlays import about
from report_pipeline.records.results import Agreement, ExtraAnalysis, Results

ALL = Keys(
    "sensitivity.all_held",
    "sensitivity.all_held/one",
    "sensitivity.all_held/two",
    "sensitivity.all_open",
    "sensitivity.all_open/one",
    "sensitivity.all_open/two",
)
CLAUSES = Keys(
    "sensitivity.clause.other_outliers",
    "sensitivity.clause.withheld",
    "sensitivity.clause.reversed",
    "sensitivity.clause.reversed/some",
    "sensitivity.clause.lost",
    "sensitivity.clause.lost/some",
    "sensitivity.clause.appeared",
    "sensitivity.clause.not_small",
    "sensitivity.clause.weakened",
    "sensitivity.clause.weakened/some",
    "sensitivity.clause.moved",
    "sensitivity.clause.moved/some",
    "sensitivity.clause.direction",
    "sensitivity.clause.partly",
    "sensitivity.clause.held",
    "sensitivity.clause.open",
    "sensitivity.clause.other",
    "sensitivity.clause.failed",
    "sensitivity.clause.larger",
    "sensitivity.clause.unconfirmed",
)


def agreement_sentence(results: Results) -> Finding:
    effects, extras = results.answer, results.sensitivity
    if all(effect.withheld for effect in effects):
        return finding("privacy.sensitivity")
    names: dict[Agreement, list[Finding]] = {}
    for extra in extras:
        hidden = extra.results and all(effect.withheld for effect in extra.results.answer)
        kind = "withheld" if hidden else extra.agreement or "failed"
        names.setdefault(kind, []).append(_named(extra, kind))
    for kind, ending in (("held", "all_held"), ("open", "all_open")):
        if names.keys() == {kind}:
            variant = {1: "one", 2: "two"}.get(len(extras), "")
            return finding(ALL(ending, variant=variant), count=len(extras), names=names[kind][0])
    variant = "some" if len(effects) > 1 else ""
    found = sorted(names, key=get_args(Agreement).index)
    clauses = [finding(CLAUSES(kind, variant=variant), names=tuple(names[kind])) for kind in found]
    joined = reduce(lambda first, rest: finding("sensitivity.clauses", first=first, rest=rest), clauses)
    return finding("sensitivity.mixed/one" if len(extras) == 1 else "sensitivity.mixed", clauses=joined)


def _named(extra: ExtraAnalysis, kind: Agreement) -> Finding:
    """With its estimate, where that is the news."""
    name, other = finding("study.quoted", name=extra.name), extra.results
    if kind not in ("moved", "reversed", "lost", "larger") or not (other and other.primary):
        return name
    shown = scale.difference(other, other.primary)
    figure = one_figure(other, shown) if is_untested(other) else about(other, signed(shown, shown.estimate))
    return finding("sensitivity.with_estimate", name=name, difference=figure)
