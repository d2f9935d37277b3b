# CLARA (Kaufman and Rousseeuw, 1990): k-medoids on samples of the rows.
arguments <- commandArgs(trailingOnly = TRUE)
X <- utils::read.csv(arguments[1], header = FALSE, colClasses = "numeric")
set.seed(as.integer(arguments[4]))
found <- cluster::clara(X, k = as.integer(arguments[3]), rngR = TRUE, pamLike = TRUE)
writeLines(as.character(found$clustering), arguments[2])
