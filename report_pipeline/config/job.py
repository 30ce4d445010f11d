"""The `output`, `schedule` and `deliver` sections."""

import re
from datetime import datetime
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from cronsim import CronSim, CronSimError
from pydantic import AfterValidator, Field, PositiveInt, field_validator, model_validator

from report_pipeline.config.fields import ConfigPath, OneOrMany, Section, names_a_variable
from report_pipeline.errors import suggestion

Format = Literal["html", "pdf", "json", "docx"]
FILE_BY_FORMAT = {"html": "report.html", "pdf": "report.pdf", "docx": "report.docx", "json": "results.json"}
THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
A_WEEK_IN_SECONDS = 7 * 24 * 3600


class OutputConfig(Section):
    dir: ConfigPath | None = None
    """Where reports go; by default `outputs` beside the config."""
    formats: OneOrMany[Format] = Field(("html", "pdf", "json"), min_length=1)
    jobs: PositiveInt | None = None
    """How many worker processes to use; by default one for each core."""
    timeout_seconds: float = Field(1800, gt=0, le=A_WEEK_IN_SECONDS)
    """How long reading, analysing or rendering one data set may take before that report fails."""
    dask: str | None = None
    """The address of a Dask scheduler whose workers do the work."""


class ScheduleConfig(Section):
    cron: str
    """Minute, hour, day of month, month and day of week."""
    timezone: str
    """An IANA name, such as Europe/London."""

    @field_validator("cron")
    @classmethod
    def _five_fields(cls, cron: str) -> str:
        fields = cron.split()
        try:
            if len(fields) != 5:
                raise CronSimError("it needs five fields")
            next(CronSim(cron, datetime.now()))
        except (CronSimError, StopIteration) as error:
            raise ValueError(
                f"'{cron}' is not a cron expression ({str(error).lower() or 'it never falls due'}). Give minute, "
                'hour, day, month and weekday in quotes, as in "0 6 * * 1" for Mondays at 06:00.'
            ) from None
        return " ".join(fields)

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            hint = suggestion(name, ["Europe/London", "America/New_York", "UTC", *sorted(available_timezones())], 3)
            raise ValueError(f"'{name}' is not a time zone. {hint}") from None
        return name


def _one_address(address: str) -> str:
    atom = r"[\w!#$%&'*+/=^`{|}~-]+"
    if not re.fullmatch(rf"{atom}(\.{atom})*@[\w-]+(\.[\w-]+)*", address, re.ASCII):
        raise ValueError(f"{address!r} is not a mail address. Write name@example.org, and several as a [list].")
    return address


Address = Annotated[str, AfterValidator(_one_address)]


VariableName = Annotated[str, names_a_variable("SMTP_URL", "secret")]


class OAuthConfig(Section):
    token_url: str
    client_id: str
    client_secret_env: VariableName = "SMTP_CLIENT_SECRET"
    """The environment variable that holds the client's secret."""
    scope: str | None = None
    refresh_token_env: VariableName | None = None
    """The environment variable that holds a refresh token; without one, the client signs in as itself."""

    @field_validator("token_url")
    @classmethod
    def _encrypted(cls, given: str) -> str:
        url = urlsplit(given)
        if not url.hostname or not (url.scheme == "https" or (url.scheme == "http" and url.hostname in THIS_MACHINE)):
            raise ValueError("give an https:// address, since the secret is sent to it.")
        return given


class DeliverConfig(Section):
    smtp_url_env: VariableName = "SMTP_URL"
    """The environment variable that holds smtp://user:password@host:587 or smtps://user:password@host:465."""
    oauth: OAuthConfig | None = None
    """Sign in by OAuth 2 in place of a password."""
    sender: Address = Field(alias="from")
    to: OneOrMany[Address] = ()
    """Who gets every report."""
    to_by_group: dict[str, OneOrMany[Address]] = Field(default_factory=dict)
    """Who gets one group's report, by split_by value, or else by the file's stem. `check` shows each report's key."""
    owner: OneOrMany[Address] = ()
    """Who hears of failures; by default `from`."""

    @model_validator(mode="after")
    def _somebody(self) -> Self:
        if not (self.to or self.to_by_group or self.owner):
            raise ValueError("nobody would get anything. Add to, to_by_group or owner.")
        return self

    @property
    def owners(self) -> tuple[str, ...]:
        return self.owner or (self.sender,)
