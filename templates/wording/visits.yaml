# Repeated visits: the mixed model, who was seen when, and their picture.
visits:
  structure:
    unstructured: >-
      We fitted a mixed model for repeated measures (MMRM), with an unstructured covariance over the visits of {time}.
    toeplitz: >-
      An unstructured covariance over the visits of {time} could not be estimated, so we used a heterogeneous Toeplitz one.
    autoregressive: >-
      Neither an unstructured nor a Toeplitz covariance over the visits of {time} could be estimated, so we used a
      heterogeneous first-order autoregressive one.
    compound_symmetry: >-
      No covariance with a variance for each visit of {time} could be estimated, unstructured or otherwise, so we used
      compound symmetry.
    random_slope: "Each subject had a random intercept and a random slope on {time}, which could be correlated."
    random_intercept: "A random slope on {time} could not be estimated, so each subject had a random intercept alone."
    independent: "No covariance within subjects could be estimated, so the fit came down to ordinary least squares."
  reml: >-
    The covariance was estimated by restricted maximum likelihood (REML) from every measurement made, which takes missed
    visits to be missing at random.
  further: "For {names:all}, {sentence:small}"
  linked: >-
    The model uses each subject’s other measurements to allow for any missed visits. It cannot allow for leaving for
    reasons that were not measured.
  simpler: "The data were too thin for the usual way of linking a subject’s measurements, so a simpler one was used; Methods says which."
  not_linked: "The data were too thin to link each subject’s measurements, so the model does not allow for missed visits."
  level: "{level}"
  value: "{at:bare}"
  stretch: "{at:bare} to under {until:bare}"
  table:
    caption: "Number of {who} seen, by {time}"
    time: "{time:unit}"
    counted: "These had the outcome and every predictor recorded."
    stretches: "Each counts once in every stretch of time in which the outcome and every predictor were recorded."
  figure:
    heading: "Number seen"
    everyone: "All"
    withheld: "–"
    observed: "The line also allows for any missed visits, so it need not follow what was measured."
    seen: "Below are the numbers of {who} seen at each visit."
    stretches: "Below are the numbers of {who} seen in each stretch of time."
    dash: "A dash is a number withheld."
