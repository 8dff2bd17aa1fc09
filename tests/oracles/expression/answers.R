# Simulates small inputs and writes them with R's answers, so that the tests run without R.
# From this folder: Rscript answers.R. Last run with DESeq2 1.38.3, limma 3.54.1, edgeR 3.40.2, affy 1.76.0, tximport 1.26.1.
suppressMessages({library(DESeq2); library(limma); library(edgeR); library(affy); library(tximport)})
set.seed(1)
keep <- function(x, name) {
  out <- gzfile(paste0(name, ".tsv.gz"))
  write.table(data.frame(id = rownames(x), signif(as.matrix(x), 12)), out, sep = "\t", quote = FALSE, row.names = FALSE)
}

genes <- 400
sheet <- data.frame(
  sample = sprintf("s%02d", 1:16), group = c("ctrl", "drug"), pair = rep(paste0("p", 1:8), each = 2),
  strain = rep(c("a", "b"), each = 8), site = c("x", "y", "z", "z", "y", "x", "x", "z"), age = round(runif(16, 2, 8), 2),
  stringsAsFactors = TRUE
)
write.csv(sheet, "samples.csv", row.names = FALSE, quote = FALSE)
grid <- function(values) matrix(values, genes, 16, dimnames = list(sprintf("g%03d", 1:genes), sheet$sample))
effect <- rnorm(genes) * (runif(genes) < 0.3)
shift <- outer(effect, sheet$group == "drug") + matrix(rnorm(genes * 8, sd = 0.2), genes)[, sheet$pair]
level <- exp(rnorm(genes, 3.5, 2.2))
dispersion <- (0.04 + 2 / level) * exp(rnorm(genes, sd = 0.6))
counts <- grid(rnbinom(genes * 16, mu = outer(level, runif(16, 0.5, 2)) * exp(shift), size = 1 / dispersion))
counts[1:12, 3] <- counts[1:12, 3] * 40 + 50
counts[13:14, ] <- 0
counts[14, 5] <- 900
counts[15:16, sheet$group == "ctrl"] <- 0
lengths <- grid(round(runif(genes * 16, 800, 1300)))
keep(counts, "counts")
keep(lengths, "lengths")

deseq <- function(name, samples, design, contrast = c("group", "drug", "ctrl"), offsets = FALSE, shrink = TRUE, ...) {
  data <- DESeqDataSetFromMatrix(counts[, samples], droplevels(sheet[samples, ]), design)
  if (offsets) assays(data)$avgTxLength <- lengths[, samples]
  data <- DESeq(data, quiet = TRUE, ...)
  found <- with(results(data, contrast = contrast), cbind(log2fc = log2FoldChange, stat, pvalue, padj, mean = baseMean))
  if (shrink) {
    shrunk <- lfcShrink(data, contrast = contrast, type = "normal", quiet = TRUE)
    found <- cbind(found, log2fc_shrunk = shrunk$log2FoldChange)
  }
  rownames(found) <- rownames(counts)
  keep(found, name)
}
deseq("deseq2_paired", 1:8, ~ pair + group)
deseq("deseq2_groups", 1:7, ~ group)
deseq("deseq2_covariate", 1:16, ~ age + site, c("site", "z", "y"))
deseq("deseq2_lengths", 1:8, ~ group, offsets = TRUE)
deseq("deseq2_replaced", 1:16, ~ group, shrink = FALSE)
deseq("deseq2_prior", 1:10, ~ site + group, shrink = FALSE, betaPrior = TRUE)
deseq("deseq2_interaction", 1:16, ~ strain * group, list("strainb.groupdrug"), shrink = FALSE)
deseq("deseq2_ratio", 1:16, ~ strain * group, shrink = FALSE, test = "LRT", reduced = ~ strain)
deseq("deseq2_intercept", 1:12, ~ group, shrink = FALSE, test = "LRT", reduced = ~ 1)
keep(cbind(size = estimateSizeFactorsForMatrix(counts), tmm = calcNormFactors(counts)), "factors")

