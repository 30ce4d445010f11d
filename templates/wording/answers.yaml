# Whole sentences with named slots. {slot:style} picks a format; see docs/style.md.
title:
  given: "{title}"
  one: "{outcome} and {predictors}"
  many: "Analysis of {outcome}"
question:
  plain: "How does {outcome} vary with {predictors}?"
  adjusted: "How does {outcome} vary with {predictors}, allowing for {adjusters}?"
headline: "Difference in {outcome}: {label}"

list:
  and: "{first} and {last}"
  others: "{count} others"
rows:
  one: "row {numbers}"
  many: "rows {numbers}"
setting: "{predictor} is {value}"
higher: "{size} higher"
lower: "{size} lower"
estimate: "{difference} ({interval})"
interval:
  higher: "{confidence:level} CI {near} to {far}"
  lower: "{confidence:level} CI {near} to {far} lower"
  either: "{confidence:level} CI {low} lower to {high} higher"
  corrected: "{interval}, allowing for {family} comparisons"
  exact: "exactly, as the fit is perfect"
change:
  slope: "each additional {step} of {predictor}"
  slope/one: "each additional unit of {predictor:unit}"
  later: "each step of {step} in {predictor}"
  later/day: "each further day of {predictor}"
  span: "with {predictor} at {end} rather than {start:bare}"
  level: "where {predictor} was {end} rather than {start}"
  doubling: "each doubling of {predictor}"
  percent: "each {step} increase in {predictor}"
label:
  slope: "{predictor}, per {step}"
  slope/one: "{predictor:unit}, per unit"
  slope/day: "{predictor}, per day"
  doubling: "{predictor}, per doubling"
  percent: "{predictor}, per {step} increase"
  level: "{predictor}: {end} vs {start}"
  span: "{predictor}: {end:bare} vs {start}"
  within: "{label}, where {setting}"
term:
  intercept: "Intercept"
  plain: "{predictor}"
  log: "log({predictor})"
  level: "{base}: {level}"
  spline: "{base}, spline piece {piece}"
  power: "{base}{power:raised}"
  product: "{first} × {rest}"

effect:
  within: "Where {setting}, {sentence:small}"
  step:
    clear: "{outcome} averaged <strong>{difference}</strong> ({interval}) for {change}."
    unclear: "The data do not show whether {outcome} varies with {predictor}: they fit anything from {low} to {high} for {change}."
    negligible: >-
      Any difference in {outcome} across the usual range of {predictor} was <strong>too small to matter</strong>:
      the data fit {low} to {high} for {change}, and it takes {meaningful} to matter.
    none: &none "{outcome} showed exactly no difference with {predictor}, in a perfect fit."
  span: &two_values
    clear: "{outcome} averaged <strong>{difference}</strong> ({interval}) {change}."
    unclear: "The data do not show whether {outcome} differs {change}: they fit anything from {low} to {high}."
    negligible: >-
      Any difference in {outcome} {change} was <strong>too small to matter</strong>:
      the data fit {low} to {high}, and it takes {meaningful} to matter.
    none: *none
  pair: *two_values
meaningful:
  plain: "{amount}"
  logged: "{amount} (about {share:percent})"
importance:
  exceeds: "The whole interval is beyond the {meaningful} that it takes to matter."
  may_reach: "That may or may not reach the {meaningful} that it takes to matter."
  not_ruled_out: "A difference that matters, {meaningful} or more, is not ruled out."
