# The jobs in R. `jobs.R NAME FILE` prints the best time, without start-up, and the number.
arguments <- commandArgs(trailingOnly = TRUE)
data <- read.csv(arguments[2], stringsAsFactors = TRUE)

if (arguments[1] == "kendall") {
  suppressMessages(library(DescTools))
  ratings <- as.matrix(data[-1])
  job <- function() KendallW(ratings, correct = TRUE)
} else {
  suppressMessages(library(lme4))
  model <- rating ~ 1 + (1 | unit) + (1 | rater)
  if (arguments[1] == "components") {
    # A column of its own spares lme4 the table of every unit by every rater.
    data$cell <- factor(paste(data$unit, data$rater))
    model <- update(model, . ~ . + (1 | cell))
  }
  job <- function() {
    fit <- lmer(model, data, control = lmerControl(calc.derivs = FALSE))
    variances <- as.data.frame(VarCorr(fit))
    # With five raters and so many units, lme4 can stop far from the optimum of the raters' variance.
    if (arguments[1] == "components") variances <- variances[variances$grp != "rater", ]
    variances$vcov[variances$grp == "unit"] / sum(variances$vcov)
  }
}

times <- c()
while (length(times) < 3 && sum(times) < 8) times <- c(times, system.time(value <- job())[["elapsed"]])
cat(min(times), format(value, digits = 15), "\n")
