# A ten-fold cross-validated penalised fit, at glmnet's default precision.
source("bench/peers/harness.R")
need("glmnet")
frame <- load_table()
x <- as.matrix(frame[names(frame) != "y"])
fold <- (seq_len(nrow(x)) - 1) %% 10 + 1
if (settings$parallel) {
  need("doParallel")
  registerDoParallel(cores = 2)
}
run <- function() cv.glmnet(x, frame$y, family = settings$family, alpha = settings$alpha, foldid = fold, parallel = settings$parallel)
measure("glmnet", run, function(fit) min(fit$cvm))