relation:
  curved: "The model fits {predictor} as a curve, so the difference depends on where it starts."
  extremes: "Of {count} comparisons for {predictor}, the lowest and the highest follow."
  levels:
    differ: "{outcome} differed across the {count} levels of {predictor}."
    unclear: "Taking its {count} levels together, the data do not show whether {outcome} varies with {predictor}."
    untested: "The model compares the {count} levels of {predictor}."
  largest: "The largest clear gap was for {end}, at <strong>{difference}</strong> than {start} ({interval})."
  largest_from_reference: "The largest clear gap from {start} was for {end}, at <strong>{difference}</strong> ({interval})."
  none_clear: "No one pair of levels stands out, after allowing for the number of comparisons."
  none_clear_from_reference: "No one level stands out from {start}, after allowing for the number of comparisons."
  all_small: "Every difference between them was <strong>too small to matter</strong>, which takes {meaningful}."
  all_small_from_reference: "Every difference from {start} was <strong>too small to matter</strong>, which takes {meaningful}."
  usual_range: "From {start:bare} to {end}, which spans most of the rows, that comes to {difference} ({interval})."
  moderation:
    evident: "This association differed by {moderators} ({p_value:p})."
    unclear: "The data do not show whether this association differs by {moderators} ({p_value:p})."

context:
  adjusted: "This compares rows with the same {adjusters}."
  crude: "Without that adjustment the figure is {estimate}."
  held_equal: "Each comparison holds the other predictors equal."
  association: "An association does not show cause."
  many: "With {count} predictors, one or more may stand out by chance alone."
  absent_reference: "No row here has {absent} for {predictor}, so {used} is the reference."
  no_intercept: "The model has no intercept, as the analyst chose."
  itself: "{outcome}"
  log_of: "{outcome} on the log scale"
  explained: "The model accounts for {share:percent} of the variation in {outcome}."
  explained_by_chance: >-
    The model accounts for {share:percent} of the variation in {outcome}, or {adjusted:percent} after allowing
    for what its predictors would fit by chance.
trust:
  fully: "The checks found no problem that changes the conclusions."
  partly: "The checks found no problem that changes the conclusions, though some could not be made."
  perfect: >-
    The model fits every row exactly, so the scatter cannot be checked. Measured data hardly ever do that:
    see whether the outcome was calculated from the predictors.

coefficients:
  disagree: >-
    <strong>The two methods disagree on whether zero is ruled out</strong> for {terms}. The words in this report
    follow the robust interval, which assumes less.
  adjustment: "Only {exposure} is interpreted: the other coefficients serve as adjustment and are not effects."
  not_alone: "The pieces of a curve or an interaction mean little alone; read the differences above."
  intercept: >-
    The intercept puts {outcome} at {value} where each number is zero and each category is at its reference.
  intercept_outside: "The intercept describes no row like those in the data, and is not interpreted."

predictions:
  uneven: "<strong>The scatter here is uneven, so a prediction interval may be much too narrow or too wide.</strong>"
  not_normal: "<strong>The scatter here is not bell-shaped, so the prediction intervals are only rough.</strong>"
  negative: "<strong>A prediction is below zero, though no value of {outcome} is: the model fails there.</strong>"

changes:
  since: "<strong>Since the report of {date}:</strong>"
  rows:
    same: "The number of rows used is the same."
    changed: "Rows used went from {before} to {after}."
  estimate:
    same: "The main estimate is the same."
    changed: "The main estimate ({label}) went from {before} to {after}."
    other: "The main estimate is of a different comparison."
  verdict:
    same: "The verdict is the same."
    caution: "The verdict has changed to caution."
    sound: "The earlier caution no longer applies."

axis:
  difference: "Difference in {outcome} ({unit})"
  legend: "Where {setting}"
  residual: "Residual"
  fitted: "Fitted value"
  standardised: "Standardised residual"
  expected: "Expected if normal"
  density: "Density"
  root_size: "√|standardised residual|"
  leverage: "Leverage"
  row: "Row number"
  order: "Position in order of {column}"
  unexplained: "{term}, net of the rest"
  unexplained_outcome: "Outcome, net of the rest"
alt:
  forest: "Forest plot. {title}. {lines}."
  curve: "Fitted {outcome} against {predictor}, with its confidence band."
  scatter: "Scatter plot of {y} against {x}."
  boxes: "Box plots of the residuals at each level of {predictor}."
  quantiles: "Quantile plot of the residuals against a normal distribution, with a band."
  histogram: "Histogram of the residuals, with a normal curve."
