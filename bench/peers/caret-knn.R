# Choosing k by ten folds, on standardised columns.
source("bench/peers/harness.R")
need("caret")
frame <- load_table()
fold <- (seq_len(nrow(frame)) - 1) %% 10
control <- trainControl("cv", index = setNames(lapply(0:9, function(held) which(fold != held)), 0:9))
run <- function() {
  train(y ~ ., frame, method = "knn", preProcess = c("center", "scale"), tuneGrid = data.frame(k = settings$grid), trControl = control)
}
measure("caret", run, function(fit) max(fit$results$Accuracy))
