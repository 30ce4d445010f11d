# Prediction as a purpose: the equation to apply, its error, and the scoring of new subjects.
predict:
  heading: "Prediction"
  error: >-
    {tried}, predictions were typically off by <strong>{error}</strong> (the cross-validated root mean squared error),
    against {spread} from using the mean for everyone. Expect more in another place or time.
  left_out:
    rows: "For rows left out of the fit"
    clusters: "For whole clusters ({column}) left out of the fit"
    fellows: "For rows left out of the fit, whose clusters ({column}) stayed in it"
  no_error: "The error of prediction cannot be cross-validated, because the model cannot do without one of its rows."
  plain: "To predict, put the values into the fitted equation."
  plain/levels: "To predict, put the values into the fitted equation; a level in square brackets is 1 if it applies and 0 if not."
  too_long: "The equation has {count} terms, too many to apply by hand. They are in tables/equation.csv."
  column: {term: "Work out", coefficient: "Multiply by"}
  constant: "1 (the constant)"
  level: "[{predictor} is {level}]"
  number: "{predictor:unit}"
  number/date: "days from {origin} to {predictor}"
  log: "ln({base})"
  shifted: "{base} − {by}"
  shifted/up: "{base} + {by}"
  bracketed: "({base})"
  power: "({base}){power:raised}"
  truncated: "max({base}, 0)³"
  example: "For example, where {at:all}, the prediction is {value}."
  scoring: "scoring the new subjects"
  scored:
    all: "The file scored.csv has a prediction with its intervals for every new row (n\_=\_{rows})."
    some: >-
      The file scored.csv has a prediction with its intervals for {scored} of the {rows} new rows, and gives the reason
      beside each row that has none.
    extrapolated: "It marks {extrapolated} as outside the fitted data, where a prediction may be far off."
    standing: "Where a new row has the outcome, the file also gives its z-score and centile among subjects like it."
  validation:
    error: "On the {n} new rows whose outcome is known, predictions were typically off by <strong>{error}</strong>."
    biased: "<strong>They missed to one side:</strong> on average the outcome was {estimate} than predicted."
    unbiased: "They did not clearly miss to one side: on average the outcome was {estimate} than predicted."
    slope: "The calibration slope, with its {confidence:level} CI, was {slope}; 1 is ideal."
    too_extreme: "<strong>The predictions differed more than the outcomes did, so the model overstates how much subjects differ.</strong>"
    too_timid: "<strong>The outcomes differed more than the predictions did, so the model understates how much subjects differ.</strong>"
    coverage: "The {confidence:level} prediction intervals held {share:percent} of the outcomes."
    c_statistic: "The C statistic was {c}: the chance that a subject with the event had the higher predicted risk."
    title: "Observed against predicted, in the new rows."
    caption: >-
      The rows are in {count} groups of similar predictions. Each point is a group’s average, shaded with its
      {confidence:level} confidence interval. With perfect predictions they would lie on the dotted line.
    predicted: "Predicted: {outcome}"
    observed: "Observed: {outcome}"
table:
  equation:
    caption: "How to predict {outcome:unit}"
    total: "Work out each line, multiply, and add up the lines: the total is the prediction."
    levels: "A statement in square brackets is 1 if it is true and 0 if not."
    truncated: "max(x,\_0) is x if that is positive, and 0 otherwise."
    log: "The natural logarithm is written ln."
