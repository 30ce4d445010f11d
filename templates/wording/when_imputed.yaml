# The sentences that differ under imputation, where each estimate has degrees of freedom of its own.
when_imputed:
  caption.curve.complete: "Rows with an imputed value are in the fit, but are not drawn."
  table.coefficients.critical: ""
  table.anova.critical: ""
