# Rscript timecourse.R JOB INPUT OUTPUT: R's answers for a table of numbers without a header. Prints the seconds taken.
arguments <- commandArgs(trailingOnly = TRUE)
input <- as.matrix(read.table(arguments[2]))

# The first row holds the times. Each other row holds a curve's values and then its starts, seven numbers each.
impulse <- function(input) {
  n <- sum(!is.na(input[1, ]))
  x <- input[1, 1:n]
  apply(input[-1, , drop = FALSE], 1, function(row) {
    residuals <- function(p) {
      row[1:n] - (p[1] + (p[2] - p[1]) * plogis(p[6] * (x - p[4]))) * (p[3] + (p[2] - p[3]) * plogis(-p[7] * (x - p[5]))) / p[2]
    }
    control <- minpack.lm::nls.lm.control(maxiter = 200, maxfev = 2000)
    fit <- function(start) suppressWarnings(minpack.lm::nls.lm(start, fn = residuals, control = control))$deviance
    min(apply(matrix(row[-(1:n)], nrow = 7), 2, fit), na.rm = TRUE)
  })
}

# For each column: xi, omega, alpha, nu, the log-likelihood, and the distribution function at its first five values.
skewt <- function(input) {
  t(apply(input, 2, function(y) {
    fit <- sn::st.mple(y = y)  # what selm maximises with, less the standard errors, whose integrals can diverge
    dp <- unname(fit$dp)
    c(dp, fit$logL, sn::pst(y[1:5], dp = dp, method = 2, rel.tol = 1e-10))
  }))
}

invisible(loadNamespace(c(impulse = "minpack.lm", skewt = "sn")[[arguments[1]]]))
seconds <- system.time(answer <- get(arguments[1])(input))[["elapsed"]]
write.table(answer, arguments[3], row.names = FALSE, col.names = FALSE)
cat(seconds)
