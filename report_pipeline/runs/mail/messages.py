"""The messages: one for a report, and one for a job's owner."""

import mimetypes
from collections.abc import Mapping, Sequence
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid
from pathlib import Path
from typing import Any

from report_pipeline.house_style import HouseStyle
from report_pipeline.records.listing import Report
from report_pipeline.render.html.file_links import without_file_links
from report_pipeline.render.index import fill_listing
from report_pipeline.runs.mail.news import news
from report_pipeline.runs.plain_text import one_line

ATTACHED = ("report.pdf", "report.docx")
mimetypes.add_type("application/vnd.openxmlformats-officedocument.wordprocessingml.document", ".docx")


def attached(report: Report) -> list[str]:
    """The files to mail. They are documents alone, and never a table of rows such as scored.csv."""
    return [name for name in ATTACHED if name in report.files] or list(report.documents)[:1]


def report_message(
    style: HouseStyle, sender: str, to: Sequence[str], report: Report, files: Mapping[str, bytes], outdated: bool
) -> EmailMessage:
    message = _message(style, sender, to, "mail/report.txt.j2", report=report, outdated=outdated, news=news)
    for name, content in files.items():
        kind, _, subtype = (mimetypes.guess_type(name)[0] or "application/octet-stream").partition("/")
        alone = without_file_links(content.decode()).encode() if subtype == "html" else content
        message.add_attachment(alone, maintype=kind, subtype=subtype, filename=report.name + Path(name).suffix)
    return message


def owner_message(style: HouseStyle, sender: str, to: Sequence[str], **values: Any) -> EmailMessage:
    return _message(style, sender, to, "mail/owner.txt.j2", **values)


def _message(style: HouseStyle, sender: str, to: Sequence[str], template: str, **values: Any) -> EmailMessage:
    subject, _, body = fill_listing(template, style, **values).partition("\n\n")
    message = EmailMessage(SMTP.clone(cte_type="7bit"))
    message["From"] = sender
    message["To"] = ", ".join(to)
    # The email package would decode "=?…?=" in a site's name, line breaks and all.
    message["Subject"] = " ".join(one_line(subject).replace("=?", "= ?").split())
    message["Date"] = formatdate(localtime=True)
    message["Message-ID"] = make_msgid(domain=sender.partition("@")[2])
    message["Auto-Submitted"] = "auto-generated"
    message.set_content(body.strip().encode(errors="replace").decode())
    return message
