# One report a site and one on all of them together, on synthetic data from data/make_synthetic.py.
# West has a mistyped age and Hillside few rows, so the index puts those two first.
title: Blood pressure and age
data:
  path: data/synthetic_sites.csv
  split_by: site
variables:
  sbp: {label: systolic blood pressure, unit: mmHg, meaningful_difference: 3}
  age: {label: age, unit: years, per: 10}
  sex: {label: sex}
  bmi: {label: body mass index, unit: kg/m²}
model:
  outcome: sbp
  predictors: [age, sex, bmi]
  exposure: age
period: {column: seen, every: month}
benchmark: true
pool: true
style: {organisation: Example Hospital (synthetic data)}
output: {dir: ../outputs/sites}
schedule: {cron: "0 6 * * 1", timezone: Europe/London}
