# A ten-fold cross-validated penalised fit, at glmnet's default precision.
source("bench/peers/harness.R")
need("glmnet")
frame <- load_table()
x <- as.matrix(frame[names(frame) != "y"])
fold <- (seq_len(nrow(x)) - 1) %% 10 + 1
# cv.glmnet spreads its folds through foreach, here over forked processes.
foreach::setDoPar(function(loop, body, outer, data) {
  parallel::mclapply(as.list(iterators::iter(loop)), function(bound) eval(body, bound, outer), mc.cores = settings$threads)
})
run <- function() cv.glmnet(x, frame$y, family = settings$family, alpha = settings$alpha, foldid = fold, parallel = settings$parallel)
measure("glmnet", run, function(fit) min(fit$cvm))
