# Writes visits.csv, which is synthetic, and visits.json, which has the answers of nlme and clubSandwich.
suppressMessages({library(nlme); library(clubSandwich)})
set.seed(11)
n <- 60
rows <- expand.grid(visit = 1:4, patient = 1:n)
rows <- within(rows, {
  arm <- c("A", "B", "C")[patient %% 3 + 1]
  sex <- c("F", "M")[patient %% 2 + 1]
  age <- round(rnorm(n, 60, 9))[patient]
  week <- c("W02", "W04", "W08", "W12")[visit]
  years <- round(visit - 1 + runif(4 * n, 0, 0.8), 2)
  y <- round(0.2 * age + rnorm(n, 0, 4)[patient] + (rnorm(n, 0, 1.5)[patient] - (arm == "B")) * years + rnorm(4 * n, 0, 1 + visit / 2), 1)
})
left <- ave(runif(4 * n) < plogis((rows$y - 24) / 4), rows$patient, FUN = function(leaves) c(0, head(cumsum(leaves), -1))) > 0
rows <- rows[!left & runif(4 * n) > 0.08, ]
write.csv(rows[sample(nrow(rows)), setdiff(names(rows), "visit")], "visits.csv", row.names = FALSE, quote = FALSE)

answers <- function(fit, joint) {
  robust <- conf_int(fit, "CR2")
  test <- Wald_test(fit, constrain_zero(joint, reg_ex = TRUE), "CR2", test = "HTZ")
  list(estimate = robust$beta, std_error = robust$SE, df = robust$df, classical = unname(sqrt(diag(vcov(fit)))),
       f = test$Fstat, df_denominator = test$df_denom)
}
exact <- glsControl(tolerance = 1e-10, msTol = 1e-12, opt = "optim", msMaxIter = 2000)
by_visit <- y ~ arm + week + age + arm:week
mmrm <- gls(by_visit, rows, corSymm(form = ~ visit | patient), varIdent(form = ~ 1 | visit), control = exact)
normalised <- residuals(mmrm, type = "normalized")
slopes <- lme(y ~ arm + years + age + arm:years, rows, ~ years | patient)
# Ten sites, with CR2 on the rows whitened by each patient's Cholesky factor.
by_site <- function(fit, covariance) {
  both <- cbind(rows$y, model.matrix(formula(fit), rows))
  for (id in unique(rows$patient)) {
    own <- rows$patient == id
    both[own, ] <- forwardsolve(t(chol(covariance(id, own))), both[own, , drop = FALSE])
  }
  robust <- conf_int(lm(both[, 1] ~ 0 + both[, -1]), "CR2", cluster = rows$patient %% 10)
  unwhitened <- conf_int(fit, "CR2", cluster = rows$patient %% 10)
  list(estimate = robust$beta, std_error = robust$SE, df = robust$df, classical = unname(sqrt(diag(vcov(fit)))),
       unwhitened = unwhitened$SE)
}
complete <- getVarCov(mmrm, individual = names(which(table(rows$patient) == 4))[1])
jsonlite::write_json(list(
  week_by_site = by_site(mmrm, function(id, own) complete[rows$visit[own], rows$visit[own]]),
  years_by_site = by_site(slopes, function(id, own) getVarCov(slopes, as.character(id), "marginal")[[1]]),
  unstructured = c(answers(mmrm, ":"), shapiro_wilk = shapiro.test(normalised)$statistic[[1]]),
  toeplitz = answers(gls(by_visit, rows, corARMA(form = ~ visit | patient, p = 3), varIdent(form = ~ 1 | visit)), ":"),
  autoregressive = answers(gls(by_visit, rows, corAR1(form = ~ visit | patient), varIdent(form = ~ 1 | visit)), ":"),
  compound_symmetry = answers(gls(by_visit, rows, corCompSymm(form = ~ 1 | patient), control = exact), ":"),
  random_slope = answers(slopes, ":"),
  random_intercept = answers(lme(y ~ arm + years + age + arm:years, rows, ~ 1 | patient), ":"),
  no_time_term = answers(gls(y ~ arm + age, rows, corSymm(form = ~ visit | patient), varIdent(form = ~ 1 | visit), control = exact), "arm")
), "visits.json", auto_unbox = TRUE, digits = 10)
