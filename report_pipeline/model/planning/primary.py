"""The primary contrast, as the config declares it."""

from dataclasses import replace

from report_pipeline.config.design import PrimaryConfig
from report_pipeline.errors import ModelError, private
from report_pipeline.model.design.matrix import Design
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.planning.contrasts import Contrasts
from report_pipeline.model.planning.support import extent, shared_values
from report_pipeline.model.planning.typed_values import typed_value
from report_pipeline.records.estimates import Comparison, Setting


def primary_comparison(
    sample: Sample, design: Design, exposure: str, planned: Contrasts, declared: PrimaryConfig
) -> Comparison:
    def setting(side: int) -> Setting:
        given = declared.at | {name: values[side] for name, values in declared.differs_by.items()}
        names = design.moderators(exposure)
        return tuple((name, typed_value(given[name], design.bases[name], sample.variables[name])) for name in names)

    at, baseline = setting(0), setting(1)
    if declared.compare:
        end, start = (
            typed_value(text, design.bases[exposure], sample.variables[exposure]) for text in declared.compare
        )
        if start == end:
            raise ModelError("compare names one value twice. Give two different values of the exposure.")
        comparison = Comparison(exposure, "level" if isinstance(end, str) else "span", start, end, at)
    elif len({(item.start, item.end) for item in planned.effects}) == 1:
        comparison = replace(planned.effects[0], at=at, support="shared")
    else:
        raise ModelError(f"'{exposure}' has several comparisons. Name one, as in `compare: [first, second]`.")
    if not declared.differs_by:
        return _with_support(sample, comparison)
    if at == baseline or not comparison.has_fixed_ends:
        raise ModelError("differs_by needs two different values, and two values of the exposure under compare.")
    _with_support(sample, replace(comparison, at=baseline))
    return replace(_with_support(sample, comparison), kind="change", baseline=baseline)


def _with_support(sample: Sample, comparison: Comparison) -> Comparison:
    """Refuse a value that lies outside the rows of a group that is compared."""
    name, at, ends = comparison.predictor, comparison.at, (comparison.start, comparison.end)
    groups = [(*at, (name, end)) for end in ends]
    for column, value in (*at, *((name, end) for end in ends if comparison.kind == "span")):
        if isinstance(value, str):
            continue
        extents = [extent(sample, column, group) for group in groups]
        if all(low <= value <= high for low, high in extents):
            continue
        values, support = shared_values(sample, column, extents)
        if support != "boundary" or not min(high for _, high in extents) <= value <= values[0]:
            usable = "" if support == "none" or sample.variables[column].date_origin else f", such as {values[0]:g}"
            raise ModelError(
                f"the value given for '{column}' lies outside the rows of a group that is compared. "
                f"Give a value that each group reaches{private(usable, '')}, or remove primary."
            )
        comparison = replace(comparison, support="boundary")
    return comparison
