# The sentences that differ for a survey.
when_surveyed:
  context.design: "Estimates are weighted to the population that the survey sampled."
  table.coefficients.design: "The classical figures ignore the survey’s strata and clusters, and should not be cited."
