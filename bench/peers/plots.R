source("bench/peers/harness.R")
frame <- load_table()
file <- tempfile(fileext = ".svg")
draw <- switch(settings$picture,
  scatter = function() plot(frame$x1, frame$x2, col = frame$y),
  histogram = function() hist(frame$x1, 50),
  box = function() boxplot(x1 ~ y, frame, horizontal = TRUE),
  density = function() plot(density(frame$x1))
)
measure("graphics", function() { svg(file); draw(); dev.off() }, function(device) file.size(file) / 1000)
