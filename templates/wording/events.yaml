# Yes-or-no outcomes and counts. A slot that a sentence is not given is filled from `words`, which each overlay sets.
events:
  frequency: "{value} in {times}"
  frequency/rate: "{value} {per}"
  frequency/each: "{value} each"
  per: "%"
  per/rate: "{per}"
  per/each: "events each"
  per_time: "per {times} {unit}"
  per_time/one: "per {unit}"
  per_time/unnamed: "per {times} units of {follow_up}"
  per_time/one_unnamed: "per unit of {follow_up}"
  ratio: "The {noun} ratio was {ratio}."
  ratio/differs_by: "Against the {noun} had they changed alike, the ratio was {ratio}."
  ratios: "Against {start}, the {noun} ratio was {ratios}."
  among_pairs: "Each such interval allows for {family} comparisons."
  no_ratio: "No ratio can be estimated, so the difference is that of the risks as observed, with Newcombe’s interval."
  none_against: >-
    The data give <strong>no {noun} ratio</strong> of {outcome} between {start} and the other groups of {predictor},
    because some group had no events, or only events.
  tested:
    differ: "The groups differed by more than chance would explain ({p:p})."
    unclear: "The data do not show whether the groups differ by more than chance ({p:p})."
  not_adjusted: "As a group had no events, or only events, the result is as observed, and is not adjusted for {adjusters}."
  partly_adjusted: >-
    A comparison with a group that had no events, or only events, is as observed. Any other is adjusted for {adjusters}.
  borderline: "The evidence is borderline: this interval excludes zero, but the model’s own test finds no clear difference."
  scaled: "That is {value} ({confidence:level} CI {low} to {high})."
  needed:
    fewer: >-
      For every {number} assigned to {end} rather than {start:bare}, one fewer would have the event (the {name};
      {confidence:level} CI {fewest} to {most}).
    more: >-
      For every {number} assigned to {end} rather than {start:bare}, one more would have the event (the {name};
      {confidence:level} CI {fewest} to {most}).
    to_treat: "number needed to treat"
    to_harm: "number needed to harm"
  each: "The {noun} was {groups}."
  each/observed: "The {noun} as observed was {groups}."
  at: "{value} for {level}"
  group: "{events} of {count} for {level}"
  observed: "The event was seen in {groups}."
  defined: "The event is {event} in {outcome}."
effect:
  observed: "As observed, {figure} of {outcome} was <strong>{difference}</strong> {compared} ({interval}). There is no ratio, as a group had no events."
  unbounded: >-
    The data give <strong>no estimate</strong> of how much higher or lower {figure} of {outcome} was {compared}, because
    some group had no events, or only events.
predict:
  unbounded: "There is no equation, because a coefficient runs to infinity. Merge the group that has no events with another."
methods:
  offset: "The log of {follow_up} was the offset."
  newcombe: "Where a group had no events, or only events, we compared the observed risks, with Newcombe’s score interval."
  wilson: "A single risk among independent rows had Wilson’s interval."
  exact_poisson: "Where there were no events, observed rates had exact Poisson (Garwood) limits."
  mover: "The interval for the difference of two such rates came from their limits, by Zou and Donner’s method (MOVER)."
  score_test: "A comparison whose estimate ran to infinity had Rao’s score test."
trend:
  rose: rose
  fell: fell
table:
  effects:
    observed: "A difference from a group with no events, or only events, cannot be adjusted, and is as observed in both columns."
  measures:
    caption: "{noun:capital}s of {outcome} ({per}) and their ratios, with {confidence:level} confidence intervals"
    standardised: "Each {noun} is standardised: predicted for every row used, at that value, and averaged."
    steps: "For a number, the reference is its mean (geometric, if logged), and the other {noun} is one step higher."
    observed: "Where a group has no events, or only events, no ratio can be estimated, and any {noun}s are as observed."
    odds: "An odds ratio is further from 1 than the risk ratio, and is not to be read as one."
  likelihood:
    caption: "Fit of the model"
    c_statistic: "The C statistic is 0.5 where the model tells nothing of who has the event, and 1 where it tells all."
    dispersion: "The dispersion is the variance of the counts, as a multiple of a Poisson model’s."
    undefined: "A dash marks what is not defined for this model."
