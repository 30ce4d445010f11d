# The control chart over time, and a site's place among the others.
over_time:
  heading: Over time
  every: {week: week, month: month, quarter: quarter, year: year}
  period: {week: "the week of {day}", quarter: "quarter {quarter} of {year}"}
  side: {higher: higher, lower: lower}
  measure:
    measurement: "{outcome}"
    rate: "the rate of {outcome} per unit of {time}"
  titled: "{measure:capital} ({unit})"
  untitled: "{measure:capital}"
  basis: {adjusted: "from its case mix and the earlier data", plain: "from the earlier data"}
  alert: "{outcome} {side} than expected in {period}"
  signal:
    outside: "<strong>Signal: {measure} was {side} than expected in {period}.</strong>"
    sustained: "<strong>Signal: {measure} has been running {side} than expected, up to {period}.</strong>"
  figures: "In that {every} it was {observed}, where {expected} was expected {basis}."
  better: That is a change for the better.
  worse: That is a change for the worse.
  advice: "Chance is unlikely to explain it, so look for a cause: in care, in who was seen, or in how the data are recorded."
  steady: "<strong>No sign of a change over time:</strong> in {period}, {measure} was in line with what was expected {basis}."
  settled: >-
    <strong>No new signal in {latest}</strong>, but {measure} was {side} than expected in {period}. A lasting change
    becomes what is expected, so see the chart.
  wild_subject: >-
    That leaves aside one subject who was very far from what was expected, and whom the chart’s figures include. Check
    that {every}’s data for a mistyped value.
  wild_earlier: >-
    In {periods:all}, one subject was very far from what was expected, perhaps by a mistyped value. The figures include
    such a subject, but signals are judged without them.
  too_soon: "There are too few earlier data to say whether {measure} has changed from {every} to {every}."
  too_few: "There were too few subjects in {period} to say whether {measure} has changed."
  incomplete: "The data for {period} are not yet complete, so it is not judged."
  undated: "Rows without a usable date in {column} are in no {every}."
  rounded: "For privacy, the figures and counts are rounded. Signals come from the exact ones."
  caption:
    title: "{measure:capital} by {every}: a control chart."
    points: "Each point is one {every}."
    limits: "The dashed line is what was expected {basis}, and the shaded range allows for chance and for the usual variation."
    marked: "A diamond is a signal: a point outside the range, or the end of a run on one side of the line."
    incomplete: "The last {every} is incomplete, and any point for it is hollow."
    withheld: "A {every} whose figure is withheld has no point."
  axis: "{every:capital}"
  alt: "Control chart of {measure} by {every}, with {signals} of {count} points signalling."
  column: {period: "{every:capital}", rows: "n", observed: Observed, expected: Expected, limits: Expected range, state: Signal}
  state:
    baseline: Too early to judge
    incomplete: Incomplete
    small: Too few to say
    judged: None
    higher: "<strong>Higher</strong>"
    lower: "<strong>Lower</strong>"
  table:
    caption: "{titled} by {every}"
    earlier: "These are the latest. The CSV table has them all."
  methods: >-
    Each {every} of {column} was compared with what the model, fitted to the complete rows of earlier ones only, expected
    of its rows. A signal is a point outside 3-sigma limits, or a self-starting CUSUM (k = 0.5) above 3.3. The limits allow
    for the error of that fit, for skew (Wilson and Hilferty), and for overdispersion as in Laney’s chart, estimated from the
    earlier periods’ variance and capped by their successive differences. A lone subject who missed the expected value by
    twice as much as any other does not count towards a signal.

benchmark:
  heading: Among the other sites
  within: "Over all its data, <strong>this site is in line with the others</strong> for {outcome}, among {count} compared."
  usual: >-
    Over all its data, <strong>this site is {side} than the mean of all</strong> for {outcome}. The {count} sites
    commonly differ, though, and it is inside the 95% limits.
  between: >-
    Over all its data, <strong>this site is {side} than most</strong> for {outcome}, among {count} compared. It is outside
    the 95% limits, as about 1 site in 20 is, but inside the 99.8% limits.
  outside: >-
    Over all its data, <strong>this site is clearly {side} than the others</strong> for {outcome}, among {count} compared.
    It is outside the 99.8% limits.
  figures: "Its result is {mean} ({confidence:level} CI {low} to {high}), against {overall} for all sites."
  figures/adjusted: >-
    Allowing for case mix, its result is {mean} ({confidence:level} CI {low} to {high}), against {overall} for all sites.
  reading: >-
    A result outside the limits is a reason to look further, not a judgement of quality. The other sites’ data are as
    they stood when this report was written.
  none:
    few_sites: "There is no comparison with other sites, which needs {count} that are large enough to show and whose data may be used."
    left_out: "This site is not compared with the others: its data are held or waiting, are in other units, or have too few subjects or events to show."
    no_fit: "There is no comparison with other sites, because the model cannot be fitted to all their rows together."
  own: This site
  caption:
    title: "{outcome} at {count} sites: a funnel plot."
    points: "Each point is a site, with its interval. Those further right are known more precisely. Only this site is named."
    limits: "The dotted lines are the 95% limits and the solid ones the 99.8% limits. Both allow for the usual differences between sites."
  alt: "Funnel plot of {outcome} at {count} sites, with this site marked."
  methods: >-
    For the comparison with other sites, one model was fitted to the complete rows of them all, with the same predictors
    and a term for the site. The funnel’s limits allow for overdispersion by an additive variance between sites, after
    Spiegelhalter.
