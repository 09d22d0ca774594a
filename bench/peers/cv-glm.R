source("bench/peers/harness.R")
need("boot")
frame <- load_table()
run <- function() {
  fit <- if (is.factor(frame$y)) glm(y ~ ., binomial, frame) else glm(y ~ ., gaussian, frame)
  cv.glm(frame, fit, K = settings$folds)
}
measure("boot", run, function(result) result$delta[1])
