# Writes survey.csv (synthetic) and R's answers for weights, surveys and imputation:
#   cd tests/statistics && Rscript make_weighted.R
# Needs survey, sandwich, clubSandwich, lmtest, mice and jsonlite.
suppressMessages({library(survey); library(mice)})
set.seed(15)
n <- 240
d <- data.frame(stratum = rep(1:8, each = 30), psu = sample(3, n, TRUE), age = sample(20:80, n, TRUE),
                arm = sample(c("A", "B", "C"), n, TRUE), w = round(rlnorm(n, 6, .6)))
d$bmi <- round(22 + .08 * d$age + rnorm(n, 0, 3), 1)
d$y <- round(90 + .4 * d$age + d$bmi + 4 * (d$arm == "C") + 3 * sin(d$stratum * d$psu) + rnorm(n, 0, 8) + d$w / 300, 1)
d$gappy <- ifelse(runif(n) < plogis((d$y - 148) / 8), NA, d$bmi)
# A domain that leaves some PSUs empty, and a stratum that has one PSU.
d$domain <- as.integer(d$age > 35 & !(d$stratum <= 2 & d$psu == 1))
d$lonely <- ifelse(d$stratum == 8, 1, d$psu)
write.csv(d, "survey.csv", row.names = FALSE, quote = FALSE, na = "")

model <- y ~ age + bmi + arm
taylor <- function(design, formula = model) {
  fit <- svyglm(formula, design)
  list(estimate = unname(coef(fit)), std_error = unname(SE(fit)), df = degf(design))
}
design <- svydesign(~psu, strata = ~stratum, weights = ~w, nest = TRUE, data = d)
wald <- regTermTest(svyglm(model, design), ~arm, df = Inf)$chisq[1]
options(survey.lonely.psu = "adjust")
wls <- lm(model, d, weights = w)
# HC2 and its degrees of freedom are those of the unweighted fit to the scaled rows.
scaled <- lm(I(y * sqrt(w)) ~ 0 + I(model.matrix(wls) * sqrt(w)), d)
pearson <- resid(wls) * sqrt(d$w)

# Five completed data sets, to test the pooling alone.
five <- mice(d[c("y", "age", "gappy", "arm")], m = 5, printFlag = FALSE)
fits <- with(five, lm(y ~ age + gappy + arm))
pooled <- pool(fits)$pooled

out <- list(
  design = taylor(design), domain = taylor(subset(design, domain == 1)),
  gaps = taylor(subset(design, !is.na(gappy)), y ~ age + gappy + arm),
  weights_only = taylor(svydesign(~1, weights = ~w, data = d)),
  lonely = taylor(svydesign(~lonely, strata = ~stratum, weights = ~w, nest = TRUE, data = d)),
  wald = wald, mean = unname(coef(svymean(~bmi, design))), sd = sqrt(unname(coef(svyvar(~bmi, design)))),
  median = unname(coef(svyquantile(~bmi, design, .5))), shares = unname(coef(svymean(~arm, design))),
  wls = list(estimate = unname(coef(wls)), classical = unname(coef(summary(wls))[, 2]),
             hc2 = unname(sqrt(diag(sandwich::vcovHC(wls, "HC2")))),
             df = clubSandwich::conf_int(scaled, "CR2", cluster = seq_len(n))$df,
             cr2 = clubSandwich::conf_int(scaled, "CR2", cluster = d$stratum)$SE,
             fit = list(r_squared = summary(wls)$r.squared, adj_r_squared = summary(wls)$adj.r.squared,
                        residual_se = sigma(wls), f = unname(summary(wls)$fstatistic[1]), aic = AIC(wls) - 2),
             shapiro_wilk = unname(shapiro.test(pearson)$statistic),
             breusch_pagan = n * summary(lm(pearson^2 ~ age + bmi + arm, d))$r.squared,
             cooks_distance = max(cooks.distance(wls))),
  five = list(values = unname(as.list(five$imp$gappy)), estimate = pooled$estimate, std_error = sqrt(pooled$t),
              df = pooled$df, missing_information = pooled$fmi))
writeLines(jsonlite::toJSON(out, auto_unbox = TRUE, digits = 12), "weighted.json")
