# The report on all sites together: `pool: true`.
pooled:
  label: "All sites"
  kind: "Pooled report"
  account: "Based on {rows} {noun} from {sites} sites, with no site left out."
  account/some: "Based on {rows} {noun} from {sites} sites. Sites left out: {left_out}."
  over: "Across {count} sites, {sentence:small}"
  every_site: "At each of the {count} sites, {outcome} averaged <strong>from {least} to {most}</strong> {compared}."
  varied: "The difference in {outcome} {compared} <strong>varied between the {count} sites</strong>, so no one figure describes them."
  open_average: "The average over all sites like these is uncertain: {difference} ({interval})."
  most_sites: "At {clear} of the {count} sites, though, {outcome} was clearly {direction}."
  others_differ: "The sites differ on {labels}."
  several: "The intervals do not allow for there being {count} comparisons."
  sites_agree: "The sites’ estimates differ no more than chance could explain, though that does not show them to be the same."
  sites_differ: >-
    <strong>The sites differ</strong> more than chance readily explains: about {share:percent} of the variation among
    their estimates appears to be real, so the average may not describe any one of them.
  cautioned_differ: "The sites’ estimates differ more than chance readily explains, but not once those with a caution are set aside."
  outlier: "<strong>{site} stands apart</strong> from the other sites: its figure is {estimate}."
  outlier/uncertain: "The figure for <strong>{site}</strong> lies far from the others, but is very uncertain: {estimate}."
  without_outliers: "Over the other {count} sites, the figure is {estimate}."
  outliers_on: "With an estimate for “{label}” that lies far from the other sites’: {sites}."
  another_site: "At any one site like these, the true figure could be from {low} to {high}."
  few_sites: "With only {count} sites, little is known of how much sites differ, which widens the interval."
  sound: "Every site’s own checks found no problem that changes its conclusions."
  sound/despite: "No problem was found that changes the pooled answer."
  left_out:
    failed: "Left out, as no report could be made: {sites}."
    held: "Left out until released, as the data changed too much since the last report: {sites}."
    gone: "Reported on before, but no longer in the data: {sites}."
    small: "Left out for having fewer than {min_count} subjects: {sites}."
    perfect: "Left out, as the model fits every row exactly: {sites}."
    duplicate: "Left out for repeating another site’s data: {sites}."
    measured_differently: "Left out for a column in a different unit, or of a different kind: {sites}."
    matters: "The answer could change once the missing sites are in."
  gap:
    no_rows: "Not in the estimate for “{label}”, having no rows to compare: {sites}."
    endless: >-
      Not in the estimate for “{label}”, as a group had no events and so there is no ratio: {sites}. The groups clearly
      differed there, so the pooled figure may mislead.
    small_group: "Not in the estimate for “{label}”, as a group has fewer than {min_count} subjects: {sites}."
    other_meaning: "Not in the estimate for “{label}”, which means something else there: {sites}."
  cautioned: "The reports for {sites} have cautions. They are included, with {weight:percent} of the weight."
  cautioned/one: "The report for {sites} has a caution. It is included, with {weight:percent} of the weight."
  cautioned/all: "Every site’s own report has a caution."
  without_cautions: "Without them, the figure is {estimate}."
  without_cautions/one: "Without it, the figure is {estimate}."
  rests_on_cautions: "Pooling does not mend such faults: see the table of sites before relying on the answer."
  rests_on_one_site: >-
    One site, {site}, holds {weight:percent} of the weight. The others are too small to show whether they differ from it,
    so the pooled figure leans on that site’s own, and its interval may be too narrow for sites in general.
  typical_site: "The pooled figure is the average over sites like these, and not over all their rows."
  adjusted: "Within each site, the result is adjusted for {adjusters}."
  weight: "{weight:percent}"
  differ: {"yes": "Yes", unclear: "Not shown"}
  too_few: "Too few sites"
  not_pooled: "Not pooled"
  section: {sites: "The sites"}
  input: "Input: the stored results of each site’s own report."
  caption:
    sites_title: "{label}, site by site."
    sites: >-
      Each dot is an estimate; its line is the {confidence:level} confidence interval (CI).
      Some of the spread is chance, most of all at small sites, so this is no ranking. A site’s weight follows its number of rows.
    hollow: "A hollow dot has a caution."
    part: "The sites take several figures; the last line is of them all."
    prediction: "The second line is the range for the true figure at any one site."
    pooled_title: "Differences in {outcome}, over all sites."
  column:
    sites: "Sites"
    weight: "Weight"
    differ: "Sites differ?"
    i_squared: "I²"
    prediction: "Range for one site"
    term: "Term"
    estimate: "Estimate"
    std_error: "SE"
    interval: "CI"
    tau: "τ"
    q_p: "p for Q"
    site: "Site"
    read: "Rows read"
    used: "Rows used"
    checks: "Checks"
    warnings: "What its report warns of"
    reason: "Reason"
  reason:
    failed: "No report could be made. The index gives the reason."
    held: "Its data differ too much from its last report’s. It is pooled once it is released or its data are corrected."
    gone: "It had a report before, and is no longer in the data."
    small: "It has fewer than {min_count} subjects, so its figures are withheld (privacy.min_count)."
    perfect: "The model fits every row exactly, so it has no standard error to weigh it by."
    duplicate: "Its results are exactly those of {detail}, so its rows would count twice."
    measured_differently: "Its {detail} is in a different unit from most sites’, or is a different kind of column."
  methods:
    sites: "At each site, {outcome} was regressed on {predictors} (standard errors: {methods}), as its own report describes."
    model: >-
      The sites’ estimates were pooled in a random-effects model, with the Paule-Mandel estimate of the variance between
      sites (statsmodels’ combine_effects).
    variances: >-
      As in Berkey and others (1995), a site’s variance was the sites’ mean of n × variance, weighted by residual degrees
      of freedom, over its own n rows, so that its weight does not follow its own scatter.
    interval: >-
      The {confidence:level} confidence intervals are Hartung and Knapp’s, never narrower than the unadjusted t interval.
      R’s metafor gives the same with <code>rma(yi, vi, method = "PM", test = "adhoc")</code>, from the estimates and
      variances in the results.
    heterogeneity: >-
      Heterogeneity is given as τ, I² and a {confidence:level} prediction interval, and sites are said to differ where
      Cochran’s Q has p below 0.05. A site is then named if its studentised deleted residual passes Bonferroni’s limit.
    same_quantity: "A site entered an estimate only if it had rows at the levels and values compared."
    main_only: "Only the main model was pooled."
table:
  pooled:
    caption: "Pooled difference in {outcome} ({unit})"
    reading: >-
      I² is the share of the variation among the sites’ estimates that appears to be real. The range for one site is the
      {confidence:level} prediction interval for the true figure at a site like these.
  pooled_coefficients:
    caption: "Pooled coefficients of the regression of {outcome:unit}, with {confidence:level} confidence intervals"
    plain: "Estimates are per one unit of each column. τ is the standard deviation of the sites’ true values. Each term is pooled on its own."
    unpooled: >-
      A site is left out of a term that it lacks, that rests there on a withheld group, or that it measures from other
      knots, another date or another reference level. The CSV tables list these.
  pooled_sites: {caption: "The sites that were pooled"}
  pooled_left_out: {caption: "The sites that were left out"}
