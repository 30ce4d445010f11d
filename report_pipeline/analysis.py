"""The Python API for a table that is already in memory."""

from __future__ import annotations

import html
import warnings
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from report_pipeline.atomic import write_atomically
from report_pipeline.config.data import TableConfig
from report_pipeline.config.job import FILE_BY_FORMAT
from report_pipeline.config.load import validated
from report_pipeline.config.schema import Study
from report_pipeline.errors import OutputError
from report_pipeline.house_style import HouseStyle, load_style
from report_pipeline.pipeline import analyse_dataset, render_report
from report_pipeline.records.results import Results
from report_pipeline.render.html.file_links import without_file_links
from report_pipeline.render.results_json import results_dict

if TYPE_CHECKING:
    import pandas as pd

    from report_pipeline.model.estimated import EstimatedModel
    from report_pipeline.records.dataset import Dataset


@dataclass(frozen=True, repr=False, eq=False)
class Analysis:
    """One fitted and checked model. In a notebook it displays as the report."""

    _results: Results
    _style: HouseStyle
    _dataset: Dataset
    _study: Study
    _missing: tuple[str, ...]
    """The markers of `data.missing`, which hold for new subjects too."""

    def to_dict(self) -> dict[str, Any]:
        """The content of results.json."""
        return results_dict(self._results)

    def predict(self, frame: pd.DataFrame) -> pd.DataFrame:
        """A prediction for each row, under the frame's own index, with the columns of scored.csv.

        A row that cannot be scored has no figures, and its reason under `problem`.
        """
        import pandas as pd

        from report_pipeline.data.prepare.new_subjects import read_subjects
        from report_pipeline.model.prediction.predictions import scores

        found = scores(self._fit, read_subjects(frame, self._study, self._dataset, missing=self._missing))
        problems = pd.array(found.problems, dtype="string")
        extrapolation = pd.arrays.BooleanArray(found.extrapolation, mask=~problems.isna())
        return pd.DataFrame(
            {**found.figures, "extrapolation": extrapolation, "problem": problems, **found.standing}, index=frame.index
        )

    @cached_property
    def _fit(self) -> EstimatedModel:
        from report_pipeline.analyses.one_model import main_fit

        return main_fit(self._dataset, self._study.settled(self._dataset.outcomes).model)

    def save(self, path: str | Path) -> Path:
        """Write the report in the format that the suffix names: .html, .pdf, .docx or .json."""
        target = Path(path)
        kind = target.suffix.lower().removeprefix(".")
        if kind not in FILE_BY_FORMAT:
            raise OutputError(f"cannot tell the format of '{target}'. End the name in .html, .pdf, .docx or .json.")
        content = self._render(kind)
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(target, content)
        except OSError as error:
            raise OutputError(
                f"cannot write {target} ({error.strerror}). Check the folder and its free space."
            ) from None
        return target

    def _render(self, kind: str) -> bytes:
        rendered = render_report(self._results, self._style, [kind])
        for notice in rendered.notices:
            warnings.warn(notice, stacklevel=3)
        content = rendered.files[FILE_BY_FORMAT[kind]]
        return without_file_links(content.decode()).encode() if kind == "html" else content

    def _repr_html_(self) -> str:
        # A frame keeps the report's styles out of the notebook, and the base keeps its links inside the frame.
        page = html.escape(self._render("html").decode().replace("<head>", '<head><base href="about:srcdoc">', 1))
        return f'<iframe title="Report" sandbox srcdoc="{page}" style="width:100%;height:900px;border:0"></iframe>'

    def __repr__(self) -> str:
        results = self._results
        return f"<Analysis of {results.outcome.name}: {results.rows.used:,} rows, {results.verdict}>"


def analyse(frame: pd.DataFrame, **settings: Any) -> Analysis:
    """Fit and check a model; nothing is written.

    The keywords are the keys of the config's `model`, and the other sections that shape an analysis, such as
    `data`, `derive`, `variables`, `secondary_outcomes` and `predict`.
    """
    from report_pipeline.data.load import dataset_from_frame

    data = settings.pop("data", None)
    beside_model = {key: settings.pop(key) for key in Study.model_fields.keys() - {"model"} if key in settings}
    study = validated(Study, {"model": settings, **beside_model}, origin="analyse")
    dataset = dataset_from_frame(frame, study, data)
    markers = validated(TableConfig, {"missing": (data or {}).get("missing", ())}, "analyse: data").missing
    return Analysis(analyse_dataset(dataset, study), load_style(study.style), dataset, study, markers)
