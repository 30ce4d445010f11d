# A study's further analyses: other models, secondary outcomes, sensitivity analyses and subgroups.
study:
  quoted: "“{name}”"
  repeated: "{rows}\_({subjects})"
  not_done: "Not done"
  failed: "<strong>▲ Not done: {name}.</strong> The reason: {error}"
  failures: "<strong>{count} further analyses could not be done</strong>; the results say why."
  failures/one: "<strong>One further analysis could not be done</strong>; the results say why."
  caution: "<strong>▲ Caution for {names:all}.</strong>"
  continued: "Continued from the figure before, on a scale of its own."
  verdict: {sound: "✓\_Sound", caution: "▲\_Caution"}
  column:
    n: "n"
    n/repeated: "{noun:capital} ({who})"
    group_n: "n"
    mean: "Mean\_(SD)"
    events: "Events"
    either: "Events, or mean\_(SD)"
    estimate: "Estimate ({confidence:level}\_CI)"
    ratio: "Ratio ({confidence:level}\_CI)"
    outcome: "Outcome"
    analysis: "Analysis"
    holm: "Adjusted\_p"
    checks: "Checks"
  term:
    plain: "{label}"
    log: "the log of {label}"
    spline: "{base} (a spline with {df} degrees of freedom)"
    polynomial: "{base} (a polynomial of degree {degree})"
    interaction: "the interaction of {predictors}"
  definition: "For {name}, the main model was fitted {changes:all}."
  definition/same: "For {name}, the main model was fitted as it was."
  change:
    outcome: "with {outcome} as the outcome"
    where: "to the rows that met {conditions:all}"
    imputed: "after multiple imputation ({times} data sets)"
    complete: "to the complete cases"
    added: "with the addition of {added:all}"
    dropped: "without {dropped:all}"
    replaced: "with {added:all} in place of {dropped:all}"
    weighted: "with weights ({column})"
    unweighted: "without weights"
    errors: "with {method} standard errors"
    clustered: "with clusters defined by {column}"
    mixed: "as a mixed model over {time}"
    not_mixed: "without the mixed model, so not allowing for missed visits"
    confidence: "with {confidence:level} intervals"
    key: "with another setting of <code>{key}</code>"
  methods:
    secondary: >-
      The secondary outcomes were {outcomes:all}. Each was analysed and checked like the main outcome, on the rows that
      it could use.
    secondary/one: >-
      The secondary outcome was {outcomes}. It was analysed and checked like the main outcome, on the rows that it could use.
    holm: "We adjusted the {count} secondary outcomes’ p-values by Holm’s method; their intervals were not widened."
    sensitivity: "We made {count} sensitivity analyses."
    held: >-
      The answer was said to hold where the interval led to the same conclusion and the estimate lay inside the main
      analysis’s interval. A changed conclusion was a caution unless a wider interval alone explained it.
    sensitivity/one: "We made one sensitivity analysis."
    subgroups: >-
      We examined subgroups by {variables:all}, one at a time, by fitting the main model within each level, without any
      adjuster that was constant there.
    subgroups/one: >-
      We examined subgroups by {variables} by fitting the main model within each level, without any adjuster that was
      constant there.
    interaction: >-
      The test of interaction was the Wald test that the levels’ estimates were equal, with approximate Hotelling degrees
      of freedom, allowing for any clusters that the levels shared.
    primary_only: "The test was of the primary comparison alone."
    bonferroni: "Subgroups were said to differ only if the p-value for interaction was below {alpha:exact}/{count} (Bonferroni)."
    validation: "We estimated the error of prediction by leave-one-out cross-validation."
    validation/folds: "We estimated the error of prediction by {folds}-fold cross-validation, keeping each cluster in one fold."

compare:
  heading: "The answer under other models"
  name: "{name}"
  definition: "The model “{name}” was adjusted for {terms:all}."
  definition/crude: "The model “{name}” had no other predictor."
  main_definition: "The model as reported was adjusted for {terms:all}."
  main_definition/crude: "The model as reported had no other predictor."
  p: "p"
  p/joint: "p for any difference"
  trend: "p for trend"

secondary:
  heading: "Secondary outcomes"
  predictors: "the predictors"
  outcome: "{outcome}"
  outcome/unit: "{outcome:unit}"
  opening: "Among {count} secondary outcomes, and allowing for that many tests"
  opening/one: "For the secondary outcome"
  in_primary: "{opening}, and in the primary comparison"
  shown: "{opening}, {outcomes} <strong>varied with {exposure}</strong>."
  shown/trial: "{opening}, {exposure} <strong>had an effect on {outcomes}</strong>."
  unclear: "{opening}, the data <strong>do not show</strong> whether {outcomes} varied with {exposure}."
  unclear/trial: "{opening}, the trial <strong>does not show</strong> whether {exposure} had an effect on {outcomes}."
  rest: "For {outcomes}, the data do not show whether there is an association."
  rest/trial: "For {outcomes}, the trial does not show whether there is an effect."
  alone: "A difference was seen in {outcomes}, but among {count} secondary outcomes it could be chance."
  any: "any of {outcomes}"
  cautioned: "The checks give a caution for {outcomes}."
  axis: "Difference ({unit})"
  axis/standardised: "Difference, in standard deviations of each outcome"
  title: "Secondary outcomes."
  title/common: "Secondary outcomes ({label})."
  caption:
    lead: &dots "Each dot is an estimate, and its line is the {confidence:level} confidence interval (CI)."
    standardised: >-
      The outcomes have different units, so each is drawn in its own standard deviations among the rows used; the
      figures beside it are in its own unit.
    hollow: "A hollow dot marks an analysis with a caution."

