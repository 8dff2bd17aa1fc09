// A module's page. The host is what the explorer or a report can add: links, a figure, downloads, saving.

const VERDICTS = { module: "good", weak: "warning", "no module": "bad", untested: "warning" };
const ROLES = [["seed", ORANGE], ["added", SKY]];

const verdictBadge = (verdict) => verdict && el(`span.badge.${VERDICTS[verdict] || "plain"}`, {}, verdict);

function moduleFacts({ module, genes }) {
  const seeds = genes.filter((gene) => gene.seed).length;
  const sizes = seeds ? `${counted(seeds, "seed")} and ${show(genes.length - seeds)} added` : counted(genes.length, "gene");
  return [sizes, module.method, module.network && `network ${module.network}`].filter(Boolean).join(" · ");
}

function evidenceCard(view, host) {
  const { verdict, evidence } = view.module;
  if (view.command !== "module") return null;
  if (!evidence) {
    return el("section.card.evidence.warning", {}, el("h2", {}, "This module has not been tested."),
      el("p", {}, "It was found without its evidence. Any seeds give a module, so nothing here shows that this one is real."));
  }
  const [headline, ...findings] = evidence.split(/(?<=\.) (?=[A-Z\d])/);
  return el(`section.card.evidence.${VERDICTS[verdict]}`, {}, el("h2", {}, headline),
    el(".evidence-body", {}, el("ul", {}, findings.map((line) => el("li", {}, line))),
      figureBox(host.figure(), "The evidence: null distribution, and recall against baselines")));
}

/** What genes can be coloured and sized by: [{title, value, diverging, categories}]. */
function measures(view, picture) {
  const own = ["score", "stability", "rank"].filter((key) => view.genes.some((gene) => gene[key] != null));
  const stored = (values) => (gene) => (Object.hasOwn(values, gene.gene) ? values[gene.gene] : null);
  return [
    ...own.map((key) => ({ title: key, value: (gene) => (gene.seed ? null : gene[key]) })),
    { title: "partners in the module", value: (gene) => picture.partners(gene).length },
    ...Object.entries(view.changes).map(([name, values]) => ({ title: `log2 fold change, ${name}`, value: stored(values), diverging: true })),
    ...Object.entries(view.scores).map(([title, values]) => ({ title, value: stored(values), categories: view.partitions.includes(title) })),
  ];
}

function geneDetails(gene, view, picture, host, pick) {
  const byId = new Map(view.genes.map((each) => [each.gene, each]));
  const chip = (each) => button(caption(each), () => pick(each), each.seed ? "chip.seed" : "chip");
  const section = (title, items) => items.length > 0 && [el("h3", {}, title), items];
  if (!gene) {
    const hint = "Click a gene to see why it is here. Drag it to move it. Drag the background to pan; Ctrl and the wheel zoom.";
    const best = view.genes.filter((each) => each.rank > 0).slice(0, 20);
    const pathways = view.pathways.slice(0, 8).map((set) =>
      el("p.item", {}, host.setLink("Pathway", set), el("span.muted", {}, ` ${set.genes.length} of ${set.size}`)));
    return [el("p.muted", {}, hint), section("Best-ranked genes", best.map(chip)), section("Best-covered pathways", pathways)];
  }
  const share = (reason) => el("span.muted", {}, ` ${Math.round(100 * reason.share)}%`);
  const why = gene.why.map((reason) => el("p.reason", {}, reason.kind === "seed"
    ? [chip(byId.get(reason.source) ?? { gene: reason.source }), share(reason), ` of the pull${reason.linked ? "" : ", indirect"}`]
    : [reason.name, share(reason), ` of the pathway support, with ${counted(reason.seeds.length, "seed")}`]));
  const holding = (label, sets) => sets.filter((set) => set.genes.includes(gene.gene)).slice(0, 25)
    .map((set) => el("p.item", {}, host.setLink(label, set)));
  const partners = picture.partners(gene).sort((a, b) => !!b.seed - !!a.seed || collator.compare(caption(a), caption(b)));
  const standing = gene.seed ? "A seed." : gene.rank != null &&
    `Added at rank ${gene.rank}.${gene.stability == null ? "" : ` It stays ${Math.round(100 * gene.stability)}% of the time when seeds are left out.`}`;
  return [
    el("h2", {}, host.geneLink(gene.gene, caption(gene))), gene.name && el("p.muted", {}, gene.name), el("p", {}, standing),
    section("Why it is here", why), section(`Partners in the module (${partners.length})`, partners.map(chip)),
    section("Diseases", holding("Disease", view.diseases)), section("The module's pathways", holding("Pathway", view.pathways)),
  ];
}

