"""Which sites' coefficients are the same quantity. Having the same name is not enough."""

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import replace

from report_pipeline.model.design.basis import Numeric
from report_pipeline.model.pooling.site_fit import SiteFit
from report_pipeline.records.all_sites import Gap
from report_pipeline.records.dataset import Variable
from report_pipeline.records.estimates import Estimate, TermPart

Parts = tuple[TermPart, ...]


def like_coefficients(
    sites: Mapping[str, SiteFit], variables: Mapping[str, Variable]
) -> dict[Parts, dict[str, Estimate | Gap]]:
    """For each term, the estimate of every site at which it has its most usual meaning, and why the rest have none."""
    spellings = {(name, level.casefold()): level for name, one in variables.items() for level in one.levels}
    by_term: dict[Parts, dict[str, tuple[Hashable, Estimate]]] = {}
    for label, site in sites.items():
        for found in site.coefficients:
            term = tuple(
                replace(part, level=spellings[part.column, part.level.casefold()]) if part.level else part
                for part in found.parts
            )
            by_term.setdefault(term, {})[label] = _meaning(site, found.parts), found
    like = {}
    for term, given in by_term.items():
        usual = Counter(meaning for meaning, _ in given.values()).most_common(1)[0][0]
        answers: dict[str, Estimate | Gap] = dict.fromkeys(sites, "no_rows")
        for label, (meaning, estimate) in given.items():
            answers[label] = estimate if meaning == usual else "other_meaning"
        like[term] = answers
    return like


def _meaning(site: SiteFit, parts: Parts) -> Hashable:
    """What a coefficient is measured from: the reference levels, knots and date origins that it depends on.

    Those are its own columns', and those of each column that it holds at zero, as an intercept does every one.
    """
    design, own = site.design, {part.column for part in parts}
    containing = [term.columns for term in design.terms if own <= term.columns or not design.intercept]
    held = {name for columns in containing for name in columns} - own
    anchors = []
    for name in sorted(own | held):
        basis, variable = design.bases[name], site.variables[name]
        if not isinstance(basis, Numeric):
            anchors.append(repr(str(variable.reference).casefold()))
        elif name in held or basis.curved:
            anchors.append(repr((basis.knots, variable.date_origin)))
    return tuple(anchors)
