# The sentences that differ for a time to an event with no predictor, whose one figure is the risk at the horizon.
when_one_curve:
  words: {noun: risk, figure: the risk, link: log cumulative hazard, regression: Cox}
  title.many: "Time to {outcome}"
  question.plain: "How soon did {outcome} happen, and to how many?"
  headline: "Risk of {outcome} by the horizon"
  effect.one_figure: "By {horizon}, the risk of {outcome} was <strong>{value}</strong> ({confidence:level} CI {low} to {high})."
  axis.difference: "Risk of {outcome} by the horizon (%)"
  table.effects.caption: "Risk of {outcome} by the horizon, n\_=\_{n}"
  equation.plain: "Log cumulative hazard of {outcome} at the horizon ="
  column.exponent: ""
  table.coefficients.caption: "The risk of {outcome} by the horizon, as a coefficient, n\_=\_{n}"
  table.coefficients.scale: "The estimate is log(−log(1 − risk)), and SE is its standard error."
  study.methods.scale: "We estimated the risk of {outcomes:all} from the curve of its times."
  methods.model: "We estimated the risk of {outcome} over time for all the rows together."
  methods.scale: ""
  methods.errors.classical: ""
  methods.errors.Lin-Wei: "There were {clusters} clusters, defined by {column}."
  methods.checks: "We examined the number of events, independence and missing data."
  methods.software: "The analysis used report-pipeline {own}, with statsmodels {statsmodels} to estimate the curve."
  caption.forest.title: "Risk of {outcome} by the horizon."
  pooled.caption.pooled_title: "The risk of {outcome} by the horizon, over all sites."
  pooled.caption.sites: >-
    Each dot is a risk by the horizon; its line is the {confidence:level} confidence interval (CI).
    Some of the spread is chance, most of all at small sites, so this is no ranking.
  table.pooled.caption: "Pooled risk of {outcome} by the horizon"
  table.pooled_coefficients.plain: "The estimate is log(−log(1 − risk)). τ is the standard deviation of the sites’ true values."
  pooled.methods.variances: >-
    As in Berkey and others (1995), a site’s variance was the sites’ mean of events × variance over its own number of events.
