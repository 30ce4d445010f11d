"""The PDF, tagged and archival (PDF/A-2a), from WeasyPrint. It reads no file and opens no connection."""

import os
import re
import sys
from collections.abc import Mapping
from functools import cache, lru_cache
from threading import RLock
from typing import Any

from report_pipeline.errors import OutputError
from report_pipeline.render import fonts

FONT_FILES = {"font:regular": fonts.REGULAR, "font:bold": fonts.BOLD, "font:fallback": fonts.FALLBACK}
FONT_FACES = """
@font-face { font-family: "Report Sans"; src: url(font:regular); }
@font-face { font-family: "Report Sans"; font-weight: 600; src: url(font:bold); }
@font-face { font-family: "Report Fallback"; src: url(font:fallback); }
"""
# PDF/A forbids interpolated pictures, which are WeasyPrint's default.
UNSMOOTHED = "html { image-rendering: crisp-edges; }"
# Where a run of text fits its line but for a final space, WeasyPrint breaks the line after the first word.
SPACE_BEFORE_TAG = re.compile(r" (<strong>|<a [^>]*>)")
HOMEBREW_LIBRARIES = "/opt/homebrew/lib:/usr/local/lib:/usr/lib"
MISSING_LIBRARIES = (
    "a PDF needs the Pango libraries, which are not installed. On Debian or Ubuntu: `sudo apt-get install "
    "libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0`. On macOS: `brew install pango`. On Windows or without "
    "root, in a conda environment: `conda install -c conda-forge pango`. Or leave the PDF out with "
    "`--formats html,json`."
)
# Pango crashes when two threads share its fonts.
_one_at_a_time = RLock()


def write_pdf(page: str, stylesheet: str, pictures: Mapping[str, bytes]) -> bytes:
    with _one_at_a_time:
        document = load_weasyprint().HTML(string=SPACE_BEFORE_TAG.sub(r"\1 ", page), url_fetcher=_fetcher(pictures))
        pdf = document.write_pdf(stylesheets=[parsed(stylesheet)], font_config=_fonts(), pdf_variant="pdf/a-2a")
    return bytes(pdf)


@cache
def load_weasyprint() -> Any:
    if sys.platform == "darwin":
        os.environ.setdefault("DYLD_FALLBACK_LIBRARY_PATH", HOMEBREW_LIBRARIES)
    try:
        import weasyprint
    except OSError:
        raise OutputError(MISSING_LIBRARIES) from None
    return weasyprint


@lru_cache(maxsize=4)
def parsed(stylesheet: str) -> Any:
    css = FONT_FACES + UNSMOOTHED + stylesheet
    with _one_at_a_time:
        return load_weasyprint().CSS(string=css, font_config=_fonts(), url_fetcher=_fetcher({}))


@cache
def _fonts() -> Any:
    """One for the life of the process, which keeps memory flat."""
    from weasyprint.text.fonts import FontConfiguration

    return FontConfiguration()


def _fetcher(pictures: Mapping[str, bytes]) -> Any:
    from weasyprint.urls import URLFetcher, URLFetcherResponse

    class OwnContentOnly(URLFetcher):
        def fetch(self, url: str, headers: Any = None) -> Any:
            if url in pictures:
                # Left to guess an SVG's type, WeasyPrint first loads every plugin of Pillow's.
                named = {"Content-Type": "image/svg+xml"} if pictures[url].startswith(b"<") else None
                return URLFetcherResponse(url, pictures[url], named)
            if url in FONT_FILES:
                return URLFetcherResponse(url, FONT_FILES[url].read_bytes())
            return super().fetch(url, headers)

    return OwnContentOnly(allowed_protocols={"data"})
