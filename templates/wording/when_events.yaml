# The sentences that a yes-or-no outcome and a count share. {noun} is "risk" or "rate".
when_events:
  question.plain: "How did {figure} of {outcome} vary with {predictors}?"
  question.adjusted: "How did {figure} of {outcome} vary with {predictors}, allowing for {adjusters}?"
  headline: "Difference in {figure} of {outcome}: {label}"
  caused.higher: "raised {figure} of {outcome} by <strong>{size}</strong>"
  caused.lower: "lowered {figure} of {outcome} by <strong>{size}</strong>"
  effect.step.clear: "{figure:capital} of {outcome} was <strong>{difference}</strong> ({interval}) for {change}."
  effect.step.clear/trial: &caused "{cause:capital} {caused} ({sizes})."
  effect.step.unclear: >-
    The data do not show whether {figure} of {outcome} varied with {predictor}: they fit anything from
    <strong>{low} to {high}</strong> for {change}.
  effect.span.clear: &clear "{figure:capital} of {outcome} was <strong>{difference}</strong> {change} ({interval})."
  effect.span.clear/trial: *caused
  effect.span.unclear: &unclear >-
    The data do not show whether {figure} of {outcome} was higher or lower {change}: they fit anything from
    <strong>{low} to {high}</strong>.
  effect.pair.clear: *clear
  effect.pair.clear/trial: *caused
  effect.pair.unclear: *unclear
  effect.pair.unclear/trial: >-
    The trial does not show whether {cause} changes {figure} of {outcome}: the data fit anything from
    <strong>{low} to {high}</strong>.
  effect.sides.level: "where {predictor} was {value}"
  effect.sides.level/named: "in the {value} group"
  effect.sides.other: "where it was {value}"
  effect.sides.other/named: "in the {value} group"
  effect.sides.clear: >-
    {figure:capital} of {outcome} was <strong>{at_end}</strong> {end_side} against <strong>{at_start}</strong>
    {start_side}: {difference} ({interval}).
  effect.sides.unclear: >-
    The data <strong>do not show</strong> whether {figure} of {outcome} differed by {predictor}. It was {at_end} {end_side}
    against {at_start} {start_side}, and the data fit anything from <strong>{low} to {high}</strong>.
  effect.sides.unclear/trial: >-
    The trial <strong>does not show</strong> whether {predictor} changes {figure} of {outcome}. It was {at_end} {end_side}
    against {at_start} {start_side}, and the data fit anything from <strong>{low} to {high}</strong>.
  effect.sides.negligible: >-
    {figure:capital} of {outcome} was {at_end} {end_side} against {at_start} {start_side}. Any difference was
    <strong>too small to matter</strong>: the data fit {low} to {high}, and it takes {meaningful} to matter.
  effect.sides.unbounded: >-
    {figure:capital} of {outcome} was <strong>{at_end}</strong> {end_side} against <strong>{at_start}</strong>
    {start_side}, as observed. The model can give no estimate of the difference, and no interval.
  effect.sides.observed: >-
    {figure:capital} of {outcome} was <strong>{at_end}</strong> {end_side} against <strong>{at_start}</strong>
    {start_side}, as observed: {difference} ({interval}).
  effect.change.clear: >-
    As {time} went from {before} to {after}, {figure} of {outcome} ended <strong>{difference}</strong> where {predictor}
    was {end} than if {changing} had changed in the same proportion as for {start} ({interval}). This is a difference in differences.
  effect.change.unclear: >-
    The data do not show whether {figure} of {outcome} changed differently {change}, as {time} went from {before} to {after}:
    it ended anything from <strong>{low} to {high}</strong> than if {changing} had changed in the same proportion.
  effect.one_figure: "{figure:capital} of {outcome} was <strong>{value}</strong> ({confidence:level} CI {low} to {high})."
  two.levels: >-
    {figure:capital} of {outcome} was <strong>{difference}</strong> ({interval}) where {predictor} was {end}, and
    <strong>{second_difference}</strong> ({second_interval}) where it was {second_end}, each compared with {start}.
  two.levels/trial: &both "{cause:capital} {caused} ({sizes}), and {second_cause} {second_caused} ({second_sizes})."
  two.levels/named: >-
    Compared with the {start} group, {figure} of {outcome} was <strong>{difference}</strong> in the {end} group ({interval})
    and <strong>{second_difference}</strong> in the {second_end} group ({second_interval}).
  two.curve: >-
    {figure:capital} of {outcome} was <strong>{difference}</strong> with {predictor} at {end} than at {start:bare} ({interval}),
    and <strong>{second_difference}</strong> at {second_end} than at {second_start:bare} ({second_interval}).
  two.curve/trial: *both
  two.settings: >-
    {figure:capital} of {outcome} was <strong>{difference}</strong> ({interval}) {compared} when {setting}, and
    <strong>{second_difference}</strong> ({second_interval}) when {second_setting}.
  two.first_open: "The first interval also fits no difference, which leaves that direction open."
  two.second_open: "The second interval also fits no difference, which leaves that direction open."
  relation.levels.differ: "{figure:capital} of {outcome} <strong>differed across the {count} levels of {predictor}</strong> ({p_value:p})."
  relation.levels.unclear: "The data <strong>do not show</strong> whether {figure} of {outcome} varied across the {count} levels of {predictor} ({p_value:p})."
  relation.levels.unclear/sized: >-
    The data do not show whether {figure} of {outcome} varied with {predictor}: against {start}, the other {others}
    levels fit anything from <strong>{low} to {high}</strong>.
  relation.levels.unclear/sized_trial: >-
    The trial does not show whether {predictor} changes {figure} of {outcome}: against {start}, the other {others} arms
    fit anything from <strong>{low} to {high}</strong>.
  relation.levels.differ/sized: >-
    Compared with {start}, {figure} of {outcome} was <strong>from {least} to {most}</strong> at the other {others} levels of
    {predictor} ({confidence:level} CIs together: {low} to {high}).
  relation.levels.differ/sized_trial: >-
    Compared with {start}, {figure} of {outcome} was <strong>from {least} to {most}</strong> in the other {others} arms
    ({confidence:level} CIs together: {low} to {high}).
  relation.settings.alike: "{figure:capital} of {outcome} was <strong>from {least} to {most}</strong> {compared}, in {count} comparisons by {moderators}."
  relation.settings.curves: >-
    In {count} comparisons by {moderators}, {figure} of {outcome} was <strong>from {least} to {most}</strong> with {predictor}
    at {end} than at {start:bare}, and <strong>from {second_least} to {second_most}</strong> at {second_end} than at
    {second_start:bare}.
  relation.clear.higher: "Allowing for {family} comparisons, {figure} was clearly higher for {higher} than for {start}."
  relation.clear.lower: "Allowing for {family} comparisons, {figure} was clearly lower for {lower} than for {start}."
  relation.clear.both: "Compared with {start}, and allowing for {family} comparisons, {figure} was clearly higher for {higher}, and lower for {lower}."
  relation.steady_trend: >-
    {figure:capital} of {outcome} was <strong>{difference}</strong> ({interval}) with each step up in {predictor}, from {first} to
    {last} ({p_value:p} for trend).
  relation.bends: "The relation was not a straight line in the {link} ({p_value:p} for non-linearity)."
  relation.may_be_straight: "A straight line in the {link} is not ruled out ({p_value:p} for non-linearity)."
  relation.settings.differ: >-
    {figure:capital} of {outcome} <strong>varied with {predictor}</strong>, taking its {count} comparisons by {moderators}
    together ({p_value:p}).
  relation.settings.differ/trial: >-
    {predictor} <strong>had an effect on {figure} of {outcome}</strong>, taking the {count} comparisons by {moderators}
    together ({p_value:p}).
  relation.settings.unclear: >-
    The data <strong>do not show</strong> whether {figure} of {outcome} varied with {predictor}, taking its {count}
    comparisons by {moderators} together ({p_value:p}).
  relation.curve.differ: "{figure:capital} of {outcome} <strong>varied with {predictor}</strong>, fitted as a curve ({p_value:p})."
  relation.curve.unclear: "The data <strong>do not show</strong> whether {figure} of {outcome} varied with {predictor}, fitted as a curve ({p_value:p})."
  others.evident: "{figure:capital} also varied with {predictors}."
  trust.perfect: "The predictors tell every row’s outcome exactly. See whether it was worked out from them."
  coefficients.intercept: "The intercept puts {figure} of {outcome} at {value} where each number is zero and each category is at its reference."
  coefficients.disagree: >-
    <strong>The two methods disagree on whether zero is ruled out</strong> for {terms}. The words in this report
    follow the robust interval, which assumes less.
  section.checks_lead: "A verdict asks whether a departure from the model changes the conclusions."
  caption.forest.title: "Differences in {figure} of {outcome}."
  caption.forest.means: "The top panel shows each group’s {noun}, and the bottom one the differences."
  caption.curve.title: "{figure:capital} of {outcome} against {predictor}."
  caption.curve.average: "The fitted {noun}, shaded with its {confidence:level} confidence interval (CI)."
  caption.curve.average_points: "Each point is a fitted {noun}; its bar is the {confidence:level} confidence interval (CI)."
  caption.curve.times: "Each point is what was observed in a group with similar values."
  caption.curve.adjusted: "The line and the points are adjusted for the other predictors."
  axis.difference: "Difference in {figure} of {outcome} ({unit})"
  axis.heading.mean: "{noun:capital} ({confidence:level} CI)"
  axis.means.mean: "{noun:capital}: {outcome}"
  axis.means.adjusted_mean: "Adjusted {noun}: {outcome}"
  axis.outcome: "{noun:capital}: {outcome}"
  column.mean: "Adjusted {noun} ({confidence:level}\_CI)"
  column.t: "z"
  column.nested: "Nested Wald test"
  cell.f_test: "χ²({df}) = {chi_squared}"
  table.effects.caption: "Difference in {figure} of {outcome} ({unit}), n\_=\_{n}"
  table.effects.means: "Adjusted {noun}s ({per}) are predicted for every row used, at that level, and averaged."
  table.coefficients.caption: "Coefficients of the {regression} regression of {outcome}, n\_=\_{n}"
  table.coefficients.critical: ""
  table.compared.reading: >-
    Lower AIC and BIC are better. Where one model contains the other, a small p says that the larger fits better; the
    reported p uses {method} standard errors.
  table.models.caption: "Difference in {figure} of {outcome} ({unit}) by {exposure}, under each model"
  table.predictions.caption: "Predicted {noun}s of {outcome}"
  table.predictions.average: "The confidence interval ({method}) is for {figure} among all such rows."
  table.predictions.new_row: ""
  table.equation.caption: "How to predict {figure} of {outcome}"
  predict.example: "For example, where {at:all}, the total is {total} and the predicted {noun} is {value}."
  predict.scored.all: "The file scored.csv has a predicted {noun} with its interval for every new row (n\_=\_{rows})."
  predict.scored.some: >-
    The file scored.csv has a predicted {noun} with its interval for {scored} of the {rows} new rows, and gives the reason
    beside each row that has none.
  subgroups.title: "Differences in {figure} of {outcome} with {exposure}, by subgroup."
  subgroups.title/common: "Difference in {figure} of {outcome} by subgroup ({label})."
  subgroups.caption.no_rows: "A subgroup is not estimated where it has no events, or too few rows at the values that are compared."
  study.methods.interaction: >-
    The test of interaction was the Wald test that the levels’ estimates were equal in the {link}, with approximate
    Hotelling degrees of freedom, allowing for any clusters that the levels shared.
  study.methods.validation: "We estimated the accuracy of prediction by {folds}-fold cross-validation, keeping any cluster in one fold."
  methods.squares.ordinary: "{regression}"
  methods.means: ""
  methods.scale: >-
    {noun:capital}s were standardised: we predicted every row used at each value compared, and averaged. Intervals for
    their differences, and for their ratios on the log scale, came by the delta method.
  methods.meaningful: "We took {meaningful} as the smallest difference that matters, and judged whole confidence intervals against it."
  methods.perfect_fit: "The predictors told every outcome exactly, so the fit could not be examined."
  checks.perfect_fit.detail: "The model tells every row’s outcome exactly, so there is no misfit to examine."
  checks.perfect_fit.brief: "The fit is perfect, so there is nothing to check."
  checks.sample_size.title: "Number of events"
  checks.sample_size.heading: "Number of events"
  checks.linearity.how_to_read: "Each point is what was observed in a group of rows, with its 95% range. The orange line is the model’s; points that bow away from it show the wrong shape."
  checks.linearity.slight.detail: "The data depart from the model’s shape ({p_value:p}), but only slightly."
  checks.linearity.curved.detail: "{figure:capital} of {outcome} does not follow {predictors} in the steady way that the model assumes, so one slope misdescribes it."
  checks.linearity.more_curved.detail: "{figure:capital} of {outcome} bends more with {predictors} than the fitted curve can."
  checks.linearity.slight_interaction.detail: "The associations of {predictors} depend somewhat on each other ({p_value:p}). The estimates are averages over that."
  checks.linearity.misshapen.detail: "The data depart from the model’s shape, so the estimates may misdescribe them."
  checks.linearity.misshapen.advice: "Look at the plots, and for a variable that the model lacks."
  checks.linearity.rests_on_no_intercept.detail: "The model forces the {link} to be zero where the predictors are zero, and the answer depends on that."
  checks.linearity.straight_in_logs.advice: "Take logs: under predictors, change to <code>{entry}</code>."
  funnel.found.none: "{figure:capital} of {outcome} was <strong>within the expected range for every {predictor}</strong>, of the {count} compared."
  funnel.found.above: "{figure:capital} of {outcome} was <strong>above the expected range for {above}</strong>: {outside} of the {count} compared."
  funnel.found.below: "{figure:capital} of {outcome} was <strong>below the expected range for {below}</strong>: {outside} of the {count} compared."
  funnel.found.both: >-
    {figure:capital} of {outcome} was <strong>above the expected range for {above}, and below it for {below}</strong>:
    {outside} of the {count} compared.
  funnel.described: "For {level}, {figure} was {mean}, where {low} to {high} was expected."
  funnel.described/adjusted: "Allowing for case mix, {figure} for {level} was {mean}, where {low} to {high} was expected."
  funnel.variation.usual: "The groups commonly differ from {figure} of all by about {size} beyond chance, and the expected range allows for that."
  funnel.headline.label: "{figure:capital} of {outcome} over every {predictor}"
  funnel.caption.dots: "Each point is {figure} in one group. Those further right are known more precisely, mostly because they are larger."
  funnel.caption.dots/adjusted: "Each point is {figure} in one group, allowing for case mix. Those further right are known more precisely, mostly because they are larger."
  funnel.axis.centre: "All together"
  funnel.column.difference: "Difference from {figure} of all"
  funnel.methods.compared: >-
    Each level of {predictor} was compared with all rows on a funnel plot, by indirect standardisation: its events over
    those expected from any other predictors, times {figure} of all.
  funnel.methods.limits: >-
    The {confidence:level} control limits have Šidák’s correction for {count} levels, and Cornish and Fisher’s for the
    skewness of a count.
  table.funnel.caption: "{figure:capital} of {outcome} by {predictor}, against that of all"
  table.funnel.adjusted: "Each figure is the group’s observed over its expected events, times {figure} of all."
  privacy.funnel: "Another {count} are withheld for privacy, as there are too few subjects or events to show, and nothing is said of them."
  privacy.funnel/one: "One more has too few subjects or events to be shown, and nothing is said of it."
  pooled.every_site: "At each of the {count} sites, {figure} of {outcome} was <strong>from {least} to {most}</strong> {compared}."
  pooled.gap.no_rows: >-
    Not in the estimate for “{label}”, having no rows or no events to compare, or having chosen other values where
    <code>model.primary</code> names none: {sites}.
  pooled.gap.small_group: "Not in the estimate for “{label}”, as a group has fewer than {min_count} subjects or events: {sites}. Leaving out sites for their few events can bias it."
  pooled.caption.pooled_title: "Differences in {figure} of {outcome}, over all sites."
  pooled.methods.sites: "At each site, {outcome} was modelled on {predictors} by {regression} regression (standard errors: {methods}), as its own report describes."
  table.pooled.caption: "Pooled difference in {figure} of {outcome} ({unit})"
  table.pooled_coefficients.plain: "Estimates are in the {link}, per one unit of each column. τ is the standard deviation of the sites’ true values. Each term is pooled on its own."
  table.pooled_coefficients.unpooled: >-
    A site is left out of a term that it lacks or cannot estimate, that rests there on a withheld group, or that it measures
    from other knots, another date or another reference level. The CSV tables list these.
  secondary.axis: "Difference in {noun} ({unit})"
  subgroups.caption.stand_in: "Where a subgroup rests on one row or cluster, its interval rests on the model alone."
  table.effects.stand_in: "Where a comparison rests on one row or cluster, its interval rests on the model alone."
  privacy.brief.groups: "Figures on groups of fewer than {count} {who}, such as those with an event, are withheld."
  privacy.answer.all: "The result for {predictor} is withheld for privacy, because a group, or those in it with or without an event, number fewer than {count} {who}."
  privacy.answer.primary: "The main comparison, {label}, is withheld for privacy, because a group, or those in it with or without an event, number fewer than {count} {who}."
  privacy.answer.remedy: "More rows, or merging small groups, would give a result that can be shown."
  privacy.note.individual: "Minima, maxima and the values of flagged rows are withheld. To see single rows, set <code>individuals: show</code> under <code>privacy</code>."
  study.methods.secondary: >-
    The secondary outcomes were {outcomes:all}. Each was analysed and checked by the model for its kind, which for a
    measurement is least squares, on the rows that it could use.
  study.methods.secondary/one: >-
    The secondary outcome was {outcomes}. It was analysed and checked by the model for its kind, which for a measurement
    is least squares, on the rows that it could use.
