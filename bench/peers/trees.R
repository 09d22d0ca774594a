source("bench/peers/harness.R")
need(settings$package)
frame <- load_table()

if (settings$package == "rpart") {
  control <- do.call(rpart.control, c(settings$control, maxcompete = 0))
  leaves <- function(fit) {
    table <- fit$cptable
    1 + table[if (control$xval > 0) which.min(table[, "xerror"]) else nrow(table), "nsplit"]
  }
  measure("rpart", function() rpart(y ~ ., frame, control = control), leaves)
} else {
  x <- frame[names(frame) != "y"]
  grow <- function() ranger(x = x, y = frame$y, num.trees = settings$trees, mtry = settings$mtry, num.threads = 2,
                            respect.unordered.factors = "order", verbose = FALSE, seed = 1)
  measure("ranger", grow, function(fit) fit$prediction.error)
}
