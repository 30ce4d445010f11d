# A randomised trial from its two raw files, which are synthetic: see data/make_studies.py.
title: Exercise for knee pain, a synthetic trial
subjects: patients
data:
  path: data/synthetic_trial_enrolment.csv
  join:
    - {path: data/synthetic_trial_follow_up.csv, by: patient}
derive:
  change: pain_after - pain_before
  age_group: {cut: age, at: [65], labels: [Under 65, 65 or over]}
variables:
  change: {label: change in pain, unit: points, better: lower, meaningful_difference: 3}
  pain_before: {label: baseline pain, unit: points}
  pain_after: {label: pain at week 12, unit: points}
  arm: {label: treatment, levels: {0: Usual care, 1: Exercise}}
  site: {label: site}
  age: {label: age, unit: years}
  age_group: {label: age group}
  sex: {label: sex, levels: {1: Female, 2: Male}}
  walk: {label: walking distance, unit: m, better: higher}
  sleep: {label: sleep, unit: hours, better: higher}
  crp: {label: C-reactive protein, unit: mg/L, better: lower}
model:
  outcome: change
  predictors: [arm, pain_before, site]
  exposure: arm
  id: patient
  design: randomised
  primary: {compare: [Exercise, Usual care]}
secondary_outcomes: [walk, sleep, {column: crp, transform: log}]
sensitivity:
  Adjusted for age and sex: {predictors: [arm, pain_before, site, age, sex]}
  Missing outcomes imputed: {impute: {using: [age]}}
describe: [age, sex]
subgroups: [sex, age_group, site]
style: {organisation: Example Hospital (synthetic data)}
output: {dir: ../outputs/trial, formats: [html, pdf, json, docx]}
