# Each table's caption and notes, then the words of columns, rows and cells.
table:
  cut: "The first {shown} of {count} rows. All are in the CSV tables."
  flow:
    caption: "From rows read to rows used"
    first: &first "A row that is left out for several reasons counts under the first."
    all_used: "All {read} rows read were used: none was filtered out, and none had a missing value."
    join:
      all: "Every row found its match in {name}, by {by}."
      some: "Joined by {by}, {name} matched {matched} of the rows. The rest ({unmatched}) stayed, with its columns missing."
      unused: "Of its own {count} rows, {unused} matched none."
    undefined: "Rows in which {label} could not be calculated, as on a division by zero: {count}."
  by_arm:
    caption: "Flow through the trial, by arm"
    first: *first
    no_arm: "The total includes rows that have no arm."
  baseline:
    caption: "Baseline characteristics of all {who} randomised"
    recorded: "Categories are n (%) of the values recorded."
    chance: "The arms are not tested, as they differ only by chance."
    others: "Only the first 12 arms are shown."
  of_subjects: "{noun} of the {count} {who}"
  subjects_and_rows: "{count} {who}, {rows} {noun}"
  per_subject: "Figures for {columns:all} are of {who}, each counted once."
  described:
    caption: "Characteristics of the {n} {noun} analysed"
    eligible: &eligible "Missing values are counted among the eligible rows; the other figures describe the rows used."
    of_recorded: &of_recorded "Where a value is missing, the figures are of those recorded."
  by_group:
    caption: "Characteristics of the {n} {noun} analysed, by {exposure}"
    summary: "Values are mean (SD) or n (%)."
    eligible: *eligible
    of_recorded: *of_recorded
    part: "The groups take several tables, of which this is number {part}."
    others: "Further groups are in the CSV tables."
  spread: {caption: "Medians and ranges of the {n} {noun} analysed"}
  correlations:
    listed: "The correlations (Pearson’s r) were {pairs:all}."
    pair: "{r} for {first} with {second}"
    strongest: "These are the {shown} strongest of {count}."
    one: "The correlation (Pearson’s r) of {first} with {second} is {r}."
  effects:
    caption: "Difference in {outcome} ({unit}), n\_=\_{n}"
    trend: "Test for trend across the levels of {predictor}: {p:p}."
    crude: "Crude figures leave out the other predictors, on the same rows; p is for the adjusted figure."
    means: "Adjusted means are for typical values of the other predictors."
    stand_in: "Where a comparison rests on one row or cluster, its interval assumes that all groups scatter alike."
  pairs:
    caption: "Pairwise differences ({unit})"
    corrected: "Intervals and p-values have Šidák’s correction for the number of comparisons within each predictor."
  coefficients:
    caption: "Coefficients of the linear regression of {outcome:unit}, n\_=\_{n}"
    scale: "Estimates are per one unit of each column. Beta is the standardised coefficient, and SE the standard error."
    robust: "The report’s words follow the robust figures; the classical ones are the textbook’s."
    critical: "Critical t = {critical} ({df} df, two-sided α = {alpha:exact}): a t further from zero is significant."
    brackets: "In the equation, a bracketed term is 1 for that level and 0 otherwise."
  anova:
    caption: "Analysis of variance"
    critical: "Critical F = {critical} for the regression: a larger F is significant at α = {alpha:exact}."
    perfect: "The fit is perfect, so F is undefined."
    terms: >-
      Indented rows test each term as a whole, given the others (type II), so they need not add up. F and p are classical;
      the reported p uses {method} standard errors.
    untested: "A dash marks a test that the data cannot support."
    uncentred: "Without an intercept, sums of squares are taken about zero."
  fit:
    caption: "Fit of the model"
    names: "RMSE is the root mean squared error, MAE the mean absolute error, and CV cross-validated, leaving one row out."
    unit: "Errors are in {unit}."
    no_unit: "Errors are in the outcome’s units."
    uncentred: "R² is uncentred, and cannot be compared with that of a model with an intercept."
    undefined: "A dash marks what is undefined: {reason}."
  predictions:
    caption: "Predictions of {outcome:unit}"
    average: "The confidence interval ({method}) is for the average of all such rows."
    new_row: "The prediction interval is for one new row, and assumes even, bell-shaped scatter."
    empirical: >-
      The prediction interval is for one new row, and follows the scatter and skew of the residuals. The classical
      intervals are the textbook’s, which assume even, bell-shaped scatter.
    extrapolation: "An extrapolation assumes that the pattern continues where there are no data, and may be far off."
    assumed: "A predictor that is not listed is at its mean (geometric, if logged) or its reference level."
  compared:
    caption: "Models compared on the same {n} rows"
    fewer: "These are the rows that every model can use; the rest of the report uses {used}."
    reading: >-
      Lower AIC, BIC and cross-validated (CV) error are better. Where one model contains the other, a small p says that
      the larger fits better; the reported p uses {method} standard errors.
    model: "{name}: {terms}."
    empty: "{name}: no predictors."
  both: {caption: "Both answers: {check:small}", some: "The first {shown} comparisons."}
  influential: {caption: "The most influential rows"}
  worked:
    caption: "The calculation, step by step"
    plain: "Here x is {x} and y is {y}."
