# Several predictors, on synthetic data from data/make_synthetic.py.
title: Blood pressure in a synthetic clinic
data:
  path: data/synthetic_clinic.csv
variables:
  sbp: {label: systolic blood pressure, unit: mmHg}
  age: {label: age, unit: years, per: 10}
  sex: {label: sex}
  bmi: {label: body mass index, unit: kg/m², per: 5}
  sodium: {label: sodium intake, unit: grams}
  smoking: {label: smoking, type: categorical, levels: {0: Never, 1: Former, 2: Current}, reference: Never}
model:
  outcome: sbp
  predictors: [age, sex, bmi, sodium, smoking]
  id: patient_id
compare:
  Age and sex only: [age, sex]
predict:
  - {age: 64, sex: Female, smoking: Never}
  - {age: 64, sex: Male, smoking: Current, bmi: 35}
style: {organisation: Example Hospital (synthetic data)}
output: {dir: ../outputs/clinic, formats: [html, pdf, json, docx]}
