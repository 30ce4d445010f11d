# The sentences that differ for a yes-or-no outcome, over those of when_events.yaml.
when_binary:
  words: {noun: risk, figure: the risk, link: log odds, regression: logistic, changing: its odds}
  effect.step.clear: "The risk of {outcome} was <strong>{difference}</strong> ({interval}) for {change}, from a typical value."
  relation.steady_trend: "The risk of {outcome} <strong>{trend} with each step up in {predictor}</strong>, from {first} to {last} ({p_value:p} for trend)."
  subgroups.reading: >-
    Go by the test of interaction, and not by whether one subgroup’s interval includes zero and another’s does not. The
    test compares odds ratios: where those are alike, the difference in risk is still larger where the risk is nearer a half.
  axis.fitted: "Fitted risk (%)"
  axis.observed: "Observed risk (%)"
  funnel.overall: "The risk over all was {mean}."
  funnel.column.mean: "Risk (%)"
  table.pooled.scale: "The sites’ risk differences were pooled."
  equation.plain: "Log odds of {outcome} ="
  column.exponent: "Odds ratio ({confidence:level}\_CI)"
  table.coefficients.scale: "Estimates are log odds ratios per one unit of each column, and SE is the standard error."
  table.equation.total: "Work out each line, multiply, and add up the lines. The predicted risk is 1 / (1 + exp(−total))."
  table.secondary.scale: "Risks are compared by logistic regression, standardised over any other predictors."
  study.methods.scale: "We analysed {outcomes:all} by logistic regression."
  predict.error: >-
    {tried}, the C statistic was <strong>{c}</strong>: the chance that a row with the event gets a higher predicted risk than
    one without it, where 0.5 is no better than a coin. Expect less in another place or time.
  predict.validation.error: "The predictions were tried on the {n} new rows whose outcome is known."
  predict.validation.biased: "<strong>They missed to one side:</strong> the risk observed was {estimate} than predicted."
  predict.validation.unbiased: "They did not clearly miss to one side: the risk observed was {estimate} than predicted."
  predict.validation.caption: >-
    The rows are in {count} groups of similar predictions. Each point is a group’s observed risk, shaded with its
    {confidence:level} confidence interval. With perfect predictions they would lie on the dotted line.
  methods.checks: >-
    We examined the number of events, separation, the shape of each predictor’s effect, calibration, independence,
    influential rows, collinearity and missing data, and removed no row on the strength of these checks.
  over_time.measure.measurement: "the risk of {outcome}"
