# Writes sites.json, the expected values of test_funnel.py and ../runs/test_pooling.py:
#   Rscript make_sites.R "$(python -c 'import statsmodels.datasets as d; print(d.__path__[0])')"
suppressMessages({library(metafor); library(emmeans); library(jsonlite)})
folder <- commandArgs(TRUE)[1]
anes <- read.delim(file.path(folder, "anes96/anes96.csv"), quote = "'")
fair <- read.csv(file.path(folder, "fair/fair.csv"))

# Each site's estimate, and Berkey's variance: the sites' common n * v over its own n.
by_site <- function(data, site, formula, term) {
  fits <- lapply(split(data, data[[site]]), function(rows) lm(formula, rows))
  n <- sapply(fits, nobs)
  v <- sapply(fits, function(fit) sandwich::vcovHC(fit, "HC2")[term, term])
  data.frame(y = sapply(fits, function(fit) coef(fit)[[term]]), v = weighted.mean(n * v, sapply(fits, df.residual)) / n)
}
figures <- function(fit) list(estimate = fit$b[1], ci_low = fit$ci.lb, ci_high = fit$ci.ub, std_error = fit$se,
                              tau_squared = fit$tau2, i_squared = fit$I2 / 100, q = fit$QE, q_p_value = fit$QEp)
paule_mandel <- function(y, v) rma(y, v, method = "PM", test = "adhoc", control = list(tol = 1e-12))

unequal <- lapply(c(selfLR = "selfLR", age = "age"), function(term) {
  figures(with(by_site(anes, "educ", PID ~ selfLR + age, term), paule_mandel(y, v)))
})
fair$rate_marriage <- with(fair, rate_marriage + 0.04 * yrs_married * (occupation == 4))
s <- by_site(fair, "occupation", rate_marriage ~ yrs_married + educ, "yrs_married")
outliers <- which(abs(rstudent(rma(s$y, s$v, method = "PM"))$z) > qnorm(1 - 0.025 / nrow(s)))
apart <- list(estimate = s$y, variance = s$v, outliers = I(outliers), without = with(s[-outliers, ], paule_mandel(y, v))$b[1])
equal <- paule_mandel(c(1.2, -0.4, 2.9, 0.8, 1.9), rep(0.25, 5))

funnel <- function(fit, weights) {
  means <- emmeans(fit, "group", weights = "proportional", at = list(age = weighted.mean(anes$age, weights)))
  shares <- tapply(weights, anes$group, sum) / sum(weights)
  from_overall <- summary(contrast(means, "eff", wts = shares))
  list(mean = summary(means)$emmean, difference = from_overall$estimate, classical = from_overall$SE)
}
anes$group <- factor(anes$educ)
write_json(list(
  unequal = unequal, apart = apart,
  equal = c(figures(equal), pi_low = predict(equal)$pi.lb, pi_high = predict(equal)$pi.ub),
  funnel = funnel(lm(income ~ group + age, anes), rep(1, nrow(anes))),
  weighted_funnel = funnel(lm(income ~ group + age, anes, weights = selfLR), anes$selfLR)
), "sites.json", digits = 12, auto_unbox = TRUE, pretty = TRUE)
