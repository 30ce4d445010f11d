# Writes imputed.csv (synthetic) and mice's answers, with HC2 errors pooled by Rubin's rules:
#   cd tests/statistics && Rscript make_imputed.R
suppressMessages(library(mice))
set.seed(21)
n <- 500
d <- data.frame(z = rnorm(n), arm = sample(c("A", "B"), n, TRUE), grade = sample(c("a", "b", "c"), n, TRUE))
d$x <- 0.4 * d$z + rnorm(n)
d$skewed <- with(d, x + z + 2 * exp(0.5 * rnorm(n)))
d$crossed <- with(d, x * (0.5 + (arm == "B")) + z + 1.5 * rnorm(n))
d$curved <- with(d, x + 0.5 * x^2 + z + (grade == "c") + 1.5 * rnorm(n))
d$x[runif(n) < plogis(0.5 * d$z - 1)] <- NA
for (name in c("grade", "skewed")) d[[name]][runif(n) < 0.1] <- NA
d[sapply(d, is.numeric)] <- round(Filter(is.numeric, d), 2)
write.csv(d, "imputed.csv", row.names = FALSE, quote = FALSE)
d <- read.csv("imputed.csv", stringsAsFactors = TRUE)

completed <- function(rows, ...) complete(mice(rows, m = 400, printFlag = FALSE, ...), "all")
pooled <- function(sets, formula) {
  fits <- lapply(sets, function(rows) lm(formula, rows))
  both <- mitools::MIcombine(lapply(fits, coef), lapply(fits, sandwich::vcovHC, "HC2"))
  list(estimate = unname(coef(both)), std_error = unname(sqrt(diag(vcov(both)))))
}

# mice's "pmm" has one predicted mean. This is Little's (1988) form for several, on a bootstrap sample of donors.
mice.impute.little <- function(y, ry, x, wy, ...) {
  terms <- if (is.factor(y)) outer(y, levels(y)[-1], "==") * 1 else cbind(y, y^2)
  drawn <- sample(which(ry), replace = TRUE)
  fit <- lm.fit(cbind(1, x)[drawn, ], terms[drawn, ])
  means <- cbind(1, x) %*% coef(fit)
  y[sapply(which(wy), function(gap) {
    sample(drawn[order(mahalanobis(means[drawn, ], means[gap, ], cov(resid(fit))))[1:5]], 1)
  })]
}

arms <- lapply(split(d, d$arm), function(rows) lapply(completed(rows[c("crossed", "x", "z")]), cbind, arm = rows$arm))
jsonlite::write_json(list(
  pmm = pooled(completed(d[c("skewed", "x", "z")], method = "pmm"), skewed ~ x + z),
  by_group = pooled(Map(rbind, arms$A, arms$B), crossed ~ x + z + arm + x:arm),
  curve_and_factor = pooled(completed(d[c("curved", "x", "z", "grade")], method = "little",
                                      formulas = list(x = x ~ curved + z + grade, grade = grade ~ curved + z + x + I(x^2))),
                            curved ~ x + I(x^2) + z + grade)
), "imputed.json", digits = 6, pretty = TRUE)
