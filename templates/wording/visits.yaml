# Repeated visits: the mixed model, who was seen when, and their picture.
visits:
  structure:
    unstructured: >-
      This was a mixed model for repeated measures (MMRM), with an unstructured covariance over the visits of {time}.
    toeplitz: >-
      An unstructured covariance over the visits of {time} could not be estimated, so we used a heterogeneous Toeplitz one.
    compound_symmetry: >-
      Neither an unstructured nor a Toeplitz covariance over the visits of {time} could be estimated, so we used compound
      symmetry.
    random_slope: "Each subject had a random intercept and a random slope on {time}, which could be correlated."
    random_intercept: "A random slope on {time} could not be estimated, so each subject had a random intercept alone."
    independent: "No covariance within subjects could be estimated, so the fit came down to ordinary least squares."
  reml: >-
    The covariance was estimated by restricted maximum likelihood (REML) from every measurement made, which takes missed
    visits to be missing at random.
