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
table:
  equation:
    caption: "How to predict {outcome:unit}"
    total: "Work out each line, multiply, and add up the lines: the total is the prediction."
    levels: "A statement in square brackets is 1 if it is true and 0 if not."
    truncated: "max(x,\_0) is x if that is positive, and 0 otherwise."
    log: "The natural logarithm is written ln."
