source("bench/peers/harness.R")
need("e1071")
frame <- load_table()
x <- as.matrix(frame[names(frame) != "y"])
train <- seq_len(settings$rows)
measure("e1071", function() svm(x[train, ], frame$y[train], kernel = settings$kernel, cost = settings$cost, fitted = FALSE),
  function(fit) {
    predicted <- predict(fit, x[-train, ])
    if (is.factor(frame$y)) mean(predicted == frame$y[-train]) else sqrt(mean((predicted - frame$y[-train])^2))
  })
