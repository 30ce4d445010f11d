# Each level against the mean of all: `reference: overall`.
funnel:
  level: "{predictor} {level}"
  level/named: "{level}"
  found:
    none: "{outcome} was <strong>within the expected range for every {predictor}</strong>, of the {count} compared."
    above: "{outcome} was <strong>above the expected range for {above}</strong>: {outside} of the {count} compared."
    below: "{outcome} was <strong>below the expected range for {below}</strong>: {outside} of the {count} compared."
    both: >-
      {outcome} was <strong>above the expected range for {above}, and below it for {below}</strong>: {outside} of the
      {count} compared.
  overall: "The mean of all was {mean}."
  described: "{level} averaged {mean}, where {low} to {high} was expected."
  described/adjusted: "Allowing for case mix, {level} averaged {mean}, where {low} to {high} was expected."
  variation:
    usual: "The groups commonly differ from the mean by about {size} beyond chance, and the expected range allows for that."
    together: "Taken together they differ by more than chance explains ({p_value:p}), though none stands out."
    too_few: "With only {count} groups, the range allows for chance alone, and not for the usual differences between groups."
  reading:
    outside: >-
      A result outside the range is a reason to look further, not a judgement of quality: it can come from how data are
      recorded, or from case mix that the model does not hold.
    within: "That does not show them to be the same: a small group can differ a good deal and stay within its range."
  headline:
    label: "Mean of {outcome} over every {predictor}"
    text: "{mean}; {outside} of {count} outside the expected range"
  caption:
    title: "{outcome} by {predictor}: a funnel plot."
    dots: "Each point is a group’s mean. Those further right are known more precisely, mostly because they are larger."
    dots/adjusted: >-
      Each point is a group’s mean, allowing for case mix. Those further right are known more precisely, mostly because
      they are larger.
    limits: "The shaded range allows for chance, for the number of groups and for the usual differences between them."
    chance: "The shaded range allows for chance and for the number of groups."
    inner: "The dotted lines are the inner 95% limits, which about 1 group in 20 passes by chance, and each bar is a group’s interval."
    marked: "A diamond lies outside the shaded range."
  axis:
    precision: "Precision, as an effective number of {noun}"
    centre: "Mean of all"
  alt: "Funnel plot of {outcome} by {predictor}, with {outside} of {count} points outside the limits."
  column:
    level: "{predictor}"
    rows: "n"
    mean: "Mean ({confidence:level} CI)"
    difference: "Difference from the mean of all"
    limits: "Expected range"
    position: "Position"
    above: "Above the expected range"
    below: "Below it"
  listed: "{levels:all}"
  nobody: "None"
  no_funnel: "Makes other comparisons"
  secondary: "Each outcome has its own model, rows and limits. The limits do not allow for the number of outcomes."
  position: {within: Within, above: "<strong>Above</strong>", below: "<strong>Below</strong>"}
  methods:
    compared: >-
      Each level of {predictor} was compared with the mean of all rows, at the same values of any other predictors, on a
      funnel plot.
    limits: >-
      Its {confidence:level} control limits have Šidák’s correction for {count} levels, and rest on the larger of a level’s
      own robust standard error and the one implied by all the rows.
    overdispersion: >-
      They allow for overdispersion by an additive variance between levels, after Spiegelhalter. That was estimated by
      iterated moments from z-scores winsorised by 10% at each end, and the limits hold around both the overall mean and
      the median level.
    chance: "The levels were too few to estimate overdispersion."
sensitivity:
  clause:
    other_outliers: "<strong>the groups outside the expected range changed</strong> under {names}"
table:
  models:
    uncorrected: "These are ordinary intervals: whether a group stands out is decided by the funnel plot alone."
  funnel_sensitivity: {caption: "Groups outside the expected range for {outcome}, in each analysis"}
  funnel:
    caption: "{outcome:unit} by {predictor}, against the mean of all"
    adjusted: "Each mean is the one that the group would have with the case mix of all the {noun}."
    order: >-
      The order is no ranking. Whether a group stands out is decided by its range alone, and not by the table of
      coefficients, whose tests allow neither for the number of groups nor for their usual differences.
