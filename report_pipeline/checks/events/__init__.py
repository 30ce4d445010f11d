"""The checks of a logistic or Poisson model. Those that read only its working fit are a measurement's own."""

from dataclasses import replace

from report_pipeline.checks import collinearity, independence, linearity, missing_data
from report_pipeline.checks.events import calibration, influence, overdispersion, sample_size, separation
from report_pipeline.config.terms import COUNTED

SPECS = [
    *(each.SPEC for each in (separation, calibration, overdispersion, influence, sample_size)),
    replace(linearity.SPEC, kinds=COUNTED, plots=("observed_by_predictor",), tests=()),
    replace(independence.SPEC, kinds=COUNTED, plots=(), tests=()),
    *(replace(each.SPEC, kinds=COUNTED) for each in (collinearity, missing_data)),
]
