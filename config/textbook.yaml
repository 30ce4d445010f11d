# A textbook's worked example. The seven rows are a reconstruction that fits its published sums.
title: Blood pressure and age
data: {path: data/age_sbp.csv}
variables:
  sbp: {label: Systolic blood pressure, unit: mmHg}
  age: {label: Age, unit: years}
model:
  outcome: sbp
  predictors: [age]
predict: [{age: 64}, {age: 95}]
output: {dir: ../outputs/textbook}
