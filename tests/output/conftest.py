import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pandas as pd
import pytest
from filelock import FileLock
from PIL import Image

from report_pipeline import analyse
from report_pipeline.errors import OutputError
from report_pipeline.render.pdf import load_weasyprint

ROOT = Path(__file__).parents[2]
TOOLS = ROOT / ".tools"
PREDICTORS = ["age", "sex", "bmi", "sodium", "smoking"]


def absent(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed; see docs/install.md")


def program(*names):
    path = os.pathsep.join([str(TOOLS / "verapdf" / "bin"), os.environ["PATH"]])
    return next(filter(None, (shutil.which(name, path=path) for name in names)), None) or absent(names[0])


def can_write_pdf():
    try:
        return bool(load_weasyprint())
    except OutputError:
        return False


@pytest.fixture(scope="session")
def pango():
    return can_write_pdf() or absent("Pango")


@pytest.fixture(scope="session")
def verapdf():
    return program("verapdf")


@pytest.fixture(scope="session")
def libreoffice():
    return program("soffice", "libreoffice")


@pytest.fixture(scope="session")
def chromium():
    return program("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="session")
def axe_source():
    script = TOOLS / "node_modules" / "axe-core" / "axe.min.js"
    return script.read_text(encoding="utf-8") if script.exists() else absent("axe-core")


@pytest.fixture(scope="session")
def run_demo():
    def run(name, out, formats, **environment):
        command = ["-m", "report_pipeline", "run", ROOT / "config" / f"{name}.yaml", "--out", out, "--formats", formats]
        return subprocess.run(
            [sys.executable, *command], env=os.environ | environment, capture_output=True, text=True, check=False
        )

    return run


@pytest.fixture(scope="session")
def clinic_csv():
    return ROOT / "config" / "data" / "synthetic_clinic.csv"


@pytest.fixture(scope="session")
def clinic(clinic_csv):
    def analysed(predictors=PREDICTORS, **settings):
        return analyse(pd.read_csv(clinic_csv), outcome="sbp", predictors=predictors, **settings)

    return analysed


@pytest.fixture(scope="session")
def reports(tmp_path_factory, run_demo, clinic):
    """The demos, and a report in a house style with 80-character labels. Made once, for all workers."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "finished-reports"
    formats = ["html", "docx", "json", *["pdf"] * can_write_pdf()]
    with FileLock(f"{folder}.lock"):
        if not (folder / "complete").exists():
            for name in ("textbook", "clinic", "sites"):
                done = run_demo(name, folder / name, ",".join(formats))
                assert done.returncode == 0, done.stderr
            styled = clinic(**house_settings(folder))
            for kind in formats:
                styled.save(folder / "house" / "styled" / f"report.{kind}")
            (folder / "complete").touch()
    return folder


def house_settings(folder):
    Image.new("RGBA", (900, 200), (122, 31, 92, 160)).save(folder / "logo.png")
    labels = {
        "sbp": "Systolic blood pressure, seated, as the mean of the second and third of 3 readings",
        "age": "Ηλικία κατά την πρώτη επίσκεψη στο εξωτερικό ιατρείο, όπως τη δήλωσε ο ασθενής",
        "sex": "Пол, указанный в медицинской карте при первом посещении амбулаторного отделения",
        "bmi": "body_mass_index_from_the_height_and_weight_measured_at_the_first_outpatient_visit",
        "sodium": "Sodium <b>intake</b> & $cost$ estimée à partir d'un recueil d'urines de 24 heures",
    }
    return {
        "variables": {name: {"label": label[:80].ljust(80, "x")} for name, label in labels.items()},
        "predict": [{"age": 99}],
        "style": {
            "logo": folder / "logo.png",
            "organisation": "Hôpital <Saint> Éloi",
            "author": "A. Analyst",
            "accent": "#f2c200",
            "paper": "Letter",
        },
    }


@pytest.fixture(params=["textbook/age_sbp", "clinic/synthetic_clinic", "house/styled"])
def report(request, reports):
    """The folder of one report."""
    return reports / request.param


@pytest.fixture
def overriding(tmp_path):
    """A style whose methods section, and any other template, is replaced."""

    def style(methods, **others):
        for name, text in {"sections/methods.html.j2": methods, **others}.items():
            path = tmp_path / "templates" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        return {"templates": str(tmp_path / "templates"), "sections": ["methods"]}

    return style


@pytest.fixture
def server():
    """A web server on loopback that records what it is asked for."""
    asked = []

    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with ThreadingHTTPServer(("127.0.0.1", 0), Recorder) as running:
        threading.Thread(target=running.serve_forever, args=(0.02,), daemon=True).start()
        running.asked, running.url = asked, f"http://127.0.0.1:{running.server_port}"
        yield running
        running.shutdown()
