# Writes interloom/analytics/expression/dispersion_null.tsv.gz. From the repository's root: Rscript scripts/dispersion_null.R
#
# With 1 to 3 residual degrees of freedom, DESeq2 picks its prior variance by comparing residuals with simulated ones.
# The draws do not depend on the data, but their noise moves Wald statistics by up to 0.05, so their histograms are kept.
# A row is one of 200 variances from 0 to 8, for each degree of freedom in turn; a column is a bin from -10 to 10.
tally <- function(variance, freedom) {
  draws <- log(rchisq(1e4, freedom) / freedom) + rnorm(1e4, sd = sqrt(variance))
  table(cut(draws, seq(-10, 10, by = 0.5)))
}
rows <- lapply(1:3, function(freedom) {
  set.seed(2)
  t(sapply(seq(0, 8, length.out = 200), tally, freedom))
})
out <- gzfile("interloom/analytics/expression/dispersion_null.tsv.gz")
write.table(do.call(rbind, rows), out, sep = "\t", row.names = FALSE, col.names = FALSE)
