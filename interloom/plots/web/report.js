// A report: the same pages as the explorer's, from the content in the file.

const content = JSON.parse(document.getElementById("content").textContent);
const decoded = (text) => new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]);

refill(document.getElementById("top"), el("span.brand", {}, "Interloom"), el("span.muted", {}, "Report"));
refill(document.getElementById("main"), (content.view.module ? modulePage : runPage)(content.view, {
  geneLink: (id, text) => text,
  setLink: (label, set) => set.name,
  runLink: (name) => name,
  figure: () => content.figure && `data:image/png;base64,${content.figure}`,
  notices: staleNotices(content.stale),
  downloads: [
    ["Table (TSV)", () => download(decoded(content.table), "table.tsv")],
    ...(content.figure ? [["Plots (PNG)", () => download(decoded(content.figure), "plots.png")]] : []),
  ],
}));
