# Writes expected_events.json from the synthetic trial. Run it in this folder.
suppressMessages({library(clubSandwich); library(survey)})
rows <- read.csv("../../config/data/synthetic_infection_trial.csv")
rows <- transform(rows, arm = factor(arm, c("Placebo", "Antibiotic")), y = infection == "Yes", ward = seq_along(arm) %% 45)
exact <- list(epsilon = 1e-12, maxit = 60)

# The estimate, and figures standardised over all rows with their delta-method errors.
figures <- function(fit, v, df, weights = rep(1, nrow(rows))) {
  at <- function(level) {
    x <- model.matrix(delete.response(terms(fit)), transform(rows, arm = factor(level, levels(arm))))
    eta <- drop(x %*% coef(fit))
    list(mean = weighted.mean(fit$family$linkinv(eta), weights), slope = colSums(x * fit$family$mu.eta(eta) * weights) / sum(weights))
  }
  a <- at("Placebo"); b <- at("Antibiotic")
  margin <- function(slope) qt(0.975, df) * sqrt(drop(slope %*% as.matrix(v) %*% slope))
  list(estimate = coef(fit)[[2]], std_error = sqrt(v[2, 2]), df = df, start = a$mean, end = b$mean,
       difference_low = b$mean - a$mean - margin(b$slope - a$slope),
       ratio_high = b$mean / a$mean * exp(margin(b$slope / b$mean - a$slope / a$mean)))
}
robust <- function(fit, cluster = seq_len(nrow(rows))) {
  v <- vcovCR(fit, cluster, "CR2")
  c(figures(fit, v, coef_test(fit, v)$df_Satt[2]), deviance = deviance(fit), aic = AIC(fit), classical = sqrt(vcov(fit)[2, 2]))
}

logistic <- glm(y ~ arm + splines::ns(age, 3) + diabetes, binomial, rows, control = exact)
design <- svydesign(~ward, weights = ~weeks, data = rows)
surveyed <- svyglm(y ~ arm + age, design, family = quasibinomial, control = exact)
ranks <- rank(round(fitted(logistic), 9))
events <- table(rows$arm, rows$colitis)[, "Yes"]
wilson <- sapply(1:2, function(i) prop.test(events[[i]], 450, correct = FALSE)$conf.int)
risks <- events / 450
# Counts with none in one arm: exact limits, and Zou and Donner's interval from them.
cases <- poisson.test(events[[2]], sum(rows$weeks[rows$arm == "Antibiotic"]))
none <- poisson.test(events[[1]], sum(rows$weeks[rows$arm == "Placebo"]))
expected <- list(
  no_count = list(start_high = none$conf.int[2], end_low = cases$conf.int[1], difference_high = cases$conf.int[2],
                  difference_low = cases$estimate[[1]] - sqrt((cases$estimate[[1]] - cases$conf.int[1])^2 + none$conf.int[2]^2)),
  no_risk = list(ci_high = wilson[2, 1]),
  binary = c(robust(logistic), c_statistic = (mean(ranks[rows$y]) - (sum(rows$y) + 1) / 2) / sum(!rows$y)),
  clustered = robust(logistic, rows$ward),
  count = robust(glm(visits ~ arm + age + offset(log(weeks)), poisson, rows, control = exact)),
  survey = figures(surveyed, vcov(surveyed), degf(design), rows$weeks),
  no_events = list(ci_low = risks[[2]] - risks[[1]] - sqrt((risks[[2]] - wilson[1, 2])^2 + (wilson[2, 1] - risks[[1]])^2),
                   p_value = suppressWarnings(chisq.test(rows$arm, rows$colitis, correct = FALSE))$p.value)
)
writeLines(jsonlite::toJSON(expected, auto_unbox = TRUE, digits = I(10), pretty = TRUE), "expected_events.json")
