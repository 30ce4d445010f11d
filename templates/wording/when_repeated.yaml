# The sentences that differ for a mixed model, under `model.time`.
when_repeated:
  methods.squares.ordinary: "linear mixed-model"
  context.explained: ""
  context.explained_by_chance: ""
  primary.observed: "Among those who were measured, the {means} were {groups}."
  primary.observed/change: "Among those who were measured, the mean changes were {groups}."
  table.secondary.observed: "Means are of those who were measured; differences are from the model, which allows for missed visits."
  table.coefficients.caption: "Coefficients of the mixed model of {outcome:unit}, n\_=\_{n}"
  table.coefficients.robust: "The report’s words follow the robust figures; the classical ones take the fitted covariance to be right."
  table.anova.caption: "Analysis of variance, of the whitened rows"
  table.fit.names: >-
    R² is Buse’s, of the whitened rows. The standard error of estimate is that of an average row. RMSE is the root mean
    squared error, MAE the mean absolute error, and CV cross-validated.
  table.compared.reading: >-
    Each model estimates its own covariance, so their R² cannot be compared, nor can REML likelihoods. Where one model
    contains the other, a small p says that the larger fits better; the reported p uses {method} standard errors.
  methods.checks: >-
    We examined linearity, equal variance, independence, normality and influential rows in the residuals whitened by the
    fitted covariance; and collinearity, sample size and missing data. We removed no row on the strength of these checks.
  methods.software: >-
    The analysis used report-pipeline {own} to estimate the covariance, and statsmodels {statsmodels} to fit the
    whitened rows.
  methods.complete_cases: >-
    Of the {read} rows read, we analysed {sample}, leaving out {incomplete} that lacked the outcome or a predictor.
  section.checks_lead: >-
    A residual is the gap between a row’s outcome and the model’s value for it. Here they are whitened: each is the part
    that the subject’s earlier rows did not predict. Each test has its usual reading at α = {alpha:exact}. A verdict asks
    whether a departure changes the conclusions, so the two can differ.
  pooled.methods.sites: >-
    At each site, {outcome} was regressed on {predictors} in a mixed model (standard errors: {methods}), as its own report
    describes.
