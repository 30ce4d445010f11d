# A textbook's worked example. The seven rows are a reconstruction that fits its published sums.
title: Blood pressure and age
data: {path: data/age_sbp.csv}
variables:
  sbp: {label: systolic blood pressure, unit: mmHg}
  age: {label: age, unit: years}
model:
  outcome: sbp
  predictors: [age]
predict: [{age: 64}, {age: 95}]
output: {dir: ../outputs/textbook}
