"""WordprocessingML elements, for what python-docx cannot say or says too slowly.

Word rejects children that are out of the schema's order, so callers list them in that order.
"""

from typing import Any

from docx.oxml import OxmlElement
from docx.oxml.ns import qn

Element = Any
TWIPS_PER_POINT = 20


def w(name: str, /, *children: Element | None, **attributes: object) -> Element:
    made = OxmlElement(f"w:{name}", {qn(f"w:{key}"): str(value) for key, value in attributes.items()})
    made.extend(child for child in children if child is not None)
    return made


def paragraph(style: str, *runs: Element, keep_with_next: bool = False) -> Element:
    return w("p", w("pPr", w("pStyle", val=style), w("keepNext") if keep_with_next else None), *runs)


def shading(colour: str | None) -> Element | None:
    return w("shd", val="clear", color="auto", fill=colour) if colour else None


def twips(points: float) -> int:
    return round(points * TWIPS_PER_POINT)
