"""Taylor linearisation for a stratified sample of PSUs, as R's svyglm. statsmodels has no survey designs."""

import numpy as np

from report_pipeline.model import Floats
from report_pipeline.model.design.weights import SurveyDesign
from report_pipeline.model.estimators.working_fit import WorkingFit


def linearised(working: WorkingFit, survey: SurveyDesign) -> Floats:
    """PSUs are taken as drawn with replacement. One with no row here still counts, with a total of zero."""
    totals = np.array([np.bincount(survey.psus, column * working.residuals) for column in working.q.T])
    strata = np.zeros(totals.shape[1], np.intp)
    strata[survey.psus] = survey.strata
    sizes = survey.psus_by_stratum
    sums = np.array([np.bincount(strata, row, len(sizes)) for row in totals])
    # A stratum's only PSU is measured against the overall mean, which is zero.
    scales = np.where(sizes > 1, sizes / np.maximum(sizes - 1, 1), 1.0)
    centring = np.where(sizes > 1, scales / np.maximum(sizes, 1), 0.0)
    return (totals * scales[strata]) @ totals.T - (sums * centring) @ sums.T
