source("bench/peers/harness.R")
frame <- load_table()
fit <- if (settings$model == "lm") function() lm(y ~ ., frame) else function() glm(y ~ ., binomial, frame)
measure("stats", function() summary(fit()), function(result) {
  (if (settings$model == "lm") sum(result$residuals^2) else result$deviance) / nrow(frame)
})
