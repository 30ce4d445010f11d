"""What is said of a mixed model: its covariance, and who was seen when."""

from collections.abc import Iterator

from report_pipeline.narrative.counts import subjects_noun
from report_pipeline.narrative.finding import Finding, Keys, Reading, finding, findings_where
from report_pipeline.records.plots import Curve
from report_pipeline.records.privacy import is_withheld
from report_pipeline.records.results import EstimateSet, Results
from report_pipeline.records.visits import Attendance, Visit

PLANNED = ("unstructured", "random_slope")
STRUCTURES = Keys(
    "visits.structure.unstructured",
    "visits.structure.toeplitz",
    "visits.structure.autoregressive",
    "visits.structure.compound_symmetry",
    "visits.structure.random_slope",
    "visits.structure.random_intercept",
    "visits.structure.independent",
)


def covariance_methods(results: Results) -> Iterator[Finding]:
    if structure := results.procedure.structure:
        yield _structure(results)
        if structure != "independent":
            yield finding("visits.reml")


def further_covariances(results: Results) -> Iterator[Finding]:
    """Those of the further analyses whose covariance is not the main model's."""
    others = (*results.sensitivity, *(results.compared.models if results.compared else ()))
    named: list[tuple[str, EstimateSet | None]]
    named = [(one.results.outcome.label, one.results) for one in results.secondary_outcomes if one.results]
    named += [(one.name, one.results) for one in others]
    named += [(one.name, one.results) for groups in results.subgroups for one in groups.levels]
    alike: dict[tuple[str | None, str], list[tuple[str, EstimateSet]]] = {}
    for name, one in named:
        if one and one.procedure.structure and one.procedure.structure != results.procedure.structure:
            alike.setdefault((one.model.time, one.procedure.structure), []).append((name, one))
    for listed in alike.values():
        yield finding("visits.further", names=tuple(name for name, _ in listed), sentence=_structure(listed[0][1]))


def _structure(results: EstimateSet) -> Finding:
    return finding(STRUCTURES(str(results.procedure.structure)), time=results.variables[str(results.model.time)])


def covariance_in_brief(results: Results) -> Iterator[Finding]:
    if results.procedure.structure == "independent":
        yield finding("visits.not_linked")
    elif results.procedure.structure:
        yield finding("visits.linked")
        if results.procedure.structure not in PLANNED:
            yield finding("visits.simpler")


def visit_label(results: Results, visit: Visit) -> Finding:
    time = results.variables[str(results.model.time)]
    if isinstance(visit.value, str):
        return finding("visits.level", level=visit.value)
    if visit.until is None:
        return finding("visits.value", at=Reading(time, visit.value))
    return finding("visits.stretch", at=Reading(time, visit.value), until=Reading(time, visit.until))


def attendance_along(results: Results, curve: Curve) -> Attendance | None:
    found = results.attendance
    return found if found and found.time == curve.predictor else None


def numbers_seen_caption(results: Results, curve: Curve) -> list[Finding]:
    if (found := attendance_along(results, curve)) is None:
        return []
    said = {
        "visits.figure.observed": curve.scatter or any(band.means for band in curve.bands),
        "visits.figure.seen" if found.visits[0].until is None else "visits.figure.stretches": True,
        "visits.figure.dash": any(is_withheld(count) for visit in found.visits for count in visit.seen),
    }
    return findings_where(said, {"who": subjects_noun(results)})
