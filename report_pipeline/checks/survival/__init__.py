"""The checks of a Cox model. Those that do not read its residuals are the other families' own."""

from dataclasses import replace

from report_pipeline.checks import collinearity, missing_data
from report_pipeline.checks.events import sample_size, separation
from report_pipeline.checks.survival import follow_up, independence, influence, linearity, proportional_hazards
from report_pipeline.checks.survival.shared import KINDS

SPECS = [
    *(each.SPEC for each in (proportional_hazards, linearity, independence, influence, follow_up)),
    *(replace(each.SPEC, kinds=KINDS) for each in (sample_size, separation, collinearity, missing_data)),
]
