# Rows with missing values, and imputation.
table:
  left_out_dropped:
    caption: "The rows used, beside those left out for missing values"
    reading: "Values are mean (SD) or %, of those recorded. The last column counts the values recorded in the column before it."
  imputed:
    caption: "Observed and imputed values"
    reading: >-
      Values are mean (SD) or %; the imputed ones are over all {times} completed data sets. The two can rightly differ,
      where the rows with gaps differ in other ways, but imputed values should be plausible.
  complete_cases:
    caption: "Difference in {outcome} ({unit}), with and without imputation"
    reading: >-
      Brackets hold the {confidence:level} confidence interval. Missing information is the share of the estimate’s
      uncertainty that is due to the gaps.
    rest: >-
      Estimates, tests of terms and fit statistics in this report combine the completed data sets. The checks,
      correlations and plotted rows are those of the complete cases.
missing:
  column:
    dropped: {complete: "Used (n\_=\_{n})", incomplete: "Left out (n\_=\_{n})"}
    recorded: "Recorded, n"
    observed: "Observed"
    drawn: "Imputed"
    gaps: "Values imputed, n"
    pooled: "Imputed (n\_=\_{n})"
    complete_cases: "Complete cases (n\_=\_{n})"
    information: "Missing information"
  share: "{share:percent}"
  information: "{share:percent}"
  no_rows: "No complete rows"
  context: >-
    Missing values in {incomplete} of the rows were filled in by multiple imputation, which assumes that what was
    recorded explains why they are missing.
  complete_case: "From the {complete} complete rows alone, the figure is {estimate}."
  methods:
    imputed: >-
      In {incomplete} of the {rows} rows analysed, we imputed missing values of {columns:all}, assuming that they were
      missing at random. We made {times} completed data sets (seed {seed}) by chained equations with predictive mean
      matching (Little, 1988), each drawing on the five nearest donors in a bootstrap sample. The equations included the
      outcome and the model’s terms. A curve or a factor was matched on the predicted means of all its terms, and a
      column that interacts with groups was imputed within each group.
    helpers: "The imputation also used {helpers:all}."
    pooled: >-
      Estimates were pooled by Rubin’s rules with Barnard–Rubin degrees of freedom, and joint tests by the D1 statistic.
      The checks and a complete-case analysis used the {complete} complete rows.
