# Whole sentences with named slots. {slot:style} picks a format; see docs/style.md.
title:
  given: "{title}"
  one: "{outcome} and {predictors}"
  one/trial: "The effect of {predictors} on {outcome}"
  many: "Analysis of {outcome}"
question:
  plain: "How did {outcome} vary with {predictors}?"
  adjusted: "How did {outcome} vary with {predictors}, allowing for {adjusters}?"
  trial: "What is the effect of {predictors} on {outcome}?"
headline: "Difference in {outcome}: {label}"

list:
  and: "{first} and {last}"
  others: "{count} others"
rows:
  one: "row {numbers}"
  many: "rows {numbers}"
noun: {rows: rows, visits: visits, subjects: subjects, given: "{subjects}"}
count:
  plain: "{count} {noun}"
  plain/one: "n = 1"
  repeated: "{rows} {noun} of {count} {who}"
  repeated/one: "{rows} {noun}, all of one subject"
account:
  all: "Based on {used}, with none left out."
  some: "Based on {used}. Of the {read} rows read, we left out {reasons}."
  ineligible: "{count} as not eligible"
  missing: "{count} for missing values"
  totals: "{count} for holding totals"
  zero_weight: "{count} for a weight of zero"
unit: {year: year, month: month, week: week, day: day, hour: hour, minute: minute, point: point}
level: {coded: "{predictor}\_=\_{level}"}
setting: "{predictor} is {value}"
setting/past: "{predictor} was {value}"
higher: "{size} higher"
lower: "{size} lower"
estimate: "{difference} ({interval})"
interval:
  higher: "{confidence:level} CI {near} to {far}"
  lower: "{confidence:level} CI {near} to {far} lower"
  either: "{confidence:level} CI {low} lower to {high} higher"
  exact: "exactly, as the fit is perfect"
  brief: "{estimate} ({low} to {high})"
  brief_with_level: "{estimate} ({confidence:level} CI {low} to {high})"
change:
  slope: "each additional {step} of {predictor}"
  slope/one: "each increase of {step} in {predictor:unit}"
  slope/singular: "each additional {unit} of {predictor}"
  later: "each step of {step} in {predictor}"
  later/day: "each further day of {predictor}"
  span: "with {predictor} at {end} rather than {start:bare}"
  level: "where {predictor} was {end} rather than {start}"
  level/named: "in the {end} group than in the {start} group"
  change: "where {predictor} was {end} rather than {start}"
  mean: "on average"
  doubling: "each doubling of {predictor}"
  percent: "each {step} increase in {predictor}"
cause:
  step: "{change}"
  span: "setting {predictor} to {end} rather than {start:bare}"
  change: "setting {predictor} to {end} rather than {start}"
  mean: "time"
  pair: "setting {predictor} to {end} rather than {start}"
  pair/named: "assignment to {end} rather than {start}"
caused:
  higher: "raised {outcome} by an average of <strong>{size}</strong>"
  lower: "lowered {outcome} by an average of <strong>{size}</strong>"
moved:
  fell_more: "fell <strong>{size} more</strong>"
  fell_less: "fell <strong>{size} less</strong>"
  rose_more: "rose <strong>{size} more</strong>"
  rose_less: "rose <strong>{size} less</strong>"
label:
  slope: "{predictor}, per {step}"
  slope/one: "{predictor:unit}, per increase of {step}"
  slope/singular: "{predictor}, per {unit}"
  slope/day: "{predictor}, per day"
  doubling: "{predictor}, per doubling"
  percent: "{predictor}, per {step} increase"
  level: "{predictor}: {end} vs {start}"
  span: "{predictor}: {end:bare} vs {start}"
  change: "{predictor}: {end} vs {start}, in the change from {before} to {after}"
  mean: "All"
  against: "{predictor}, compared with {start}"
  within: "{label}, where {setting}"
  apart: "{label}, extrapolated to where {setting}"
term:
  intercept: "Intercept"
  plain: "{predictor}"
  log: "log({predictor})"
  level: "{base}: {level}"
  spline: "{base}, spline piece {piece}"
  power: "{base}{power:raised}"
  product: "{first} × {rest}"

