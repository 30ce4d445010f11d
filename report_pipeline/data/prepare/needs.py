"""Which columns a study needs, and what for."""

from collections.abc import Iterable, Mapping

from report_pipeline.config.data import DataConfig
from report_pipeline.config.derive import Derivation, ValueOf, sources_of
from report_pipeline.config.expression import QUOTING, parse, place_in
from report_pipeline.config.schema import Study
from report_pipeline.data.parse.interpret import Use
from report_pipeline.errors import nearest


def used_columns(study: Study, options: DataConfig) -> tuple[str, ...]:
    """Those that the analyses name, be they read or derived."""
    roles = (name for model in study.models for name in (*model.grouping_columns, *model.quantity_columns))
    conditions = (*options.where, *(condition for entry in study.sensitivity.values() for condition in entry.where))
    names = (*study.analysed_columns, *roles, options.split_by, *(entry.column for entry in conditions))
    return tuple(dict.fromkeys(filter(None, names)))


def measured_columns(study: Study) -> set[str]:
    """Those whose values are analysed or computed with, as against those that only pick or group rows."""
    labels = {name for entry in study.derive.values() if isinstance(entry, ValueOf) for name in sources_of(entry)[1:]}
    return {*uses_of(study), *(name for name in with_sources(study.derive, study.derive) if name not in labels)}


def uses_of(study: Study) -> dict[str, Use]:
    quantities = (name for model in study.models for name in model.quantity_columns)
    uses: dict[str, Use] = dict.fromkeys(study.analysed_columns, "predictor")
    uses.update(dict.fromkeys((*quantities, *([study.period.column] if study.period else ())), "quantity"))
    return uses


def with_sources(names: Iterable[str], derivations: Mapping[str, Derivation]) -> tuple[str, ...]:
    """The names, and every column that they are derived from, directly or not."""
    found = dict.fromkeys(names)
    for name in reversed(list(derivations)):
        if name in found:
            found |= dict.fromkeys(sources_of(derivations[name]))
    return tuple(found)


def notes_on(names: Iterable[str], derivations: Mapping[str, Derivation]) -> dict[str, str]:
    """What to add to the message, should a file lack one of these columns."""
    notes: dict[str, str] = {}
    for derived, derivation in reversed(list(derivations.items())):
        notes |= dict.fromkeys(sources_of(derivation), f"derive.{derived} names it.")
        if isinstance(derivation, str):
            for step in reversed(parse(derivation)):
                if step.kind == "column":
                    place = place_in(derivation, step.start)
                    notes[step.text] = f"derive.{derived} names it {place}. Text goes in quotes. {QUOTING}"
    for name in names:
        if near := nearest(name, derivations):
            notes[name] = f"{notes.get(name, '')} There is a derived column '{near}'.".strip()
    return notes