noise <- sqrt(0.4 / rchisq(genes, 5)) * rnorm(genes * 16)
logs <- grid(round(log2(level) + 4 + shift + noise, 4))
gaps <- logs
gaps[sample(length(gaps), 300)] <- NA
gaps[1, sheet$group == "drug"] <- NA
keep(logs, "logs")
keep(gaps, "gaps")
design <- model.matrix(~ strain + group, sheet)
linear <- function(name, fit, ...) {
  top <- topTable(eBayes(fit, ...), "groupdrug", Inf, sort.by = "none")
  keep(with(top, data.frame(log2fc = logFC, stat = t, pvalue = P.Value, padj = adj.P.Val, row.names = rownames(top))), name)
}
blocked <- function(x) duplicateCorrelation(x, design, block = sheet$pair)$consensus.correlation
linear("limma_plain", lmFit(logs, design))
linear("limma_gaps", lmFit(gaps[-1, ], design))
linear("limma_quantile", lmFit(normalizeQuantiles(gaps[-1, ]), design))
linear("limma_weights", lmFit(logs, design, weights = lengths / 1000))
linear("limma_quality", lmFit(logs, design, weights = arrayWeights(logs, design)))
linear("limma_trend", lmFit(logs, design), trend = TRUE)
linear("limma_robust", lmFit(logs, design), robust = TRUE)
linear("limma_huber", suppressWarnings(lmFit(logs, design, method = "robust")))
linear("limma_block", lmFit(logs, design, block = sheet$pair, correlation = blocked(logs)))
linear("voom_plain", lmFit(voom(counts, design), design))
library <- calcNormFactors(DGEList(counts[filterByExpr(counts, design), ]))
linear("voom_tmm", lmFit(voom(library, design), design))
linear("voom_quality", lmFit(voomWithQualityWeights(library, design, method = "auto"), design))
second <- voom(library, design, block = sheet$pair, correlation = blocked(voom(library, design)))
linear("voom_block", lmFit(second, design, block = sheet$pair, correlation = blocked(second)))

sizes <- rep(c(11, 16), 40)
set <- rep(sprintf("set%02d", seq_along(sizes)), sizes)
signal <- exp(rep(rnorm(80, 5, 1.6), sizes) + rnorm(length(set), sd = 0.5) + matrix(rnorm(640, sd = 0.4), 80)[factor(set), ])
scanned <- function(x) round(x * exp(rnorm(length(x), sd = 0.08)) + rnorm(length(x), 90, 10), 1)
pm <- scanned(signal)
mm <- scanned(signal * 0.2)
pm[sample(length(pm), 20)] <- 9000
dimnames(pm) <- dimnames(mm) <- list(set, paste0("a", 1:8))
keep(pm, "pm")
keep(mm, "mm")
keep(.Call("rma_c_complete_copy", pm, split(seq_along(set) - 1L, set), 80L, TRUE, TRUE, 2L, FALSE, PACKAGE = "affy"), "rma")
keep(t(sapply(split(as.data.frame(pm - mm), set), function(x) suppressWarnings(fit.li.wong(t(x)))$theta)), "dchip")

transcripts <- data.frame(tx = sprintf("t%02d", 1:30), gene = sprintf("g%02d", sort(sample(12, 30, TRUE))))
write.csv(transcripts, "tx2gene.csv", row.names = FALSE, quote = FALSE)
files <- paste0(c("first", "second", "third"), "_quant.sf")
for (file in files) {
  reads <- round(rexp(30, 0.01) * (runif(30) < 0.5), 2)
  size <- round(runif(30, 300, 3000))
  quant <- data.frame(Name = transcripts$tx, Length = size + 200, EffectiveLength = size, TPM = signif(reads / size, 4), NumReads = reads)
  write.table(quant, file, sep = "\t", quote = FALSE, row.names = FALSE)
}
summed <- tximport(files, "salmon", tx2gene = transcripts, dropInfReps = TRUE)
keep(cbind(summed$counts, summed$length), "tximport")
