"""The main model alone, for scoring new subjects after the report has been made."""

from report_pipeline.config.model import ModelConfig
from report_pipeline.model.design.selection import select_rows
from report_pipeline.model.estimated import EstimatedModel
from report_pipeline.model.imputation.pooled import fit_analysis
from report_pipeline.model.planning.plan import make_plan
from report_pipeline.records.dataset import Dataset


def main_fit(dataset: Dataset, model: ModelConfig) -> EstimatedModel:
    sample = select_rows(dataset, model, model.columns).sample
    return fit_analysis(sample, make_plan(sample, model))
