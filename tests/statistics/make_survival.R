# Writes survival.csv, a synthetic study with ties, clusters and competing events, and R's answers in survival.json.
suppressMessages(library(survival))
set.seed(23)
n <- 360
rows <- data.frame(ward = rep(1:60, 6), arm = sample(c("Control", "Drug"), n, TRUE), age = round(rnorm(n, 60, 10)),
                   stage = sample(c("I", "II", "III"), n, TRUE), sex = sample(c("F", "M"), n, TRUE))
hazard <- with(rows, exp(-0.5 * (arm == "Drug") + 0.03 * (age - 60) + 0.6 * (stage == "III") + rnorm(60, 0, 0.4)[ward]))
times <- cbind(Censored = runif(n, 0, 60), Relapse = rexp(n, hazard / 20), Died = rexp(n, 1 / 70))
rows$weeks <- ceiling(apply(times, 1, min))
rows$state <- colnames(times)[apply(times, 1, which.min)]
rows$rare <- ifelse(rows$state != "Relapse" & seq_len(n) %% 8 == 0, "Yes", "No")
rows$weeks[which(rows$state == "Censored")[1]] <- 0.5  # Before the first event, where PHReg's own robust errors fail.
write.csv(rows, "survival.csv", row.names = FALSE)
rows$y <- Surv(rows$weeks, rows$state == "Relapse")
rows$ending <- factor(rows$state, c("Censored", "Relapse", "Died"))

cox <- function(fit) list(estimate = unname(coef(fit)), std_error = unname(sqrt(diag(vcov(fit)))))
fit <- coxph(y ~ arm + age + stage, rows)
curves <- survfit(y ~ arm, rows, conf.type = "log-log")
at <- summary(curves, times = 20)
table <- summary(curves, rmean = 20)$table
incidence <- survfit(Surv(weeks, ending) ~ arm, rows)
by_state <- summary(incidence, times = 20)
robust <- survfit(y ~ arm, rows, cluster = ward, influence = TRUE)
pull <- function(group) {
  values <- robust$influence.surv[[group]][, findInterval(20, robust[group]$time)]
  replace(numeric(60), as.integer(names(values)), values)
}
halves <- survSplit(Surv(weeks, state == "Relapse") ~ arm + age + stage, rows, cut = 7, episode = "half")
halves$late <- (halves$arm == "Drug") * (halves$half == 2)
step <- suppressWarnings(coxph(Surv(tstart, weeks, event) ~ arm + age + stage + late, halves, init = c(coef(fit), 0), iter.max = 1))
within <- lapply(split(rows, rows$sex), function(part) cox(coxph(y ~ arm + age + stage, part)))
difference <- within$M$estimate[1] - within$F$estimate[1]
crossed <- coxph(y ~ (arm + age + stage) * strata(sex), rows, cluster = ward)
product <- grep("^armDrug:", names(coef(crossed)))
infinite <- suppressWarnings(coxph(y ~ arm + age + rare, rows, iter.max = 60, eps = 1e-11))
without_rare <- coxph(y ~ arm + age, rows)
one <- summary(survfit(y ~ 1, rows, conf.type = "log-log"), times = 20)

jsonlite::write_json(list(
  fit = c(cox(fit), deviance = -2 * fit$loglik[2], aic = AIC(fit), bic = BIC(fit), c_statistic = concordance(fit)$concordance,
          zph = list(unname(cox.zph(fit)$table["GLOBAL", ])), crude = unname(coef(coxph(y ~ arm, rows)))),
  clustered = c(cox(coxph(y ~ arm + age + stage, rows, cluster = ward)), risk_difference_error = sqrt(sum((pull(2) - pull(1))^2))),
  curves = list(risk = 1 - at$surv, risk_ci_low = 1 - at$upper, risk_ci_high = 1 - at$lower, risk_error = at$std.err,
                rmst = unname(table[, "rmean"]), rmst_error = unname(table[, "se(rmean)"]), median = unname(table[, "median"]),
                median_ci_low = unname(table[, "0.95LCL"]), median_ci_high = unname(table[, "0.95UCL"]),
                log_rank = survdiff(y ~ arm, rows)$chisq, log_rank_of_three = survdiff(y ~ stage, rows)$chisq,
                follow_up = unname(quantile(survfit(Surv(weeks, state != "Relapse") ~ 1, rows), 0.5)$quantile)),
  competing = list(risk = by_state$pstate[, 2], risk_error = by_state$std.err[, 2],
                   rmst = unname(20 - summary(incidence, rmean = 20)$table[3:4, "rmean"])),
  halves = unname(c(coef(step)[1], coef(step)[1] + coef(step)[5])),
  subgroups = list(estimate = unname(sapply(within, function(one) one$estimate[1])),
                   p_value = 2 * pnorm(-abs(difference) / sqrt(within$M$std_error[1]^2 + within$F$std_error[1]^2)),
                   clustered_p_value = summary(crossed)$coefficients[product, "Pr(>|z|)"]),
  infinite = c(cox(infinite), score = suppressWarnings(coxph(y ~ arm + age + rare, rows, init = c(coef(without_rare), 0), iter.max = 0))$score),
  one_curve = 1 - c(one$surv, one$upper, one$lower)
), "survival.json", auto_unbox = TRUE, digits = I(12), pretty = TRUE)
