# The sentences that differ for a time to an event, over those of when_events.yaml. A hazard is never called a risk.
when_survival:
  words: {noun: hazard, figure: the hazard, link: log hazard, regression: Cox}
  title.one: "Time to {outcome} and {predictors}"
  title.one/trial: "The effect of {predictors} on the time to {outcome}"
  title.many: "Analysis of the time to {outcome}"
  question.plain: "How did the time to {outcome} vary with {predictors}?"
  question.adjusted: "How did the time to {outcome} vary with {predictors}, allowing for {adjusters}?"
  question.trial: "What is the effect of {predictors} on the time to {outcome}?"
  interval.ratio: "hazard ratio {ratio}, {confidence:level} CI {low} to {high}"
  interval.brief_with_level: "hazard ratio {estimate} ({confidence:level} CI {low} to {high})"
  context.scale: "A hazard is the rate of the event among those still at risk; its ratio is an average over follow-up, and is not a ratio of risks."
  context.adjusted: "The risks are as observed, and the hazard ratio is adjusted for {adjusters}."
  context.crude: "Without that adjustment the hazard is {estimate}."
  effect.step.unclear: >-
    The data <strong>do not show</strong> whether the hazard of {outcome} varied with {predictor}: they fit anything from
    <strong>{low} to {high}</strong> for {change} ({interval}).
  effect.step.unclear/trial: &perhaps_caused >-
    The trial <strong>does not show</strong> whether {cause} changes the hazard of {outcome}: the data fit anything from
    <strong>{low} to {high}</strong> ({interval}).
  effect.span.unclear: &unclear >-
    The data <strong>do not show</strong> whether the hazard of {outcome} was higher or lower {change}: they fit anything
    from <strong>{low} to {high}</strong> ({interval}).
  effect.span.unclear/trial: *perhaps_caused
  effect.pair.unclear: *unclear
  effect.pair.unclear/trial: *perhaps_caused
  events.none_against: >-
    The data give <strong>no hazard ratio</strong> of {outcome} between {start} and the other groups of {predictor},
    because some group had no events while the others were at risk.
  effect.unbounded: "The data give <strong>no hazard ratio</strong> to say how much higher or lower the hazard of {outcome} was {compared}, because some group had no events while the others were at risk."
  better.plain: "A {direction} hazard is better."
  better.favours: "A {direction} hazard is better, so this favours {level}."
  coefficients.unbounded: "For {terms}, the estimate runs to infinity, because some group has no events while the others are at risk. The others stand."
  caption.forest.title: "Hazard ratios for {outcome}."
  caption.forest.dots: >-
    Each dot is a hazard ratio; its line is the {confidence:level} confidence interval (CI).
    A line that crosses 1 is compatible with no difference.
  caption.curve.average: >-
    The hazard ratio against a subject with the average value, where the line is 1 by definition. Shading is the
    {confidence:level} confidence interval (CI).
  caption.curve.average_points: "Each point is a hazard as a ratio to that at average values; its bar is the {confidence:level} confidence interval (CI)."
  caption.curve.adjusted: "It is adjusted for the other predictors."
  axis.outcome: "Hazard ratio"
  axis.difference: "Hazard ratio for {outcome}"
  axis.heading.difference: "Hazard ratio ({confidence:level} CI)"
  equation.plain: "Log hazard of {outcome} = its baseline at that time"
  equation.first: "+\_{size}"
  column.difference: "Hazard ratio ({confidence:level}\_CI)"
  column.exponent: "Hazard ratio"
  table.effects.caption: "Hazard ratios for {outcome}, n\_=\_{n}"
  table.pairs.caption: "Pairwise hazard ratios"
  table.coefficients.scale: "Estimates are log hazard ratios per one unit of each column, and SE is the standard error."
  table.coefficients.robust: "The report’s words follow the robust figures; the classical ones take the rows to be independent."
  table.likelihood.c_statistic: >-
    The deviance is −2 times the log partial likelihood. Harrell’s C statistic is the chance that, of two rows, the one
    with the higher fitted hazard has the event first; 0.5 is no better than a coin.
  table.models.caption: "Hazard ratios for {outcome} by {exposure}, under each model"
  table.models.values: "Values are hazard ratios with their {confidence:level} confidence intervals."
  table.secondary.scale: "A time to an event is compared by its hazard ratio, from Cox regression."
  table.sensitivity.scale: "A time to an event is compared by its hazard ratio, for which no difference is 1."
  secondary.outcome: "Time to {outcome} (hazard ratio)"
  secondary.caption.scale: "A hazard ratio is drawn as its log."
  sensitivity.subject: "the time to {outcome}"
  sensitivity.clause.lost: "<strong>the answer did not hold</strong> under {names}, where the data also fit no difference"
  sensitivity.clause.lost/some: "<strong>a comparison did not hold</strong> under {names}, where the data also fit no difference"
  sensitivity.clause.unconfirmed: "<strong>the data also fit no difference</strong> under {names}, which neither confirms nor contradicts the answer"
  sensitivity.clause.weakened: "the hazard ratio was similar under {names}, but <strong>its interval included 1</strong>"
  sensitivity.clause.weakened/some: "the hazard ratios were similar under {names}, but <strong>an interval came to include 1</strong>"
  subgroups.title: "Hazard ratios for {outcome} with {exposure}, by subgroup."
  subgroups.title/common: "Hazard ratio for {outcome} by subgroup ({label})."
  subgroups.reading: "Go by the test of interaction, and not by whether one subgroup’s interval includes 1 and another’s does not."
  study.change.outcome: "with the time to {outcome} as the outcome"
  study.methods.scale: "We analysed the time to {outcomes:all} by Cox regression."
  study.methods.interaction: >-
    The test of interaction was the Wald test that the levels’ log hazard ratios were equal, allowing for any clusters that
    the levels shared. Each level had its own baseline hazard.
  methods.scale: "Tied times were handled by Efron’s method."
  methods.errors.classical: "The {confidence:level} confidence intervals and two-sided tests were Wald’s, with the model’s own standard errors."
  methods.refit.clustered: "with robust standard errors for a grouping that was not declared"
  methods.checks: >-
    We examined the number of events, proportional hazards (by Grambsch and Therneau’s score test along the Kaplan-Meier
    curve, Andrews and Ploberger’s test for a change point, and one-step estimates of the ratio in periods of follow-up),
    the shape of each predictor’s effect, independence, influential rows, collinearity, follow-up and missing data, and
    removed no row on the strength of these checks.
  methods.software: "The analysis used report-pipeline {own}, with statsmodels {statsmodels} (PHReg) to complete the fit and to estimate the curves."
  methods.software_large: >-
    The analysis used report-pipeline {own}. As the events had over ten thousand distinct times, it maximised the partial
    likelihood by its own Newton steps, and statsmodels {statsmodels} estimated the curves.
  checks.linearity.how_to_read: "Each point is a group of rows: its events, as a multiple of those that the model expects. Points that bow away from the orange line show the wrong shape."
  checks.linearity.curved.advice: "Fit a curve: under predictors, change to <code>{entry}</code>. For a skewed predictor, <code>transform: log</code> may do."
  checks.influence.how_to_read: "Each dot is a row, and its height how far it pulls the estimate, in standard errors. The strongest carry their row numbers."
  checks.separation.finite.detail: "Every group that the model singles out has events while others are at risk."
  checks.separation.beside_answer.brief: "Some group of {predictors} has no events to compare; the answer stands."
  checks.separation.beside_answer.detail: "Some group of {predictors} has no events while the others are at risk, so its ratio cannot be estimated. The answer does not need it."
  checks.separation.no_answer.brief: "Some group of {predictors} has no events to compare, so there is no hazard ratio."
  checks.separation.no_answer.detail: >-
    Some group of {predictors} has no events while the others are at risk, so the model can give no hazard ratio for it.
    That is no evidence of there being no difference: go by the curves and the risks, which are not adjusted.
  pooled.every_site: "At each of the {count} sites, the hazard of {outcome} was <strong>from {least} to {most}</strong> {compared}."
  pooled.varied: "The hazard ratio for {outcome} {compared} <strong>varied between the {count} sites</strong>, so no one figure describes them."
  pooled.most_sites: "At {clear} of the {count} sites, though, the hazard was clearly {direction}."
  pooled.caption.pooled_title: "Hazard ratios for {outcome}, over all sites."
  pooled.caption.sites: >-
    Each dot is a hazard ratio; its line is the {confidence:level} confidence interval (CI).
    Some of the spread is chance, most of all at small sites, so this is no ranking. A site’s weight follows its number of events.
  pooled.methods.sites: "At each site, the hazard of {outcome} was modelled on {predictors} by Cox regression (standard errors: {methods}), as its own report describes."
  pooled.methods.variances: >-
    As in Berkey and others (1995), a site’s variance was the sites’ mean of events × variance, weighted by residual degrees
    of freedom, over its own number of events, so that its weight does not follow its own estimate.
  table.pooled.caption: "Pooled hazard ratios for {outcome}"
  table.pooled_coefficients.plain: "Estimates are log hazard ratios per one unit of each column. τ is the standard deviation of the sites’ true values. Each term is pooled on its own."
