# Writes study.csv (synthetic) and R's answers for it:  cd tests/statistics && Rscript make_study_expected.R
# Needs clubSandwich, sandwich and jsonlite.
suppressMessages({library(clubSandwich); library(splines)})
set.seed(14)
n <- 150
d <- data.frame(arm = sample(c("Placebo", "Low", "High"), n, TRUE), sex = sample(c("F", "M"), n, TRUE),
                age = sample(20:80, n, TRUE), dose = round(rlnorm(n, 2, .6), 2), centre = sample(30, n, TRUE))
high <- d$arm == "High"
d$y <- round(60 + .3 * d$age + 4 * log(d$dose) + 5 * high + 4 * high * (d$sex == "M") + cos(d$centre) + rnorm(n, 0, 5), 1)
d$pain <- round(5 - 1.2 * high + rnorm(n, 0, 2), 1)
d$crp <- round(exp(1 - .2 * high + rnorm(n, 0, .5)), 2)
d$sleep <- round(rnorm(n, 7), 1)
d$pain[1:12] <- NA
d$dose[10:16] <- NA
write.csv(d, "study.csv", row.names = FALSE, quote = FALSE, na = "")
d$arm <- factor(d$arm, c("Placebo", "Low", "High"))
d$band <- cut(d$age, c(0, 40, 60, Inf), c("Young", "Middle", "Old"), right = FALSE)

each <- function(fit) seq_len(nobs(fit))
weights_on <- function(fit, ...) t(replace(0 * coef(fit), names(c(...)), c(...)))
contrast <- function(fit, weights, groups = each(fit)) {
  found <- linear_contrast(fit, "CR2", cluster = groups, contrasts = weights)
  list(rows = nobs(fit), estimate = found$Est, ci_low = found$CI_L, ci_high = found$CI_U,
       p_value = 2 * pt(-abs(found$Est / found$SE), found$df))
}
effect <- function(fit, ..., groups = each(fit)) contrast(fit, weights_on(fit, ...), groups)
joint <- function(fit, pattern, groups = each(fit))
  Wald_test(fit, constrain_zero(pattern, reg_ex = TRUE), "CR2", cluster = groups, test = "HTZ")$p_val
# Every term interacts with sex, which gives the estimates of a separate fit to each sex.
by_sex <- function(fit, groups = each(fit))
  list(F = effect(fit, armHigh = 1, groups = groups), M = effect(fit, armHigh = 1, "armHigh:sexM" = 1, groups = groups),
       interaction = joint(fit, "arm.*:", groups), primary_interaction = joint(fit, "High:", groups))

main <- lm(y ~ arm + age, d)
secondary <- lapply(list(pain = lm(pain ~ arm + age, d), crp = lm(log(crp) ~ arm + age, d), sleep = lm(sleep ~ arm, d)),
                    effect, armHigh = 1)
slopes <- lm(y ~ arm * age, d)
shared <- d[!is.na(d$dose), ]
models <- list(Crude = ~ band, main = ~ band + sex, Dose = ~ band + sex + dose)
table_two <- lapply(models, function(terms) {
  fit <- lm(update(terms, y ~ .), shared)
  list(Middle = effect(fit, bandMiddle = 1), Old = effect(fit, bandOld = 1),
       trend = joint(lm(update(terms, y ~ .), transform(shared, band = as.numeric(band))), "band"))
})
# Each sex has a curve with knots of its own.
basis <- function(sex, age) cbind(1, predict(ns(d$age[d$sex == sex], 3), age))
curve <- lm(d$y ~ 0 + cbind(basis("F", d$age) * (d$sex == "F"), basis("M", d$age) * (d$sex == "M")))
rises <- function(women, men) cbind(women * diff(basis("F", c(30, 70))), men * diff(basis("M", c(30, 70))))
patchy <- transform(d, site = c("A", "B", "C")[centre %% 3 + 1])

scoring <- lm(log(y) ~ ns(age, 3) + log(dose) + arm, shared)
new <- data.frame(age = c(30, 64, 95), dose = c(5, 12, 8), arm = c("Low", "High", "Placebo"))
X <- model.matrix(delete.response(terms(scoring)), new, xlev = scoring$xlevels)
folds <- (as.integer(factor(d$centre)) - 1) %% 10
held_out <- unlist(lapply(0:9, function(k) d$y[folds == k] - predict(lm(y ~ arm + age, d[folds != k, ]), d[folds == k, ])))

out <- list(
  primary = list(declared = effect(main, armHigh = 1, armLow = -1), at = effect(slopes, armHigh = 1, "armHigh:age" = 50),
                 span = effect(main, age = 30), means = unname(tapply(d$y, d$arm, mean)[c("High", "Low")])),
  secondary = secondary,
  holm = unname(p.adjust(sapply(secondary, `[[`, "p_value"), "holm")),
  table_two = table_two, band_counts = as.list(table(shared$band)),
  sensitivity = list(Young = effect(lm(y ~ arm + age, d[d$age < 60, ]), armHigh = 1),
                     Dose = effect(lm(y ~ arm + age + dose, d), armHigh = 1),
                     Logged = effect(lm(log(y) ~ arm + age, d), armHigh = 1),
                     Clustered = effect(main, armHigh = 1, groups = d$centre)),
  subgroups = list(plain = by_sex(lm(y ~ (arm + age) * sex, d)), clustered = by_sex(lm(y ~ (arm + age) * sex, d), d$centre),
                   logged = by_sex(lm(log(y) ~ (arm + age) * sex, d)),
                   curve = list(F = contrast(curve, rises(1, 0)), M = contrast(curve, rises(0, 1)),
                                interaction = Wald_test(curve, rises(-1, 1), "CR2", cluster = each(curve), test = "HTZ")$p_val),
                   patchy = effect(lm(y ~ arm + age, patchy[patchy$site == "A", ]), armHigh = 1)),
  scoring = lapply(contrast(scoring, X)[c("estimate", "ci_low", "ci_high")], exp),
  validation = list(rows = sqrt(mean((resid(main) / (1 - hatvalues(main)))^2)), clusters = sqrt(mean(held_out^2))))
writeLines(jsonlite::toJSON(out, auto_unbox = TRUE, digits = I(10), pretty = TRUE), "study_expected.json")
