"""The `data` and `variables` sections."""

from typing import Literal

from pydantic import PositiveFloat

from report_pipeline.config.fields import ConfigPath, OneOrMany, Section


class DataConfig(Section):
    path: OneOrMany[ConfigPath] = ()
    split_by: str | None = None


class VariableConfig(Section):
    label: str | None = None
    unit: str | None = None
    per: PositiveFloat | None = None
    meaningful_difference: PositiveFloat | None = None
    type: Literal["numeric", "categorical"] | None = None
    reference: str | None = None
