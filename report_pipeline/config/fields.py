"""Building blocks that the config's sections share."""

from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    GetJsonSchemaHandler,
    ValidationInfo,
    model_validator,
)

from report_pipeline.errors import suggestion

T = TypeVar("T")


class Section(BaseModel):
    """A frozen mapping that rejects unknown keys with a suggestion."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        defer_build=True,
        serialize_by_alias=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in given:
            if key not in known:
                raise ValueError(f"unknown key '{key}'. {suggestion(str(key), known, len(known))}")
        # A key left empty means the same as a key left out.
        return {key: value for key, value in given.items() if value is not None}


def _as_list(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [given]


def _beside_config(path: Path, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path.cwd())
    return folder / path.expanduser()


def names_a_variable(example: str, holds: str) -> AfterValidator:
    """Refuses a secret that is typed where the name of its environment variable belongs."""

    def check(name: str) -> str:
        if not name.isidentifier():
            raise ValueError(
                f"give the name of an environment variable, such as {example}, and keep the {holds} in it."
            )
        return name

    return AfterValidator(check)


class _OrOneItem:
    """Tells the JSON Schema that a list of one may be written without brackets."""

    def __get_pydantic_json_schema__(self, core: Any, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        many = handler(core)
        return {"anyOf": [many["items"], many]}


OneOrMany = Annotated[tuple[T, ...], BeforeValidator(_as_list), _OrOneItem()]
ConfigPath = Annotated[Path, AfterValidator(_beside_config)]
