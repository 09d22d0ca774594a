# What every R peer shares: the case's table and settings, and the timing rule.

# Loads a package, or tells the benchmark that it is not installed.
need <- function(name) {
  if (!suppressWarnings(suppressPackageStartupMessages(require(name, character.only = TRUE)))) quit(status = 3)
}
need("jsonlite")
folder <- commandArgs(TRUE)[1]
settings <- fromJSON(commandArgs(TRUE)[2])

# The table as a data frame, with text as factors.
load_table <- function() {
  about <- fromJSON(file.path(folder, "table.json"), simplifyDataFrame = FALSE)
  columns <- lapply(seq_along(about$columns), function(index) {
    column <- about$columns[[index]]
    path <- file.path(folder, paste0(index - 1, ".bin"))
    if (column$type != "category") {
      values <- readBin(path, "double", about$rows)
      return(replace(values, is.nan(values), NA))
    }
    factor(readBin(path, "integer", about$rows), seq_along(column$levels) - 1L, column$levels)
  })
  list2DF(setNames(columns, sapply(about$columns, `[[`, "name")))
}

peak_bytes <- function() {
  if (!file.exists("/proc/self/status")) return(NA)
  1024 * as.numeric(gsub("\\D", "", grep("^VmHWM", readLines("/proc/self/status"), value = TRUE)))
}

# Repeats run() for two seconds or 30 times, and prints the measurement.
measure <- function(package, run, score = function(result) NA) {
  seconds <- c()
  while (sum(seconds) < 2 && length(seconds) < 30) {
    start <- Sys.time()
    result <- run()
    seconds <- c(seconds, as.numeric(Sys.time() - start, units = "secs"))
    if (length(seconds) == 1) peak <- peak_bytes()
  }
  found <- list(seconds = I(seconds), score = score(result), peakBytes = peak, version = format(packageVersion(package)))
  cat("\n", toJSON(found, auto_unbox = TRUE, digits = NA, na = "null"), "\n", sep = "")
}