column:
  measure: {
    end: "{noun:capital}", start: "{noun:capital} at the reference", difference: Difference, ratio: "{noun:capital} ratio",
    odds_ratio: Odds ratio,
  }
  deviance: Deviance
  c_statistic: C statistic
  dispersion: Dispersion
  exponent: "Ratio ({confidence:level}\_CI)"
cell:
  unbounded: "Not estimable"
coefficients:
  unbounded: "For {terms}, the estimate runs to infinity, because some group has no events, or only events. The others stand. If that group is a reference level, name another."
row:
  event: "{variable}: {event}"
axis:
  observed: "Observed"
  dispersion: "Variance ÷ Poisson’s"
checks:
  no_estimate:
    brief: "The model has no estimate to check."
    detail: "The estimate runs to infinity, so there is no telling how a departure from the model would move it."
  sample_size:
    hardly_any_events:
      brief: "Fewer than {fewest} rows had an event, too few to trust the result."
      brief/without: "Fewer than {fewest} rows were without the event, too few to trust the result."
      detail: >-
        Fewer than {fewest} rows had an event. However many rows there are, that is too few to check the model, the
        intervals are only rough, and one event more or less could change the answer.
      detail/without: >-
        Fewer than {fewest} rows were without the event. However many rows there are, that is too few to check the model,
        the intervals are only rough, and one such row more or less could change the answer.
      advice: "Treat the result as a first look, and add rows or follow-up. If rows were filtered or split, widen <code>data.where</code> or drop <code>split_by</code>."
    events_overfitted:
      brief: "Only {events} rows with an event for {coefficients} coefficients, too few to trust the result."
      brief/without: "Only {events} rows without the event for {coefficients} coefficients, too few to trust the result."
      detail: "With {events} rows that had an event for {coefficients} coefficients, the model can fit chance patterns, and tends to overstate ratios."
      detail/without: "With {events} rows without the event for {coefficients} coefficients, the model can fit chance patterns, and tends to overstate ratios."
      advice: "Add rows, shorten <code>predictors</code>, or merge categories with <code>levels</code>."
    sparse_group:
      brief: "In one group, very few had the event, or very few did not, so the interval may be too narrow."
      detail: >-
        In one of the groups compared, very few rows had the event, or very few were without it. One more such row would
        move its risk a long way, and the interval of the difference may be too narrow.
      advice: "Read the interval as rough. Add rows, or merge the group with another under <code>levels</code>."
    modest_events:
      brief: "Only {events} rows had an event, so the checks can miss things."
      brief/without: "Only {events} rows were without the event, so the checks can miss things."
      detail: "There are {events} rows with an event. That is workable for a model of this size, but the checks have little power."
      detail/without: "There are {events} rows without the event. That is workable for a model of this size, but the checks have little power."
    enough_events:
      brief: "Enough events for a model of this size."
      detail: "There are {events} rows with an event, at least 10 for each coefficient."
      detail/without: "There are {events} rows without the event, and more with it: at least 10 for each coefficient."
  separation:
    title: "Groups without events"
    heading: "Groups without events (separation)"
    finite:
      brief: "Every coefficient can be estimated."
      detail: "No group that the model singles out has no events, or only events."
    beside_answer:
      brief: "Some group of {predictors} has no events, or only events; the answer stands."
      detail: "Some group of {predictors} has no events, or only events, so its coefficient cannot be estimated. The answer does not need it."
    as_observed:
      brief: "One group has no events, or only events, so there is a difference but no ratio."
      detail: >-
        Some group of {predictors} has no events, or only events, so no ratio can be estimated. The difference is that of
        the {noun}s as observed, with an interval that holds for such data.
    overdispersed:
      brief: "One group has no events, and the counts vary more than its interval assumes."
      detail: >-
        Some group of {predictors} has no events, so the difference is that of the rates as observed. Its interval takes
        events to be independent, but the other counts vary more than that, so it is too narrow.
      advice: "Compare who had any event: make that a column under <code>derive</code> and a secondary outcome."
    unadjusted:
      brief: "Some group of {predictors} has no events, or only events, so its comparison is not adjusted."
      detail: >-
        Some group of {predictors} has no events, or only events, so the model cannot estimate its comparison. The
        difference shown for it is that of the {noun}s as observed, and allows for none of the other predictors.
      advice: &merge "Merge the group with another under <code>levels</code>, or add rows."
    no_answer:
      brief: "Some group of {predictors} has no events, or only events, so its comparison has no estimate."
      detail: >-
        Some group of {predictors} has no events, or only events, so the model can give its comparison neither a size nor
        an interval. That is no evidence of there being no difference.
      advice: *merge
    complete:
      brief: "The predictors tell exactly who had the event, so the model has no estimates."
      detail: >-
        Who had the event follows exactly from {predictors}, so the model has no estimates. That happens by chance
        with few events, and whenever the outcome was worked out from a predictor.
      advice: "Remove any predictor from which the outcome follows, or shorten <code>predictors</code>."
  calibration:
    title: "Fitted against observed"
    heading: "Fitted against observed (calibration)"
    how_to_read: "Each point is a group of rows, with its 95% range. Where the model is right, the points follow the orange line."
    agrees:
      brief: "What the model expects agrees with what was observed."
      detail: "From the rows that the model puts lowest to those that it puts highest, it does not clearly miss what was observed."
    departs:
      brief: "The fitted figures miss somewhat where they are highest or lowest."
      detail: >-
        The model’s figures depart from what was observed, between the rows that it puts lowest and highest ({p_value:p}). That
        matters less for a comparison averaged over all rows than for one row’s prediction.
    misleads_predictions:
      brief: "The predictions are too high for some rows and too low for others."
      detail: "The model’s figures depart from what was observed ({p_value:p}), so its predictions are too high for some rows and too low for others."
      advice: "Try a <code>spline</code> for the strongest numeric predictor, or an <code>interaction</code> of the strongest two."
  overdispersion:
    title: "Spread of the counts"
    heading: "Spread of the counts (overdispersion)"
    how_to_read: "Each point is a group of rows. Points above the orange line vary more than chance alone would make them."
    as_expected:
      brief: "The counts vary no more than chance would make them."
      detail: "The variance of the counts is {dispersion:rough} times that of a Poisson model, which is not clearly and materially more."
    allowed_for:
      brief: "The counts vary more than chance alone explains; the intervals allow for that."
      detail: "The variance of the counts is {dispersion:rough} times that of a Poisson model, as is usual. The confidence intervals allow for that."
    too_narrow:
      brief: "The counts vary more than the intervals assume, so these are too narrow."
      detail: >-
        The variance of the counts is {dispersion:rough} times what the chosen intervals assume. Allowing for that makes a
        standard error {understated:percent} larger, so the results look more certain than they are.
      advice: "Use <code>standard_errors: robust</code>."
    held_by_few:
      brief: "A few rows hold most of the events, so the intervals may be too narrow."
      detail: >-
        The variance of the counts is {dispersion:rough} times that of a Poisson model, and a few rows hold most of the
        events. Another sample with more or fewer such rows could give quite another answer.
      advice: "Check the largest counts. To see whether the answer holds for having any event, make that a column under <code>derive</code> and a secondary outcome."
  influence:
    no_row_matters:
      brief: "No few rows drive the answer."
      detail: "Leaving out the most influential rows moves no estimate materially."
    one_row_nudges:
      brief: "Leaving out {named_rows} moves the estimate somewhat."
      detail: "Leaving out {named_rows} moves the estimate for {predictor} by more than its standard error, though other rows are not far behind."
    rows_move_answer:
      brief: "The answer for {predictor} depends on {named_rows}."
      detail: "The estimate for {predictor} depends on {named_rows}, with far more influence than any other row."
      advice: &check_rows "Check {named_rows} against the source. If the values are right, report the answer both ways, with a <code>where</code> under <code>sensitivity</code>."
    remote_rows:
      brief: "The answer for {predictor} depends on {named_rows}, far out in {column}."
      detail: "The estimate for {predictor} depends on {named_rows}, far from all the others in {column}, as a mistyped value or another unit would be."
      advice: *check_rows
words:
  noun: mean
