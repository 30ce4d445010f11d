import pytest

from report_pipeline.config.load import validated
from report_pipeline.config.schema import Config
from report_pipeline.data.inspect.describe import describe_input
from report_pipeline.data.load import load_datasets
from report_pipeline.data.sources import find_inputs
from report_pipeline.errors import PipelineError


class Study:
    """Saves files, and loads main.csv for the model y ~ x unless told otherwise."""

    def __init__(self, folder):
        self.folder = folder

    def save(self, **files):
        for stem, text in files.items():
            (self.folder / f"{stem}.csv").write_text(text, encoding="utf-8")
        return self

    def config(self, data=None, model=None, **sections):
        given = {
            "data": {"path": "main.csv", **(data or {})},
            "model": {"outcome": "y", "predictors": ["x"], **(model or {})},
            **sections,
        }
        return validated(Config, given, "config", self.folder)

    def parts(self, **sections):
        config = self.config(**sections)
        return load_datasets(find_inputs(config.data)[0], config)

    def dataset(self, **sections):
        (part,) = self.parts(**sections)
        return part.dataset

    def values(self, column="x", **sections):
        return [None if value != value else value for value in self.dataset(**sections).frame[column]]

    def refusal(self, **sections):
        with pytest.raises(PipelineError) as caught:
            self.parts(**sections)
        return caught.value.full

    def description(self, **sections):
        config = self.config(**sections)
        return describe_input(find_inputs(config.data)[0], config)


@pytest.fixture
def study(tmp_path):
    return Study(tmp_path)
