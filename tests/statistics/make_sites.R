# Writes sites.json, the expected values of test_funnel.py and ../runs/test_pooling.py:
#   Rscript make_sites.R "$(python -c 'import statsmodels.datasets as d; print(d.__path__[0])')"
suppressMessages({library(metafor); library(clubSandwich); library(emmeans); library(jsonlite)})
folder <- commandArgs(TRUE)[1]
anes <- read.delim(file.path(folder, "anes96/anes96.csv"), quote = "'")
fair <- read.csv(file.path(folder, "fair/fair.csv"))

by_site <- function(data, site, formula, term) do.call(rbind, lapply(split(data, data[[site]]), function(rows) {
  fit <- lm(formula, rows)
  robust <- coef_test(fit, vcov = "CR2", cluster = seq_len(nrow(rows)))[term, ]
  data.frame(y = robust$beta, v = robust$SE^2, df = robust$df_Satt, unscaled = summary(fit)$cov.unscaled[term, term])
}))
figures <- function(fit) list(estimate = fit$b[1], ci_low = fit$ci.lb, ci_high = fit$ci.ub, std_error = fit$se,
                              tau_squared = fit$tau2, i_squared = fit$I2 / 100, q = fit$QE, q_p_value = fit$QEp)
paule_mandel <- function(y, v) rma(y, v, method = "PM", test = "adhoc", control = list(tol = 1e-12))

# As docs/sites.md describes it, with metafor doing all that it can.
documented <- function(s) {
  expected <- s$unscaled * exp(weighted.mean(log(s$v / s$unscaled) - digamma(s$df / 2) + log(s$df / 2), s$df))
  v <- pmax((s$df * s$v + 20 * expected) / (s$df + 20), s$v * s$df / qchisq(0.99, s$df))
  fit <- paule_mandel(s$y, v * (qt(0.975, pmin(s$df, 3)) / qt(0.975, 3))^2)
  upper <- confint(fit, level = 60, control = list(tol = 1e-12))$random["tau^2", "ci.ub"]
  t <- qt(0.975, fit$k - 1)
  se <- sqrt(fit$se^2 + upper * max(sum((weights(fit) / 100)^2) - 1.5 / fit$k, 0) * (qnorm(0.975) / t)^2)
  modifyList(figures(fit), list(std_error = se, ci_low = fit$b[1] - t * se, ci_high = fit$b[1] + t * se))
}

unequal <- lapply(c(selfLR = "selfLR", age = "age"), function(term) documented(by_site(anes, "educ", PID ~ selfLR + age, term)))
large <- lapply(c(yrs_married = "yrs_married", educ = "educ"), function(term) {
  s <- by_site(fair, "religious", rate_marriage ~ yrs_married + educ, term)
  list(PM = figures(paule_mandel(s$y, s$v)), REML = figures(rma(s$y, s$v, test = "adhoc")))
})
equal <- paule_mandel(c(1.2, -0.4, 2.9, 0.8, 1.9), rep(0.25, 5))

funnel <- function(fit, weights) {
  means <- emmeans(fit, "group", weights = "proportional", at = list(age = weighted.mean(anes$age, weights)))
  shares <- tapply(weights, anes$group, sum) / sum(weights)
  from_overall <- summary(contrast(means, "eff", wts = shares))
  list(mean = summary(means)$emmean, difference = from_overall$estimate, classical = from_overall$SE)
}
anes$group <- factor(anes$educ)
write_json(list(
  unequal = unequal, large = large,
  equal = c(figures(equal), pi_low = predict(equal)$pi.lb, pi_high = predict(equal)$pi.ub),
  funnel = funnel(lm(income ~ group + age, anes), rep(1, nrow(anes))),
  weighted_funnel = funnel(lm(income ~ group + age, anes, weights = selfLR), anes$selfLR)
), "sites.json", digits = 12, auto_unbox = TRUE, pretty = TRUE)
