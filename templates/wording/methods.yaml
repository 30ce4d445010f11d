methods:
  stacked: "We stacked {count} files into one table."
  joined: "We linked {file} by {by:all}; every row had a match."
  joined/unmatched: "We linked {file} by {by:all}; {unmatched} of the {rows} rows had no match, and so no values from it."
  repeats:
    first: "Where several rows of {file} matched, we took the first."
    last: "Where several rows of {file} matched, we took the last."
    mean: "Where several rows of {file} matched, we took their mean."
  limits:
    below: "We took values of {name} below the limit of measurement (n = {count}) as that limit."
    half: "We took values of {name} below the limit of measurement (n = {count}) as half that limit."
    above: "We took values of {name} above the limit of measurement (n = {count}) as that limit."
  to_long: "We made {times} rows of each row in the file, one for each time of measurement, and counted those as read."
  derived:
    expression: "We defined {name} as <code>{definition}</code>."
    cut: "We defined {name} by grouping {definition} as {bands:all}."
    value_of: "We defined {name} as {definition} in the row with the same {by:all} that satisfied {conditions:all}."
  band: "{level} ({limits})"
  band/bare: "{level}"
  model: "We modelled {outcome} on {predictors:all} by {squares} regression."
  adjusted: >-
    We estimated the association of {outcome} with {exposure} by {squares} regression, adjusting for
    {adjusters:all}. Crude estimates used the same rows.
  trial: >-
    The design was randomised. We estimated the effect of {exposure} on {outcome} by {squares} regression, adjusting for
    {adjusters:all}. Crude estimates used the same rows.
  trial/alone: "The design was randomised. We estimated the effect of {exposure} on {outcome} by {squares} regression."
  squares: {ordinary: "ordinary least squares"}
  primary: "The primary comparison was “{label}”."
  difference_in_differences: >-
    It was a difference in differences, which assumes parallel trends: that the groups would have changed by the same
    amount on the scale of the model, but for what sets them apart.
  weights: "The fit and the descriptive figures weighted each row by {weights}, taken as inversely proportional to its variance."
  survey:
    design: "The survey design had {parts}; rows that were left out of the model stayed in the design."
    weights: "sampling weights ({column})"
    strata: "strata ({column})"
    psu: "primary sampling units ({column})"
    single_psu: "Any stratum with one sampling unit was centred at the overall mean."
  no_intercept: "The model had no intercept."
  categorical: "We treated {predictor} as categorical, with {reference} as the reference."
  date: "We counted {predictor} in days from {origin}."
  log_predictor: "We entered {predictor} as its natural logarithm."
  polynomial: "We entered {predictor} as a polynomial of degree {degree}."
  spline: "We entered {predictor} as a natural cubic spline with {df} degrees of freedom (Harrell's basis, knots at {knots:all})."
  interaction: "The model included the interaction of {predictors}."
  filtered: "Eligible rows had to satisfy {filters:all}, which excluded {ineligible}."
  condition: "“{condition}”"
  complete_cases: >-
    Of the {read} rows read, we analysed the complete cases ({sample}), leaving out {incomplete} for missing values.
  nothing_missing: "Of the {read} rows read, we analysed {sample}; no eligible row had a missing value."
  nothing_missing/all: "We analysed {sample}, with no missing values and no exclusions."
  imputed: "Of the {read} rows read, we analysed {sample}."
  imputed/losses: "Of the {read} rows read, we analysed {sample}, leaving out {incomplete} for missing values that were not imputed."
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
    Taylor: >-
      The {confidence:level} confidence intervals and two-sided tests used Taylor linearisation, with sampling units taken as
      drawn with replacement, on {df} degrees of freedom (sampling units minus strata); joint tests had Korn and Graubard's adjustment.
  small_levels: >-
    Where a factor had small levels, its F statistic was referred to the wild bootstrap distribution, matched by
    three moments.
  classical_stand_in: "Classical standard errors stood in where an estimate rested on one row or cluster."
  means: >-
    Adjusted means held numeric predictors at their means (geometric, if logged) and weighted the levels of other categorical predictors equally.
  holm: >-
    A predictor was described as associated only if its test held after the Holm–Šidák correction for {count} predictors;
    confidence intervals were not widened for that.
  pairs: "The table of pairwise differences had Šidák's correction within each predictor."
  trend: "We tested for trend by refitting with the levels of {predictors:all} scored 0, 1, 2 and so on."
  meaningful: >-
    We took {meaningful} as the smallest difference that matters, and judged whole confidence intervals against it, in the
    outcome's own units.
  predictions:
    empirical: >-
      Prediction intervals used centiles of the residuals, scaled by a gamma regression of their size on terms chosen by
      BIC, and allowed for the error of the fitted value.
    classical: "Prediction intervals assumed normal errors of equal variance."
  compared: "Alternative models chosen by the analyst were compared on the same {rows} rows, with no stepwise selection."
  checks: "We examined {checks:all}, and removed no row on the strength of these checks."
  perfect_fit: "The fit was perfect, so the residuals could not be examined."
  sensitivity: "As a sensitivity analysis prompted by the checks, we refitted the model {refits}."
  refit:
    without_rows: "without the most influential rows"
    mixed: "as a mixed model over time"
    curve: "with a spline"
    log_outcome: "on the log of the outcome"
    interaction: "with an interaction"
    intercept: "with an intercept"
    robust: "with robust standard errors"
    clustered: "with cluster-robust (CR2) standard errors for a grouping that was not declared"
  software: "The analysis used report-pipeline {own}, with statsmodels {statsmodels} to fit the model."
  software_large: >-
    The analysis used report-pipeline {own}. As the design had over ten million cells, the estimates were solved from its
    QR factorisation, and statsmodels {statsmodels} gave the statistics of the fit.
