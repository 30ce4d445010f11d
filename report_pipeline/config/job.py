"""The `output`, `schedule` and `deliver` sections."""

from typing import Literal

from report_pipeline.config.fields import ConfigPath, OneOrMany, Section

Format = Literal["html", "pdf", "json", "docx"]


class OutputConfig(Section):
    dir: ConfigPath | None = None
    formats: OneOrMany[Format] = ("html", "pdf", "json")


class ScheduleConfig(Section):
    cron: str
    timezone: str


class DeliverConfig(Section):
    smtp_url_env: str