effect:
  within: "When {setting}, {sentence:small}"
  step:
    clear: "{outcome} averaged <strong>{difference}</strong> ({interval}) for {change}."
    clear/trial: &caused "{cause:capital} {caused} ({sizes})."
    unclear: >-
      The data do not show whether {outcome} varied with {predictor}: they fit anything from
      <strong>{low} to {high}</strong> for {change}.
    unclear/trial: &perhaps_caused >-
      The trial does not show whether {cause} changes {outcome}: the data fit anything from <strong>{low} to {high}</strong>.
    negligible: >-
      Any difference in {outcome} across the observed range of {predictor} was <strong>too small to matter</strong>:
      the data fit {low} to {high} for {change}, and it takes {meaningful} to matter.
    none: &none "{outcome} showed exactly no difference with {predictor}, in a perfect fit."
  span:
    clear: "{outcome} averaged <strong>{difference}</strong> {change} ({interval})."
    clear/trial: *caused
    unclear: &unclear >-
      The data do not show whether to expect higher or lower {outcome} {change}: they fit anything from
      <strong>{low} to {high}</strong>.
    unclear/trial: *perhaps_caused
    negligible: >-
      Any difference in {outcome} {change} was <strong>too small to matter</strong>:
      the data fit {low} to {high}, and it takes {meaningful} to matter.
    negligible/trial: &hardly_caused >-
      The effect on {outcome} of {cause} was <strong>too small to matter</strong>: the data fit {low} to {high},
      and it takes {meaningful} to matter.
    none: *none
  pair:
    clear: "{outcome} averaged <strong>{difference}</strong> {change} ({interval})."
    clear/trial: *caused
    clear/change: "From {earlier} to {later}, the mean {moved} {change} ({sizes})."
    unclear: *unclear
    unclear/trial: *perhaps_caused
    negligible: >-
      Any difference in {outcome} by {predictor} was <strong>too small to matter</strong>: the data fit {low} to {high}
      {change}, and it takes {meaningful} to matter.
    negligible/trial: *hardly_caused
    none: *none
  change:
    clear: >-
      As {time} went from {before} to {after}, {outcome} ended <strong>{difference}</strong> where {predictor} was {end}
      than if it had changed as it did for {start} ({interval}). This is a difference in differences.
    unclear: >-
      The data do not show whether {outcome} changed differently {change}, as {time} went from {before} to {after}: the
      difference in differences could be anything from <strong>{low} to {high}</strong>.
    negligible: >-
      As {time} went from {before} to {after}, any difference in the change in {outcome} {change} was
      <strong>too small to matter</strong>: the difference in differences could be {low} to {high}, and it takes {meaningful} to matter.
    none: *none
  one_figure: "{outcome} averaged <strong>{value}</strong> ({confidence:level} CI {low} to {high})."
  mean:
    clear: "On average, {later} was <strong>{difference}</strong> than {earlier} ({interval})."
    unclear: >-
      The data do not show whether {later} was higher or lower than {earlier} on average: they fit anything from
      <strong>{low} to {high}</strong>.
    negligible: >-
      The average change from {earlier} to {later} was <strong>too small to matter</strong>: the data fit {low} to {high},
      and it takes {meaningful} to matter.
    none: "On average, {later} was exactly the same as {earlier}."
two:
  levels: >-
    {outcome} averaged <strong>{difference}</strong> ({interval}) where {predictor} was {end}, and
    <strong>{second_difference}</strong> ({second_interval}) where it was {second_end}, each compared with {start}.
  levels/named: >-
    Compared with the {start} group, {outcome} averaged <strong>{difference}</strong> in the {end} group ({interval})
    and <strong>{second_difference}</strong> in the {second_end} group ({second_interval}).
  levels/trial: &both_caused "{cause:capital} {caused} ({sizes}), and {second_cause} {second_caused} ({second_sizes})."
  levels/change: >-
    From {earlier} to {later}, the mean {moved} ({sizes}) where {predictor} was {end}, and {second_moved}
    ({second_sizes}) where it was {second_end}, each compared with {start}.
  curve: >-
    {outcome} averaged <strong>{difference}</strong> with {predictor} at {end} than at {start:bare} ({interval}),
    and <strong>{second_difference}</strong> at {second_end} than at {second_start:bare} ({second_interval}).
  curve/trial: *both_caused
  settings: >-
    {outcome} averaged <strong>{difference}</strong> ({interval}) {compared} when {setting}, and
    <strong>{second_difference}</strong> ({second_interval}) when {second_setting}.
  settings/trial: "{cause:capital} {caused} ({sizes}) when {setting}, and {second_caused} ({second_sizes}) when {second_setting}."
  first_open: "The first interval includes zero, which leaves that direction open."
  second_open: "The second interval includes zero, which leaves that direction open."
  first_borderline: "The first is borderline: its interval excludes zero, but the model’s own test finds no clear difference."
  second_borderline: "The second is borderline: its interval excludes zero, but the model’s own test finds no clear difference."
  for_each: "for {change}"
