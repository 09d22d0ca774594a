source("bench/peers/harness.R")
x <- as.matrix(load_table())

if (settings$job == "components") {
  measure("stats", function() prcomp(x), function(fit) fit$sdev[1])
} else if (settings$job == "means") {
  set.seed(1)
  start <- if (settings$restarts > 0) settings$k else x[seq_len(settings$k), ]
  run <- function() suppressWarnings(kmeans(x, start, iter.max = 300, nstart = max(1, settings$restarts)))
  measure("stats", run, function(fit) fit$tot.withinss / nrow(x))
} else {
  method <- if (settings$linkage == "ward") "ward.D2" else settings$linkage
  measure("stats", function() hclust(dist(x), method), function(fit) max(fit$height))
}
