// A stored module, and two side by side.

async function storedModulePage(values) {
  const view = await api("module", { run: values.run, id: values.id });
  const place = { run: view.run, id: view.module.id };
  const host = storedHost(place.run, place.id, { ...TABLE_EXPORTS, ...GRAPH_EXPORTS, ...SET_EXPORTS }, !!view.module.evidence);
  let saving = Promise.resolve();
  const save = (places) => (saving = saving.catch(() => {}).then(() => request("positions", place, "PUT", places)));
  const compare = el("span");
  api("overview").then(({ runs }) => {
    const others = runs.filter((run) => isOneModule(run) && run.name !== view.run);
    const items = others.map((run) => [run.name, () => (location.hash = href("pair", { ...place, other_run: run.name }))]);
    if (items.length) refill(compare, menu("Compare with", items));
  });
  return modulePage(view, {
    ...host,
    actions: compare,
    savePositions: (genes) => save(Object.fromEntries(genes.filter((gene) => gene.at).map((gene) => [gene.gene, gene.at]))),
    resetPositions: () => save({}).then(route),
  });
}

async function pairPage(values) {
  const views = await api("pair", values);
  const [left, right] = views.map((view) => new Map(view.genes.map((gene) => [gene.gene, gene])));
  const shared = [...left.keys()].filter((id) => right.has(id));
  for (const id of shared) right.get(id).at = left.get(id).at;
  const kind = (gene) => (left.has(gene.gene) && right.has(gene.gene) ? "in both" : "only here");
  const rows = [...new Map([...left, ...right]).values()].map(({ gene, symbol }) =>
    ({ gene, symbol, "left rank": left.get(gene)?.rank, "right rank": right.get(gene)?.rank, "in both": shared.includes(gene) }));
  const table = dataTable({ columns: Object.keys(rows[0]), rows }, { onpick: (row) => pick(row) });
  const view = { scale: 1, x: 0, y: 0 };
  const pictures = views.map(({ genes, edges }, at) =>
    networkPicture(genes, edges, { view, textScale: 1.45, onpick: (gene) => pick(gene), onview: () => pictures[1 - at].redraw() }));
  function pick(gene) {
    for (const picture of pictures) picture.pick(gene?.gene);
    table.pick(rows.find((row) => row.gene === gene?.gene));
  }
  const sides = views.map((each, at) => {
    pictures[at].restyle({ colour: categoryColours("", each.genes, kind, [["in both", BLUE], ["only here", "#e69f00"]]) });
    return card([links.setLink("Module", { ...each.module, name: each.run }), " ", verdictBadge(each.module.verdict)],
      el("p.muted", {}, `${each.module.name} · ${moduleFacts(each)}`), pictures[at]);
  });
  const added = shared.filter((id) => !left.get(id).seed && !right.get(id).seed).length;
  const overlap = `They share ${counted(shared.length, "gene")} of ${show(rows.length)} (Jaccard index ${show(shared.length / rows.length)}); both added ${show(added)} of those.`;
  const downloads = views.map((each, at) => [`${each.run} (SVG)`, () => download(pictures[at].asSvg(), `${each.run}.svg`)]);
  return [heading("Two modules", `${views[0].run} and ${views[1].run}`, overlap, menu("Download", downloads)), el(".columns", {}, sides), card("Genes", table)];
}