primary:
  group: "{mean} for {level} ({count})"
  means: "means"
  observed: "The observed {means} were {groups}."
  observed/change: "The observed mean changes were {groups}."
  unadjusted: "Before allowing for {adjusters}, {sentence:small}"
  parallel: >-
    It can be read as an effect only if the two groups would otherwise have changed alike, which these figures cannot show.
  others: "This is the primary comparison. Any others shown are not corrected for multiple testing."
better:
  lower: "lower"
  higher: "higher"
  plain: "For {outcome}, {direction} is better."
  favours: "{direction:capital} is better, so this favours {level}."
  side: "Better"
  side/than: "Better than {level}"
  other_side: "Worse"
  other_side/than: "Worse than {level}"
  side_of: "Favours {level}"
meaningful:
  plain: "{amount}"
  with_share: "{amount} (about {share:percent})"
importance:
  exceeds: "The whole interval is beyond the {meaningful} that it takes to matter."
  may_reach: "The difference may or may not reach the {meaningful} that it takes to matter."
  not_ruled_out: "A difference that matters, {meaningful} or more, is not ruled out."
  somewhere: "Among common values, the largest difference by {predictor} is clearly beyond the {meaningful} that it takes to matter."
  at_widest: "Among common values, the largest difference by {predictor} may or may not reach the {meaningful} that it takes to matter."
  open: "Across the observed values of {predictor}, a difference that matters, {meaningful} or more, is not ruled out."
  in_units: "At typical values, that is a difference of about {size}."
relation:
  levels:
    differ: "{outcome} <strong>differed across the {count} levels of {predictor}</strong> ({p_value:p})."
    differ/trial: "Assignment <strong>made a difference to {outcome}</strong> across the {count} levels of {predictor} ({p_value:p})."
    unclear: "The data <strong>do not show</strong> whether {outcome} varied across the {count} levels of {predictor} ({p_value:p})."
    differ/sized: >-
      Compared with {start}, {outcome} averaged <strong>from {least} to {most}</strong> at the other {others} levels of
      {predictor} ({confidence:level} CIs together: {low} to {high}).
    differ/sized_trial: >-
      Compared with {start}, {outcome} averaged <strong>from {least} to {most}</strong> in the other {others} arms
      ({confidence:level} CIs together: {low} to {high}).
    unclear/sized: >-
      The data do not show whether {outcome} varied with {predictor}: against {start}, the other {others} levels fit
      anything from <strong>{low} to {high}</strong>.
    unclear/sized_trial: >-
      The trial does not show whether {predictor} changes {outcome}: against {start}, the other {others} arms fit
      anything from <strong>{low} to {high}</strong>.
    untested: "The model compares {outcome} across the {count} levels of {predictor}, but cannot test them together."
  levels_tested:
    differ: "Tested together, the {count} groups differed ({p_value:p})."
    unclear: "Tested together, the {count} groups did not clearly differ ({p_value:p})."
  curve:
    differ: "{outcome} <strong>varied with {predictor}</strong>, fitted as a curve ({p_value:p})."
    unclear: "The data <strong>do not show</strong> whether {outcome} varied with {predictor}, fitted as a curve ({p_value:p})."
    untested: "The model fits {outcome} as a curve in {predictor}, but cannot test the curve as a whole."
  settings:
    alike: "{outcome} averaged <strong>from {least} to {most}</strong> {compared}, in {count} comparisons by {moderators}."
    curves: >-
      In {count} comparisons by {moderators}, {outcome} averaged <strong>from {least} to {most}</strong> with {predictor}
      at {end} than at {start:bare}, and <strong>from {second_least} to {second_most}</strong> at {second_end} than at
      {second_start:bare}.
    ends: >-
      The estimates ran from {difference} {compared} when {setting} to {second_difference} when {second_setting}.
    moderated: "The association of {outcome} with {predictor} <strong>differed by {moderators}</strong> ({p_value:p})."
    moderated/trial: "The effect of {predictor} on {outcome} <strong>differed by {moderators}</strong> ({p_value:p})."
    differ: "{outcome} <strong>varied with {predictor}</strong>, taking its {count} comparisons by {moderators} together ({p_value:p})."
    differ/trial: >-
      {predictor} <strong>had an effect on {outcome}</strong>, taking the {count} comparisons by {moderators} together ({p_value:p}).
    unclear: >-
      The data <strong>do not show</strong> whether {outcome} varied with {predictor}, taking its {count} comparisons by
      {moderators} together ({p_value:p}).
    untested: "The model makes {count} comparisons for {predictor} by {moderators}, but cannot test them together."
  negligible: >-
    Every difference in {outcome} across the observed values of {predictor} was <strong>too small to matter</strong>,
    which takes {meaningful}.
  clear:
    higher: "Allowing for {family} comparisons, the average was clearly higher for {higher} than for {start}."
    lower: "Allowing for {family} comparisons, the average was clearly lower for {lower} than for {start}."
    both: "Compared with {start}, and allowing for {family} comparisons, the average was clearly higher for {higher}, and lower for {lower}."
  none_clear_from_reference: "No one level stands out from {start}, after allowing for the number of comparisons."
  usual_range: "From {start:bare} to {end}, which spans most of the data, that comes to {difference} ({interval})."
  chance: "With {count} predictors examined, that could be chance."
  steady_trend: >-
    {outcome} averaged <strong>{difference}</strong> ({interval}) with each step up in {predictor}, from {first} to {last}
    ({p_value:p} for trend).
  bends: "The relation was not a straight line ({p_value:p} for non-linearity)."
  may_be_straight: "A straight line is not ruled out ({p_value:p} for non-linearity)."
  trend: "There was a trend across the ordered levels ({p_value:p})."
  apart: "The levels of {predictor} <strong>cannot be compared</strong> at the same {moderators}, because they do not overlap there."
  partly_apart: "Some levels do not overlap in {moderators}, so their comparisons are extrapolated."
  boundary: "Groups that follow one another in {moderators} are compared where they meet."
  moderation:
    evident: "This association differed by {moderators} ({p_value:p})."
    evident/trial: "The effect differed by {moderators} ({p_value:p})."
    unclear: "The data do not show whether this association differs by {moderators} ({p_value:p})."
    unclear/trial: "The trial does not show whether the effect differs by {moderators} ({p_value:p})."
