import pytest

from report_pipeline.config.load import validated
from report_pipeline.config.schema import Config
from report_pipeline.data.load import load_datasets
from report_pipeline.data.sources import find_inputs
from report_pipeline.errors import DataError


class Reader:
    """Loads a file, or text that it first saves, for the model y ~ x unless told otherwise."""

    def __init__(self, folder):
        self.folder = folder

    def config(self, content, predictors=("x",), variables=None, model=None, **data):
        if isinstance(content, str | bytes):
            path = self.folder / "visits.csv"
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            content = path
        given = {
            "data": {"path": content and str(content), **data},
            "variables": variables,
            "model": {"outcome": "y", "predictors": list(predictors), **(model or {})},
        }
        return validated(Config, given, "config", self.folder)

    def parts(self, *arguments, **options):
        config = self.config(*arguments, **options)
        return load_datasets(find_inputs(config.data)[0], config)

    def dataset(self, *arguments, **options):
        (part,) = self.parts(*arguments, **options)
        return part.dataset

    def values(self, content, column="x", **options):
        return [None if value != value else value for value in self.dataset(content, **options).frame[column]]

    def refusal(self, *arguments, **options):
        with pytest.raises(DataError) as caught:
            self.parts(*arguments, **options)
        return caught.value.full

    @staticmethod
    def column(cells, separator=","):
        """A file whose x holds these cells, beside a y of whole numbers."""
        rows = [f'{11 + 3 * place % 7}{separator}"{cell}"' for place, cell in enumerate(cells)]
        return "\n".join([f"y{separator}x", *rows]) + "\n"


@pytest.fixture
def read(tmp_path):
    return Reader(tmp_path)
