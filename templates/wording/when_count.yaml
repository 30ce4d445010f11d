# The sentences that differ for a count, over those of when_events.yaml.
when_count:
  words: {noun: rate, figure: the rate, link: log rate, regression: Poisson, changing: it}
  events.group: "{events} for {level} (n\_=\_{count})"
  events.observed: "The events counted were {groups}."
  axis.fitted: "Fitted rate"
  axis.observed: "Observed rate"
  funnel.overall: "The rate over all was {mean} {per}."
  funnel.column.mean: "Rate"
  equation.plain: "Log rate of {outcome} ="
  column.exponent: "Rate ratio ({confidence:level}\_CI)"
  table.effects.scale: "Percentages compare rates."
  table.models.scale: "Percentages compare rates."
  table.secondary.scale: "A count is compared by Poisson regression, as a percentage difference in its rate."
  table.sensitivity.scale: "A percentage compares rates."
  table.pooled.scale: "Percentages compare rates."
  secondary.caption.scale: "A rate’s percentage is drawn on the log scale."
  study.methods.scale: "We analysed {outcomes:all} by Poisson regression."
  table.coefficients.scale: "Estimates are log rate ratios per one unit of each column, and SE is the standard error."
  table.coefficients.robust: "The report’s words follow the robust figures; the classical ones do not allow for overdispersion."
  table.equation.total: "Work out each line, multiply, and add up the lines. The predicted rate is exp(total)."
  predict.error: >-
    {tried}, the predicted number of events was typically off by <strong>{error}</strong> (the cross-validated root mean
    squared error), against {spread} from using one rate for everyone. Expect more in another place or time.
  methods.checks: >-
    We examined the number of events, separation, the shape of each predictor’s effect, overdispersion, calibration,
    independence, influential rows, collinearity and missing data, and removed no row on the strength of these checks.
  over_time.measure.measurement: "the mean number of {outcome}"
