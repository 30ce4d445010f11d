"""Links to other files of the output folder, which a copy that travels alone must not have."""

import re
from urllib.parse import quote

from markupsafe import Markup

# Users' text cannot forge this, since its quotes are escaped.
FILE_LINK = re.compile(r'<a class="file" href="[^"]*">(.*?)</a>', re.DOTALL)
ONLY_LINKS = re.compile(r"<!--files-->.*?<!--/files-->", re.DOTALL)


def file_link(path: str, text: Markup) -> Markup:
    return Markup('<a class="file" href="{}">{}</a>').format(quote(path), text)


def without_file_links(html: str) -> str:
    return FILE_LINK.sub(r"\1", ONLY_LINKS.sub("", html))


def moved_to_history(html: bytes) -> bytes:
    """With its links out of the report's folder made to work from history/TIMESTAMP."""
    return re.sub(rb'(<a class="file" href="\.\./)(?!\.\./)', rb"\1../../", html)
