"""How each kind of outcome is fitted. A family is a file here, named in `FAMILIES`."""

from report_pipeline.config.model import ModelConfig
from report_pipeline.model.families.cox import COX
from report_pipeline.model.families.family import Family
from report_pipeline.model.families.generalised import LOGISTIC, POISSON
from report_pipeline.model.families.linear import LINEAR

FAMILIES = {family.kind: family for family in (LINEAR, LOGISTIC, POISSON, COX)}


def family_of(model: ModelConfig) -> Family:
    return FAMILIES[model.outcome.kind]
