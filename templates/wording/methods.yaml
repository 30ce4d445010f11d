methods:
  model: "We modelled {outcome} on {predictors:all} by ordinary least squares regression."
  adjusted: >-
    We estimated the association of {outcome} with {exposure} by ordinary least squares regression, adjusting for
    {adjusters:all}. Crude estimates used the same rows.
  no_intercept: "The model had no intercept."
  log_outcome: "The outcome was log-transformed, so differences are percentage differences in its geometric mean."
  categorical: "We treated {predictor} as categorical, with {reference} as the reference."
  date: "We counted {predictor} in days from {origin}."
  log_predictor: "We entered {predictor} as its natural logarithm."
  polynomial: "We entered {predictor} as a polynomial of degree {degree}."
  spline: "We entered {predictor} as a natural cubic spline with {df} degrees of freedom (Harrell's basis, knots at {knots:all})."
  interaction: "The model included the interaction of {predictors}."
  filtered: "Rows were eligible if they met these conditions: {filters:all}."
  complete_cases: >-
    We analysed complete cases: {used} of the {read} rows read, with {incomplete} left out for missing values.
  nothing_missing: "We analysed {used} of the {read} rows read; no eligible row had a missing value."
  errors:
    classical: "The {confidence:level} confidence intervals and two-sided tests used classical standard errors."
    HC2: >-
      The {confidence:level} confidence intervals and two-sided tests used heteroskedasticity-robust (HC2) standard
      errors with Bell–McCaffrey degrees of freedom.
    HC3: >-
      The {confidence:level} confidence intervals and two-sided tests used heteroskedasticity-robust (HC3) standard errors.
    CR2: >-
      The {confidence:level} confidence intervals and two-sided tests used cluster-robust (CR2) standard errors with
      Satterthwaite degrees of freedom, for {clusters} clusters defined by {column}.
    Newey-West: >-
      The {confidence:level} confidence intervals and two-sided tests used Newey–West standard errors (Bartlett
      weights, lag {lag}, no prewhitening, n/(n − k) correction), with rows in order of {order} and degrees of freedom
      reduced for the lag.
  classical_stand_in: "Classical standard errors stood in where an estimate rested on one row or cluster."
  means: >-
    Adjusted means held numeric predictors at their means and weighted the levels of other categorical predictors equally.
  pairs: "Pairwise differences had Šidák's correction within each predictor; no other correction for multiplicity was made."
  compared: "Alternative models chosen by the analyst were compared on the same {rows} rows, with no stepwise selection."
  checks: >-
    We examined linearity, equal variance, independence, normality, influential rows, collinearity, sample size and
    missing data, and removed no row on the strength of these checks.
  perfect_fit: "The fit was perfect, so the residuals could not be examined."
  sensitivity: "As a sensitivity analysis prompted by the checks, we refitted the model {refits}."
  refit:
    without_rows: "without the most influential rows"
    curve: "with a spline"
    log_outcome: "on the log of the outcome"
    interaction: "with an interaction"
    intercept: "with an intercept"
    robust: "with robust standard errors"
  software: "The analysis used report-pipeline {own} and statsmodels {statsmodels}."
