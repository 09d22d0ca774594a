source("bench/peers/harness.R")
need("boot")
frame <- load_table()

# As it is usually written, and as an expert would, on a design matrix that is built once.
by_formula <- function() {
  fit <- if (settings$logistic) function(d) glm(y ~ ., binomial, d) else function(d) lm(y ~ ., d)
  function(data, rows) coef(fit(data[rows, ]))
}
by_matrix <- function() {
  x <- unname(model.matrix(y ~ ., frame))
  y <- frame$y
  family <- binomial()
  if (settings$logistic) return(function(data, rows) glm.fit(x[rows, ], y[rows], family = family)$coefficients)
  function(data, rows) lm.fit(x[rows, ], y[rows])$coefficients
}
measure("boot", function() {
  set.seed(1)
  statistic <- if (isTRUE(settings$matrix)) by_matrix() else by_formula()
  boot(frame, statistic, settings$resamples, parallel = "multicore", ncpus = settings$cores)
}, function(found) sd(found$t[, 2]))
