// The pages of a run, a gene and a gene set.

async function storedRunPage({ name }) {
  const view = await api("run", { name });
  const formats = { ...TABLE_EXPORTS, ...(view.counts.Network && GRAPH_EXPORTS), ...(Object.keys(view.sets).length && SET_EXPORTS) };
  return runPage(view, storedHost(name, null, formats, view.has_figure));
}

const facts = (values) => el("dl.facts", {}, Object.entries(values).map(([key, value]) => el("", {}, el("dt", {}, key), el("dd", {}, show(value)))));

const GENE_LINKS = { Disease: "Diseases", Module: "Modules", Contrast: "Expression", Pathway: "Pathways", Drug: "Drugs" };

async function genePage({ id }) {
  const { gene: { symbol, name, ...rest }, links: { Partner, ...sets } } = await api("gene", { id });
  const cards = Object.entries(GENE_LINKS).filter(([label]) => sets[label]).map(([label, title]) => {
    const columns = ["name", "run", "seed", "rank", "score", "stability", "log2fc", "padj"].filter((key) => sets[label].columns.includes(key));
    return card(title, dataTable({ ...sets[label], columns }, { cell: (row, key) => (key === "name" ? links.setLink(label, row) : null) }));
  });
  const partners = Partner && card("Partners", geneTable({ ...Partner, columns: ["symbol", "gene", "network", "weight"] }, links));
  return [heading("Gene", symbol ?? rest.id, name), card(null, facts(rest)), el(".flowing", {}, cards, partners)];
}

async function setPage(values) {
  const { set: { name, run, members, collection, ...rest }, genes } = await api("set", values);
  const find = values.label === "Disease" && el("a.button.primary", { href: href("find", { disease: `${run}:${rest.id}`, name }) }, "Find its module");
  const known = Object.fromEntries(Object.entries(rest).filter(([, value]) => value !== name));
  return [heading([`${values.label} · `, links.runLink(run)], name, counted(members, "gene"), find),
    Object.keys(known).length > 0 && card(null, facts(known)), card("Genes", geneTable(genes, links))];
}
