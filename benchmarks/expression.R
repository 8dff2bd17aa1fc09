# R's side of benchmarks/expression.py: Rscript expression.R JOB OUTPUT INPUT...
# It writes its answer as CSV and prints the seconds from reading the inputs to having the answer.
words <- commandArgs(TRUE)
job <- words[1]
inputs <- words[-(1:2)]
packages <- switch(job, deseq2 = "DESeq2", limma = "limma", voom = "edgeR", c("affy", "makecdfenv"))
for (package in packages) suppressMessages(library(package, character.only = TRUE))

if (job %in% c("rma", "dchip")) {
  # The layout is not timed: R's users install it as a package.
  if (grepl("CDF", inputs[1])) {
    layout <- make.cdf.env(basename(inputs[1]), dirname(inputs[1]), verbose = FALSE)
  } else {
    probes <- read.delim(inputs[1])
    cell <- probes$Probe.X + 640 * probes$Probe.Y + 1
    layout <- list2env(split.data.frame(cbind(pm = cell, mm = cell + 640), probes$Probe.Set.Name))
  }
}

started <- proc.time()[["elapsed"]]
if (job %in% c("rma", "dchip")) {
  scans <- ReadAffy(filenames = inputs[-1], cdfname = "layout")
  answer <- exprs(if (job == "rma") rma(scans, verbose = FALSE) else suppressWarnings(expresso(
    scans, bg.correct = FALSE, normalize.method = "quantiles", pmcorrect.method = "subtractmm",
    summary.method = "liwong", verbose = FALSE
  )))
} else {
  values <- as.matrix(read.csv(inputs[1], row.names = 1))
  sheet <- read.csv(inputs[2], row.names = 1, colClasses = "factor")[colnames(values), , drop = FALSE]
  design <- as.formula(inputs[3])
  contrast <- inputs[4:6]
  if (job == "deseq2") {
    fit <- DESeq(DESeqDataSetFromMatrix(values, sheet, design), quiet = TRUE)
    answer <- as.data.frame(results(fit, contrast = contrast))
    answer$size <- rep_len(sizeFactors(fit), nrow(answer))
  } else {
    sheet[[contrast[1]]] <- relevel(sheet[[contrast[1]]], contrast[3])
    x <- model.matrix(design, sheet)
    if (job == "voom") values <- voom(calcNormFactors(DGEList(values[filterByExpr(values, x), ])), x)
    answer <- topTable(eBayes(lmFit(values, x)), paste0(contrast[1], contrast[2]), Inf, sort.by = "none")
    names(answer)[names(answer) == "t"] <- "stat"
  }
}
cat("\n", proc.time()[["elapsed"]] - started, "\n")

if (job == "deseq2" && ncol(values) < 100) {
  answer$shrunk <- lfcShrink(fit, contrast = contrast, type = "normal", quiet = TRUE)$log2FoldChange
}
write.csv(answer, words[2])
