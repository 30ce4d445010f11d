# A cohort study from its raw files, which are synthetic: see data/make_studies.py.
title: Body mass index and blood pressure, a synthetic cohort
subjects: adults
data:
  path: data/synthetic_cohort_people.csv
  join:
    - {path: data/synthetic_cohort_exam.csv, by: person}
  where:
    - {column: age, at_least: 18}
derive:
  sbp: mean(sbp1, sbp2)
  bmi: weight / (height / 100) ^ 2
  bmi_group: {cut: bmi, at: [25, 30], labels: [Under 25, 25 to 29.9, 30 or over]}
  age_group: {cut: age, at: [60], labels: [Under 60, 60 or over]}
variables:
  sbp: {label: systolic blood pressure, unit: mmHg}
  bmi: {label: BMI, unit: kg/m²}
  bmi_group: {label: BMI group}
  age: {label: age, unit: years}
  age_group: {label: age group}
  sex: {label: sex}
  smoking: {label: smoking, levels: [Never, Former, Current]}
  pulse: {label: pulse, unit: beats/min}
model:
  name: Fully adjusted
  outcome: sbp
  predictors: [bmi_group, age, sex, smoking]
  exposure: bmi_group
  id: person
  primary: {compare: [30 or over, Under 25]}
compare:
  Crude: [bmi_group]
  Age and sex: [bmi_group, age, sex]
secondary_outcomes: [pulse]
sensitivity:
  Never smoked: {where: [{column: smoking, equals: Never}]}
  Age as a curve: {predictors: [bmi_group, {column: age, spline: 3}, sex, smoking]}
describe: [bmi]
subgroups: [sex, age_group]
predict: {path: data/synthetic_cohort_new_people.csv, keep: [person]}
style: {organisation: Example Hospital (synthetic data)}
output: {dir: ../outputs/cohort, formats: [html, pdf, json, docx]}
