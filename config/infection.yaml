# A trial with a yes-or-no outcome and a table of harms. The data are synthetic: see data/make_studies.py.
title: An antibiotic before surgery, a synthetic trial
subjects: patients
data: {path: data/synthetic_infection_trial.csv}
variables:
  infection: {label: wound infection, better: lower}
  arm: {label: treatment, reference: Placebo}
  age: {label: age, unit: years}
  diabetes: {label: diabetes}
  diarrhoea: {label: diarrhoea, better: lower}
  rash: {label: rash, better: lower}
  colitis: {label: colitis, better: lower}
  visits: {label: unplanned visits, better: lower}
  stay: {label: length of stay, unit: days, better: lower}
model:
  outcome: infection
  predictors: [arm, age, diabetes]
  exposure: arm
  id: patient
  design: randomised
secondary_outcomes:
  - {column: diarrhoea, predictors: [arm]}
  - {column: rash, predictors: [arm]}
  - {column: colitis, predictors: [arm]}
  - {column: visits, kind: count, follow_up: weeks}
  - stay
sensitivity:
  Unadjusted: {predictors: [arm]}
subgroups: [diabetes]
style: {organisation: Example Hospital (synthetic data)}
output: {dir: ../outputs/infection}