others:
  evident: "{outcome} also varied with {predictors}."
  negligible: "Any difference by {predictors} was too small to matter."
  chance: "What is seen for {predictors} could be chance, with {count} predictors examined."
  unclear: "For {predictors}, the data do not show whether there is an association."
  none_evident: >-
    The data <strong>do not show</strong> whether {outcome} varied with any of the {count} predictors, after allowing
    for their number.
  none_evident/two: "The data <strong>do not show</strong> whether {outcome} varied with either predictor, allowing for there being two."
  all_negligible: >-
    For each of the {count} predictors, any difference in {outcome} was <strong>too small to matter</strong>, which takes {meaningful}.

context:
  adjusted: "The result is adjusted for {adjusters}."
  crude: "Without that adjustment the figure is {estimate}."
  held_equal: "Each comparison holds the other predictors equal."
  many: "With {count} predictors, one may stand out by chance alone: the words allow for that, and the intervals do not."
  association: "An association does not show cause."
  uncontrolled: "With no group to compare, a change does not show its cause: it can come from time alone, or from choosing subjects at their worst."
  randomised: "With {exposure} assigned at random, a difference can be read as its effect."
  randomised/losses: "With {exposure} assigned at random, a difference can be read as its effect, unless those left out of the analysis biased it."
  absent_reference: "No row here has {absent} for {predictor}, so {used} is the reference."
  no_intercept: "The model has no intercept, as the analyst chose."
  itself: "{outcome}"
  explained: "The model accounts for {share:percent} of the variation in {outcome}."
  explained_by_chance: >-
    The model accounts for {share:percent} of the variation in {outcome}, or {adjusted:percent} after allowing
    for what its predictors would fit by chance.
trust:
  fully: "The checks found no problem that changes the conclusions."
  partly: "The checks found no problem that changes the conclusions, though some could not be made."
  but_sensitive: "The answer did not hold in every sensitivity analysis, so it depends on how the data are analysed."
  overturned: "The answer did not hold in every sensitivity analysis."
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
  negative_limit: >-
    <strong>A prediction interval reaches below zero, though no value of {outcome} does.</strong> Read that limit as zero,
    and the interval as rough.
  negative: "<strong>A prediction is below zero, though no value of {outcome} is: the model fails there.</strong>"

changes:
  since: "<strong>Since the report of {date}:</strong>"
  rows:
    same: "The number of rows used is the same."
    changed: "Rows used went from {before} to {after}."
  estimate:
    same: "The main estimate is the same."
    changed: "The main estimate went from {before} to {after}."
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
