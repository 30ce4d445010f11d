# Writes trial.csv (synthetic) and R's answers for it:  cd tests/statistics && Rscript make_expected.R
# Needs lmtest, sandwich, clubSandwich, car, emmeans, nortest, fBasics and jsonlite.
suppressMessages({library(clubSandwich); library(emmeans); library(splines)})
set.seed(11)
n <- 90
d <- data.frame(age = sample(20:80, n, TRUE), dose = round(rlnorm(n, 2, .6), 2), sex = sample(c("F", "M"), n, TRUE),
                arm = sample(c("A", "B", "C"), n, TRUE), day = sample(n), centre = sample(24, n, TRUE, prob = (1:24)^2))
d$y <- round(60 + .5 * d$age + 4 * log(d$dose) + 3 * (d$sex == "M") + 5 * (d$arm == "C") + 3 * sin(d$day / 6) +
             2 * cos(d$centre) + rnorm(n, 0, d$age / 12), 1)
write.csv(d, "trial.csv", row.names = FALSE, quote = FALSE)
d[c("sex", "arm")] <- lapply(d[c("sex", "arm")], factor)

rows <- seq_len(n)
test <- function(t) list(statistic = unname(t$statistic[1]), p_value = unname(t$p.value[1]))
robust <- function(fit, groups = rows) {
  ci <- conf_int(fit, "CR2", cluster = groups)
  list(std_error = ci$SE, df = ci$df, ci_low = ci$CI_L, ci_high = ci$CI_U)
}
joint <- function(fit, pattern, groups = rows) {
  w <- Wald_test(fit, constrain_zero(pattern, reg_ex = TRUE), "CR2", cluster = groups, test = "HTZ")
  list(f = w$Fstat, df_denominator = w$df_denom, p_value = w$p_val)
}
model <- function(fit) {
  s <- summary(fit); e <- resid(fit); anova <- car::Anova(fit)
  list(estimate = unname(coef(fit)), classical = list(std_error = unname(coef(s)[, 2]), p_value = unname(coef(s)[, 4])),
       reported = robust(fit), sum_sq = head(anova[["Sum Sq"]], -1),
       fit = list(r_squared = s$r.squared, adj_r_squared = s$adj.r.squared, residual_se = s$sigma,
                  f = unname(s$fstatistic[1]), aic = AIC(fit) - 2, bic = BIC(fit) - log(n), mae = mean(abs(e)),
                  loo_rmse = sqrt(mean((e / (1 - hatvalues(fit)))^2))))
}
grid <- function(table, value) list(estimate = table[[value]], std_error = table$SE, ci_low = table$lower.CL)

main <- lm(y ~ age + dose + sex + arm, d)
e <- resid(main)
X <- model.matrix(main)[, -1]
white <- lm(e^2 ~ (age + dose + sex + arm)^2 + I(age^2) + I(dose^2), d)
slopes <- lm(y ~ age + arm + age:arm, d)
curve <- lm(y ~ ns(age, 3) + sex, d)
logged <- lm(log(y) ~ log(dose) + age, d)
ordered <- lm(y ~ age + dose, d[order(d$day), ])
new <- data.frame(age = 50, dose = 8, sex = "M", arm = "B")
pairs <- summary(contrast(emmeans(main, "arm"), "revpairwise", adjust = "sidak"), infer = TRUE)
long <- lm(y ~ age + dose, rbind(d, transform(d, y = rev(y))))

out <- list(
  models = list(main = model(main), slopes = model(slopes), logged = model(logged),
                cubic = model(lm(y ~ poly(age, 3, raw = TRUE) + sex, d)),
                products = model(lm(y ~ age * dose + sex * arm, d)), origin = model(lm(y ~ 0 + age + arm, d))),
  tests = list(shapiro_wilk = test(shapiro.test(e)), anderson_darling = test(nortest::ad.test(e)),
               dagostino_pearson = test(fBasics::dagoTest(e)@test), breusch_pagan = test(lmtest::bptest(main)),
               kolmogorov_smirnov = test(ks.test(e, "pnorm", mean(e), sd(e), exact = TRUE)),
               white = list(statistic = n * summary(white)$r.squared,
                            p_value = pchisq(n * summary(white)$r.squared, white$rank - 1, lower.tail = FALSE)),
               durbin_watson = test(lmtest::dwtest(main, alternative = "two.sided", iterations = 100)),
               reset = test(lmtest::resettest(main))),
  long_durbin_watson = test(lmtest::dwtest(long, alternative = "two.sided")),
  lilliefors = unname(nortest::lillie.test(e)$statistic),
  gvif = unname(car::vif(main)[, 1]),
  standardised = unname(coef(main)[-1] * apply(X, 2, sd) / sd(d$y)),
  cooks_distance = max(cooks.distance(main)),
  clustered = robust(main, d$centre),
  joint = list(rows = joint(main, "arm"), clusters = joint(main, "arm", d$centre)),
  hc3 = unname(sqrt(diag(sandwich::vcovHC(main, "HC3")))),
  newey_west = lapply(1:22, function(lag) unname(sqrt(diag(sandwich::NeweyWest(ordered, lag = lag, prewhite = FALSE, adjust = TRUE))))),
  means = grid(summary(emmeans(main, "arm")), "emmean"),
  robust_means = summary(emmeans(main, "arm", vcov. = sandwich::vcovHC(main, "HC2")))$SE,
  pairs = c(grid(pairs, "estimate"), list(p_value = pairs$p.value)),
  slopes = grid(summary(emtrends(slopes, "arm", var = "age")), "age.trend"),
  crude = unname(coef(lm(y ~ dose, d))[2]),
  spline = list(r_squared = summary(curve)$r.squared,
                at = unname(predict(curve, data.frame(age = c(25, 50, 95), sex = "F")))),
  prediction = list(mean = unname(predict(main, new, interval = "confidence")[1, ]),
                    new = unname(predict(main, new, interval = "prediction")[1, ]),
                    logged = unname(exp(predict(logged, new, interval = "prediction")[1, ]))),
  nested = list(f = anova(lm(y ~ age, d), main)$F[2], p_value = anova(lm(y ~ age, d), main)[["Pr(>F)"]][2],
                line_in_spline = anova(lm(y ~ age + sex, d), curve)$F[2]))
writeLines(jsonlite::toJSON(out, auto_unbox = TRUE, digits = 12, pretty = TRUE), "expected.json")
