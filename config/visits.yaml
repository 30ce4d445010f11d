# A trial with dropout, from a spreadsheet with a column for each visit. It is synthetic: see data/make_studies.py.
title: Therapy for low mood, a synthetic trial
subjects: patients
data:
  path: data/synthetic_visits_wide.csv
  to_long: {time: week, columns: {score: {week2: 2, week4: 4, week8: 8, week12: 12}}}
variables:
  score: {label: depression score, unit: points, better: lower, meaningful_difference: 2}
  baseline: {label: baseline score, unit: points}
  arm: {label: treatment, reference: Waiting list}
  week: {label: week}
  sex: {label: sex}
model:
  outcome: score
  predictors: [arm, week, baseline, {interaction: [arm, week]}]
  exposure: arm
  id: patient
  time: week
  design: randomised
  primary: {compare: [Therapy, Waiting list], at: {week: 12}}
sensitivity:
  Adjusted for sex: {predictors: [arm, week, baseline, sex, {interaction: [arm, week]}]}
subgroups: [sex]
style: {organisation: Example Hospital (synthetic data)}
output: {dir: ../outputs/visits, formats: [html, pdf, json]}