sensitivity:
  heading: "Sensitivity analyses"
  main: "Main analysis"
  subject: "{outcome}"
  subject/unit: "{outcome} ({unit})"
  all_held: "<strong>The answer held</strong> in all {count} sensitivity analyses."
  all_held/one: "<strong>The answer held</strong> in the sensitivity analysis, {names}."
  all_held/two: "<strong>The answer held</strong> in both sensitivity analyses."
  all_open: "The direction stayed open in all {count} sensitivity analyses."
  all_open/one: "The direction stayed open in the sensitivity analysis, {names}."
  all_open/two: "The direction stayed open in both sensitivity analyses."
  mixed: "Among the sensitivity analyses, {clauses}."
  mixed/one: "In the sensitivity analysis, {clauses}."
  with_estimate: "{name} ({difference})"
  same_cautions: "The same checks warn as in the main analysis."
  clauses: "{first}; {rest}"
  clause:
    reversed: "<strong>the direction reversed</strong> under {names}"
    reversed/some: "<strong>a comparison reversed its direction</strong> under {names}"
    lost: "<strong>the answer did not hold</strong> under {names}, where the interval included zero"
    lost/some: "<strong>a comparison did not hold</strong> under {names}, where its interval included zero"
    appeared: "<strong>a difference appeared</strong> under {names} that the main analysis leaves open"
    larger: "<strong>the difference was larger, and may matter</strong>, under {names}"
    unconfirmed: "<strong>the interval included zero</strong> under {names}, which neither confirms nor contradicts the answer"
    not_small: "<strong>a difference that matters was no longer ruled out</strong> under {names}"
    weakened: "the estimate was similar under {names}, but <strong>its interval included zero</strong>"
    weakened/some: "the estimates were similar under {names}, but <strong>an interval came to include zero</strong>"
    moved: "<strong>the size of the difference changed</strong> under {names}, but not the conclusion"
    moved/some: "<strong>the size of a difference changed</strong> under {names}, but not the conclusions"
    direction: "the direction held under {names}, on another scale"
    partly: "the conclusions held under {names} for those comparisons that could be made there"
    held: "the answer held under {names}"
    open: "the direction stayed open under {names}"
    other: "{names} made other comparisons, which cannot be set beside the main ones"
    failed: "{names} <strong>could not be done</strong>"

subgroups:
  heading: "Subgroups"
  overall: "Overall, {sentence:small}"
  subject: "the association"
  subject/trial: "the effect"
  tested: "{variable} ({p_value:p} for interaction)"
  tested/without: "{variable}"
  differed: "{subject:capital} <strong>differed by {tested}</strong>."
  chance: "With {count} subgroup analyses, the difference in {subject} by {tested} could be chance."
  unclear: "For {tested}, the data do not show whether {subject} differed between subgroups."
  untested: "For {tested}, the data cannot test whether {subject} differed between subgroups."
  reading: "Go by the test of interaction, and not by whether one subgroup’s interval includes zero and another’s does not."
  all: "Overall"
  within: "{group}: {label}"
  levels: "{end} vs {start}"
  interaction: "Interaction {p_value:p}"
  interaction/untested: "Interaction not tested"
  not_estimated: "Not estimated"
  title: "Differences in {outcome} with {exposure}, by subgroup."
  title/common: "Difference in {outcome} by subgroup ({label})."
  caption:
    lead: *dots
    no_rows: "A subgroup is not estimated where it lacks rows at the values that are compared, or has too few for the model."
    stand_in: "Where a subgroup rests on one row or cluster, its interval assumes that all groups scatter alike."
    lacking: "Rows with no value for {variable}: {count}."

table:
  models:
    caption: "Difference in {outcome} ({unit}) by {exposure}, under each model"
    values: "Values are differences with their {confidence:level} confidence intervals."
    same_rows: "Every model used the same {n} rows."
    fewer: "These are the rows that every model can use; the main analysis used {used}."
    blank: "A blank marks a comparison that the model does not make."
    trend: "The test for trend scores the levels 0, 1, 2 and so on."
  secondary:
    caption: "Secondary outcomes"
    caption/common: "Secondary outcomes ({label})"
    own_rows: "Each outcome has its own model, rows and checks."
    observed: "Means are as observed; differences are from the model."
    observed/events: "Events and any means are as observed. Differences, and ratios of risks or rates, are from the model."
    joint: "The p-value beside an outcome tests its comparisons together."
    holm: "The adjusted p allows for the {count} outcomes; the intervals do not."
  sensitivity:
    caption: "Sensitivity analyses of {subject}"
    caption/common: "Sensitivity analyses of {subject}. {label}"
