# Time to relapse in a randomised trial, which is synthetic: see data/make_studies.py.
title: Maintenance therapy and relapse, a synthetic trial
subjects: patients
data:
  path: data/synthetic_survival_trial.csv
variables:
  months: {label: follow-up, unit: months, better: higher}
  state: {label: state at last contact}
  arm: {label: treatment, reference: Observation}
  stage: {label: stage}
  age: {label: age, unit: years}
  sex: {label: sex}
model:
  outcome: {column: months, kind: time_to_event, status: state, event: Relapsed, competing: [Died], horizon: 36}
  predictors: [arm, stage]
  exposure: arm
  id: patient
  design: randomised
sensitivity:
  Adjusted for age and sex: {predictors: [arm, stage, age, sex]}
describe: [age, sex]
subgroups: [sex]
style: {organisation: Example Hospital (synthetic data)}
output: {dir: ../outputs/survival}
