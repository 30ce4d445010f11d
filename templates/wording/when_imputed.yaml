# The sentences that differ under imputation, where each estimate has degrees of freedom of its own.
when_imputed:
  caption.curve.complete: "Rows with an imputed value are in the fit, but are not drawn."
  table.coefficients.critical: ""
  table.anova.critical: ""
  table.by_group.eligible: "The figures describe the values recorded, before imputation."
  table.described.eligible: "The figures describe the values recorded, before imputation."
  table.flow.all_used: "All {read} rows read were used: none was filtered out, and missing values were imputed."
  table.described.of_recorded: ""
  table.by_group.of_recorded: ""
  pooled.methods.imputed: "Missing values were imputed within each site."
