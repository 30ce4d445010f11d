# The words around the findings: the page, its headings, verdicts, captions, the equation and the tests.
page:
  kind: "Regression report"
  logo: "Logo"
  logo/of: "Logo of {organisation}"
  number: "Page {page} of {pages}"
  table: "Table {number}."
  figure: "Figure {number}."
  source: "Source: {source}."
  contents: "Contents"
  listed: {part: Parts, table: Tables, figure: Figures, csv: Tables to download, files: Figures for a journal}
  files: {pdf: PDF, docx: Word, json: JSON, index: All reports}
  top: "↑ Back to the top"
  failed: "{name} failed: {reason}"
  other_inputs: "Also read: {names:all}."
  input: "Input: {source}. Row numbers refer to the input as it was when the report was made."
  input_read: "Input: {source} ({reading}). Row numbers refer to the input as it was when the report was made."
  hashes: "<br>Input SHA-256: {input}<br>Config SHA-256: {config}<br>"
  made: "Made on {day} at {time} UTC with {versions}."
section:
  found: "What was found"
  trust: "Can it be trusted?"
  data: "Who was studied"
  results: "Results"
  equation: "The fitted equation"
  model: "Appendix: the model"
  model_lead: "The rest of the report is for the analyst. It has the figures behind the words, and every test."
  more_data: "More on the data"
  checks: "Appendix: the checks"
  checks_lead: >-
    A residual is the gap between a row’s outcome and the model’s value for it. Each test has its usual reading at
    α = {alpha:exact}. A verdict asks whether a departure changes the conclusions, so the two can differ. For a check that
    found nothing, the HTML report has further plots.
  methods: "Methods"
  provenance: "Provenance"
verdict:
  ok: "✓ OK"
  note: "● Note"
  warning: "▲ Warning"
  undetermined: "? Cannot tell"
  sound: "<strong>✓ Sound.</strong>"
  caution: "<strong>▲ Caution.</strong>"
  perfect: "<strong>● Perfect fit.</strong>"
  in_all: "The checks give {count} warnings in all."
  passed: "<strong>✓ No problem found</strong> with {checks:all}."
  passed_check: "{check:small}"
  superseded: "Without allowing for that, {sentence:small}"
  see_check: "See the check on {check:small}."
  short: {sound: "✓ Sound", caution: "▲ Caution", perfect: "● Perfect fit"}
caption:
  forest:
    title: "Differences in {outcome}."
    means: "The top panel shows each group’s mean, and the bottom one the differences."
    dots: >-
      Each dot is an estimate; its line is the {confidence:level} confidence interval (CI).
      A line that crosses zero is compatible with no difference.
    steps: "Each predictor has its own step, so the dots do not rank their importance."
    band: "A difference in the grey band is smaller than the one that matters."
    some: "Showing {shown} of {count} comparisons."
  curve:
    title: "{outcome} against {predictor}."
    average: "The fitted average, shaded with its {confidence:level} confidence interval (CI)."
    average_points: "Each point is a fitted average; its bar is the {confidence:level} confidence interval (CI)."
    parallel: "The grey dotted line is where {end} would have been, had it changed as {start} did."
    uninterrupted: "The grey dotted line is where the series would have been, had it gone on as before."
    times: "Points are the averages at each time."
    arrows: "An arrow marks a row that lies off the plot."
    dots: "Dots show the rows."
    density: "Grey shading and dots show the rows."
    adjusted: "The other predictors are at typical values."
    moved: "The rows are moved to those values."
    some: "Showing {shown} of {count} groups."
  added_variable:
    title: "Added-variable plots."
    reading: >-
      Each shows what is left of the outcome and of one predictor after allowing for the rest. The line’s slope is that
      predictor’s coefficient.
  check: "{check}."
  some_predictors: "Showing {shown} of {count} predictors; all were checked."
equation:
  plain: "{outcome} ="
  first: "{size}"
  plus: "+\_{size}"
  minus: "−\_{size}"
  times: "{first}\_×\_{term}"
  times_level: "{first}\_×\_[{term}]"
  more: "+ … ({count} more terms)"
test:
  line: "<strong>{name}</strong> {result}, p\_{p}. {reading}."
  untested: "<strong>{names}.</strong> {reading}."
  names: {
    shapiro_wilk: Shapiro-Wilk, anderson_darling: Anderson-Darling, kolmogorov_smirnov: Kolmogorov-Smirnov,
    lilliefors: Lilliefors, dagostino_pearson: "D'Agostino-Pearson", breusch_pagan: Breusch-Pagan, white: White,
    durbin_watson: Durbin-Watson, reset: "Ramsey's RESET",
  }
  statistics:
    shapiro_wilk: "W\_=\_{value}"
    anderson_darling: "A²\_=\_{value}"
    kolmogorov_smirnov: "D\_=\_{value}"
    lilliefors: "D\_=\_{value}"
    dagostino_pearson: "K²\_=\_{value}, df\_{df}"
    breusch_pagan: "(studentised) χ²\_=\_{value}, df\_{df}"
    white: "χ²\_=\_{value}, df\_{df}"
    durbin_watson: "(two-sided) d\_=\_{value}"
    reset: "F\_=\_{value}, df\_{df}"
  inflation: "<strong>Variance inflation factors</strong> (VIF): {terms:all}."
  largest_inflation: "The largest <strong>variance inflation factors</strong> (VIF): {terms:all}. All are in the CSV tables."
  vif: "{term}\_{vif}"
  gvif: "{term}\_{vif} (GVIF\_{gvif} on {df}\_df)"
