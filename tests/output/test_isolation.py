"""Rendering reads no stray file, opens no connection, and needs Pango only for the PDF."""

import json
import subprocess
import sys

import docx
import pytest
from PIL import Image
from pypdf import PdfReader

from report_pipeline import PipelineError

# In a process of its own, since an audit hook cannot be removed.
WATCHED = """
import json, sys
import pandas as pd
from report_pipeline import analyse

data, style, out = sys.argv[1:]
analysis = analyse(pd.read_csv(data), outcome="sbp", predictors=["age"], style=json.loads(style))
events = []
watched = ("open", "socket.connect", "socket.getaddrinfo")
sys.addaudithook(lambda event, details: event in watched and events.append((event, str(details[0]))))
for kind in ("html", "pdf", "docx"):
    analysis.save(f"{out}/report.{kind}")
print(json.dumps(events))
"""
# As sitecustomize, it reaches worker processes too.
WITHOUT_PANGO = """
import cffi

def dlopen(self, name, flags=0, real=cffi.FFI.dlopen):
    if "pango" in str(name):
        raise OSError(f"cannot load library {name!r}")
    return real(self, name, flags)

cffi.FFI.dlopen = dlopen
"""


@pytest.mark.usefixtures("pango")
def test_what_a_template_points_at_is_neither_read_nor_fetched(overriding, server, clinic_csv, tmp_path):
    private = tmp_path / "private"
    private.mkdir()
    Image.new("RGB", (9, 9)).save(private / "a.png")
    (private / "a.css").write_text("h1::after { content: 'CONFIDENTIAL' }")
    places = (private.as_uri(), str(private), server.url)
    html = "".join(
        f'<link rel="stylesheet" href="{place}/a.css"><link rel="attachment" href="{place}/a.css">'
        f'<p><img src="{place}/a.png" alt="Not fetched"></p><object data="{place}/a.png"></object>'
        f'<svg width="9" height="9"><image href="{place}/a.png" width="9" height="9"/></svg>'
        for place in places
    )
    css = "".join(f'@import "{place}/a.css";' for place in places) + "".join(
        f'@font-face {{ font-family: Own{n}; src: url("{place}/a.ttf") }}'
        f'p:nth-of-type({n}) {{ background: url("{place}/a.png") }}'
        for n, place in enumerate(places, 1)
    )
    style = json.dumps(overriding(html, **{"print.css": css}))
    done = subprocess.run(
        [sys.executable, "-c", WATCHED, clinic_csv, style, tmp_path], capture_output=True, check=False
    )
    assert done.returncode == 0, done.stderr.decode()

    events = json.loads(done.stdout)
    assert any(target.startswith(str(tmp_path)) for _, target in events)
    assert [target for event, target in events if event != "open" or str(private) in target] == []
    assert server.asked == []
    pdf, word = PdfReader(tmp_path / "report.pdf"), docx.Document(tmp_path / "report.docx")
    assert "CONFIDENTIAL" not in pdf.pages[0].extract_text()
    assert (len(pdf.attachments), len(pdf.pages[0].images), len(word.inline_shapes)) == (0, 0, 0)
    assert [paragraph.text for paragraph in word.paragraphs].count("Not fetched") == len(places)


def test_a_template_cannot_include_a_file_from_elsewhere(clinic, overriding, tmp_path):
    (tmp_path / "notes.txt").write_text("CONFIDENTIAL")
    for name in (tmp_path / "notes.txt", "../notes.txt"):
        with pytest.raises(PipelineError, match=r"style\.templates"):
            clinic(["age"], style=overriding(f'{{% include "{name}" %}}')).save(tmp_path / "report.html")
    assert not (tmp_path / "report.html").exists()


def test_without_pango_the_rest_works_and_a_pdf_says_what_to_install(run_demo, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(WITHOUT_PANGO)
    rest = run_demo("textbook", tmp_path / "rest", "html,docx,json", PYTHONPATH=str(tmp_path))
    assert rest.returncode == 0, rest.stderr
    assert "What was found" in (tmp_path / "rest" / "age_sbp" / "report.html").read_text(encoding="utf-8")

    refused = run_demo("textbook", tmp_path / "pdf", "html,pdf", PYTHONPATH=str(tmp_path))
    said = " ".join(refused.stderr.split())
    assert (refused.returncode, refused.stdout) == (1, "")
    assert all(remedy in said for remedy in ("libpango-1.0-0", "brew install pango", "--formats html"))
    assert "Traceback" not in said
    assert not list(tmp_path.glob("pdf/*/report.*"))
