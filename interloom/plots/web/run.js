// The page of any run: a partition, a contrast, a separation map, fits of time courses, an evaluation.

const SET_TITLES = { Module: "Modules", Disease: "Diseases", Pathway: "Pathways", Drug: "Drugs" };
const SET_COLUMNS = ["name", "verdict", "members", "density", "conductance", "modularity", "recall", "cluster_padj", "recall_padj"];

/** A table whose genes lead to their pages. */
const geneTable = (table, host) =>
  dataTable(table, { cell: (row, key) => (key === "gene" && row.gene != null ? host.geneLink(row.gene, row.gene) : null) });

function setTable(label, table, host) {
  const columns = SET_COLUMNS.filter((key) => table.columns.includes(key));
  const cell = (row, key) => (key === "name" ? host.setLink(label, row) : key === "verdict" ? verdictBadge(row.verdict) : null);
  const rows = table.rows.toSorted((a, b) => (label === "Module" && !a.verdict ? b.members - a.members : 0) || collator.compare(a.name, b.name));
  return dataTable({ ...table, columns, rows }, { cell });
}

function runPage(view, host) {
  const names = Object.keys(view.tables), holder = el("");
  const choose = (name) => refill(holder, geneTable(view.tables[name], host));
  choose(names[0]);
  const chooser = names.length > 1 && el(".controls", {}, field("Table", select(names.map((name, at) => [name, at ? name : "result"]), choose)));
  return [
    heading(view.command, view.name, view.holds, host.actions, menu("Download", host.downloads)),
    host.notices, notices(view.warnings),
    card(null, view.summary.map((line) => el("p", {}, line)), figureBox(host.figure(), `The figure of ${view.name}`)),
    Object.entries(view.sets).map(([label, table]) => card(SET_TITLES[label], setTable(label, table, host))),
    card("Result", chooser, holder), methodsCard(view.methods),
  ];
}