function modulePage(view, host) {
  const { genes, module } = view;
  const details = el("aside.details");
  const picture = networkPicture(genes, view.edges, { onpick: (gene) => pick(gene), onmove: () => host.savePositions?.(genes) });
  const columns = ["rank", "symbol", "gene", "name", "seed", "score", "stability"];
  const table = dataTable({ columns, rows: genes.toSorted((a, b) => !!a.seed - !!b.seed) }, { onpick: (gene) => pick(gene), page: 100 });

  function pick(gene) {
    picture.pick(gene?.gene);
    table.pick(gene);
    refill(details, geneDetails(gene, view, picture, host, pick));
  }

  const choices = measures(view, picture);
  const listed = choices.map(({ title }, at) => [at, title]);
  const hasSeeds = genes.some((gene) => gene.seed);
  function colourBy(at) {
    const { title, value, diverging, categories } = choices[at] || {};
    const plain = hasSeeds ? categoryColours("", genes, (gene) => (gene.seed ? "seed" : "added"), ROLES) : categoryColours("", genes, () => "gene");
    picture.restyle({ colour: !value ? plain : categories ? categoryColours(title, genes, value) : numberColours(title, genes, value, diverging) });
  }
  function sizeBy(at) {
    const { title, value, diverging } = choices[at] || {};
    picture.restyle({ size: value && (diverging ? numberSizes(`|${title}|`, genes, (gene) => Math.abs(value(gene) ?? NaN)) : numberSizes(title, genes, value)) });
  }
  function highlight(at) {
    const pathway = view.pathways[at];
    picture.restyle({ highlight: pathway && { name: pathway.name, genes: new Set(pathway.genes) } });
  }
  const most = hasSeeds ? Math.max(0, ...genes.map((gene) => gene.rank || 0)) : 0;
  const count = el("output", {}, show(most));
  function resize(event) {
    const visible = (gene) => gene.seed || gene.rank <= event.target.valueAsNumber;
    count.value = event.target.value;
    picture.restyle({ visible });
    table.keep(visible);
  }
  const pathways = view.pathways.map((each, at) => [at, `${each.name} (${each.genes.length} of ${each.size})`]);
  const controls = el(".controls", {},
    field("Colour", select([["", hasSeeds ? "seed or added" : "one colour"], ...listed], colourBy)),
    field("Size", select([["", "equal"], ...listed], sizeBy)),
    pathways.length > 0 && field("Pathway", select([["", "none"], ...pathways], highlight)),
    most > 0 && field(["Added genes: ", count], el("input", { type: "range", min: 0, max: most, value: most, oninput: resize })),
    el("label.check", {}, el("input", { type: "checkbox", checked: true, onchange: (event) => picture.restyle({ labels: event.target.checked }) }), "Labels"),
    host.resetPositions && button("Reset layout", host.resetPositions));

  const file = (view.run || module.name).replace(/[^\w-]+/g, "_");
  const downloads = menu("Download", [
    ["Network figure (SVG)", () => download(picture.asSvg(), `${file}.svg`)],
    ["Network figure (PNG)", async () => download(await picture.asPng(), `${file}.png`)],
    ...host.downloads,
    ...(view.methods ? [["Methods paragraph", () => download(new Blob([view.methods]), `${file}_methods.txt`)]] : []),
  ]);
  const undrawn = genes.filter((gene) => !gene.at).length;
  colourBy("");
  pick(null);
  return [
    heading(view.run ? ["Module · ", host.runLink(view.run)] : "Module · not saved", [module.name, " ", verdictBadge(module.verdict)],
      moduleFacts(view), host.actions, downloads),
    host.notices, evidenceCard(view, host),
    notices(view.warnings.filter((line) => !module.evidence?.startsWith(line))),
    el("section.card.explore", {}, el("", {}, controls, picture,
      undrawn > 0 && el("p.muted", {}, `The picture leaves out the last ${counted(undrawn, "gene")} of the table.`)), details),
    card("Genes", table), methodsCard(view.methods),
  ];
}