column: {
  check: Check, verdict: Verdict, seen: What was seen, step: Step, arm: "{level}", total: Total, rows: Rows, calculation: Calculation,
  characteristic: Characteristic, variable: Variable, missing: "Missing, n\_(%)", summary: "Mean\_(SD) or n\_(%)",
  median: Median (quartiles), range: Range, all: "All (n\_=\_{n})", group: "{level} (n\_=\_{n})", r: Pearson’s r,
  comparison: Comparison, difference: "Difference ({confidence:level}\_CI)", crude: "Crude ({confidence:level}\_CI)",
  adjusted: "Adjusted ({confidence:level}\_CI)", mean: "Adjusted mean ({confidence:level}\_CI)", p: p, reported_p: Reported p,
  term: Term, estimate: Estimate, beta: Beta, error: SE, t: t, df: df, interval: "{confidence:level} CI",
  robust: "Robust ({method})", classical: Classical,
  source: Source, squares: Sum of squares, mean_square: Mean square, f: F, partial: Partial R²,
  r_squared: R², adjusted_r_squared: Adjusted R², see: Standard error of estimate, rmse: RMSE, mae: MAE, cv_rmse: CV RMSE,
  aic: AIC, bic: BIC, model: Model, nested: Nested F test,
  at: At, predicted: "Predicted ({confidence:level}\_CI)", classical_interval: Classical CI,
  prediction_interval: "{confidence:level} prediction interval", classical_prediction: Classical prediction interval, kind: Kind,
  this_model: This model, refitted: "Refitted {change}",
  in_source: In the source, leverage: Leverage, residual: Standardised residual, cook: Cook’s distance,
}
row:
  read: "Rows read from {source}"
  read/trial: "Randomised, as read from {source}"
  used/trial: "Analysed"
  versus: "{end} vs {start}"
  file: "From {name}"
  left_out:
    where: "Left out: did not meet “{detail}”"
    blank: "Left out: no value for {detail} to test"
    missing: "Left out: no value for {detail}"
    totals: "Left out: a row of totals"
    zero_weight: "Left out: a weight of zero"
  subjects: {heading: "Counted in {who}", randomised: Randomised, eligible: With an eligible row, analysed: Analysed}
  mean: "Mean (SD)"
  median: "Median (quartiles)"
  missing: "Missing"
  primary: "<strong>(primary)</strong>"
  extrapolated: "(beyond the data)"
  used: "Rows used in the model"
  variable: "{variable:unit}"
  classical: "(classical only)"
  regression: "Regression (SSR)"
  error: "Error (SSE)"
  total: "Total (SST)"
  main_model: "As reported"
  numbered: "Row {number}"
  numbered/of: "Row {number} of {name}"
  worked: {
    rows: Rows, sums: Sums, squares: Sums of squares, products: Sum of products, centred: Centred sums, slope: Slope,
    slope_through_zero: Slope, intercept: Intercept, total: Total = explained + unexplained, share: Share explained,
  }
cell:
  one: "{a}"
  limits: "{a} to\_{b}"
  with_limits: "{a} ({b}\_to\_{c})"
  bracketed: "{a} ({b})"
  date_and_days: "{a} ({b}\_days)"
  withheld: "Withheld"
  reference: "Reference"
  not_nested: "Not nested"
  f_test: "F({df},\_{df_error}) = {f}"
  setting: "{predictor} {value}"
  settings: "{settings:all}"
  typical: "Typical values"
  interpolation: "Interpolation"
  outside: "<strong>Extrapolation:</strong> {predictors:all} outside the data"
  new_combination: "<strong>Extrapolation:</strong> a combination not in the data"
  worked:
    rows: "n = {a}"
    sums: "Σx = {a}; Σy = {b}"
    squares: "Σx² = {a}; Σy² = {b}"
    products: "Σxy = {a}"
    centred: "Sxy = Σxy − ΣxΣy / n = {a}; Sxx = Σx² − (Σx)² / n = {b}"
    slope: "b = Sxy / Sxx = {a}"
    slope_through_zero: "b = Σxy / Σx² = {a}"
    intercept: "a = (Σy − bΣx) / n = {a}"
    total: "SST = SSR + SSE: {a} = {b} + {c}"
    share: "R² = SSR / SST = {a}"
