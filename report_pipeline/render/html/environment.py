"""The Jinja environment: escaping on, undefined names fatal, the user's templates before ours."""

import base64
import io
from functools import lru_cache
from typing import Any

from jinja2 import ChoiceLoader, DictLoader, Environment, FileSystemLoader, StrictUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment

from report_pipeline.errors import OutputError
from report_pipeline.house_style import BUILT_IN_TEMPLATES, UPGRADE_STEP, HouseStyle
from report_pipeline.render.text import numbers

FILTERS = (numbers.counted, numbers.decimals, numbers.exact, numbers.p_value, numbers.percent, numbers.significant)
LOGO_PIXELS = (1200, 300)


def environment(style: HouseStyle) -> Environment:
    return _environment(tuple(style.overrides.items()))


def fill(template: str, style: HouseStyle, /, **values: Any) -> str:
    try:
        return environment(style).get_template(template).render(house=style.config, **values)
    except (TemplateError, TypeError) as error:
        if not style.overrides:
            raise
        raise OutputError(f"style.templates: {template} cannot be filled in ({error}). {UPGRADE_STEP}") from None


@lru_cache(maxsize=8)
def _environment(overrides: tuple[tuple[str, str], ...]) -> Environment:
    made = (SandboxedEnvironment if overrides else Environment)(
        loader=ChoiceLoader([DictLoader(dict(overrides)), FileSystemLoader(BUILT_IN_TEMPLATES)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.filters.update({function.__name__: function for function in FILTERS})
    return made


def data_uri(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def logo_uri(style: HouseStyle) -> str | None:
    return data_uri(logo_png(style.logo), "image/png") if style.logo else None


@lru_cache(maxsize=2)
def logo_png(raw: bytes) -> bytes:
    """Small, RGB and on white, which every format and PDF/A accept."""
    from PIL import Image, ImageOps

    try:
        logo = ImageOps.exif_transpose(Image.open(io.BytesIO(raw), formats=("PNG", "JPEG"))).convert("RGBA")
    except (OSError, Image.DecompressionBombError):
        raise OutputError("style.logo is not a PNG or JPEG picture that can be read. Export it again.") from None
    logo.thumbnail(LOGO_PIXELS)
    saved = io.BytesIO()
    Image.alpha_composite(Image.new("RGBA", logo.size, "white"), logo).convert("RGB").save(saved, "PNG")
    return saved.getvalue()
