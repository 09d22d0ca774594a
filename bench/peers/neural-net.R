source("bench/peers/harness.R")
need("nnet")
frame <- load_table()
train <- seq_len(settings$rows)
is_regression <- !is.factor(frame$y)
scaled <- list2DF(lapply(frame, function(x) if (is.factor(x)) x else (x - mean(x[train])) / sd(x[train])))
set.seed(1)
measure("nnet", function() {
  nnet(y ~ ., scaled[train, ], size = settings$hidden, decay = settings$decay, maxit = settings$iterations,
    linout = is_regression, trace = FALSE)
}, function(fit) {
  if (!is_regression) return(mean(predict(fit, scaled[-train, ], type = "class") == frame$y[-train]))
  sd(frame$y[train]) * sqrt(mean((predict(fit, scaled[-train, ]) - scaled$y[-train])^2))
})
