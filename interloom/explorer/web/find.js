// Finding a module: choose seeds, watch it run, then save or discard it.

async function findPage(values) {
  const { networks, runs, rankers } = await api("overview");
  if (!networks.length) return [heading("", "Find a module"), notices(['No network is loaded. Run "interloom load network" first.'])];
  const having = (label) => runs.filter((run) => run.counts[label]).map((run) => run.name);
  let disease = values.disease, source;
  const diseases = lookup("Type a disease's name", "Disease", (hit, input) => ([disease, input.value] = [`${hit.run}:${hit.id}`, hit.name]));
  const typed = diseases.querySelector("input");
  typed.value = values.name ?? "";
  typed.addEventListener("input", () => (disease = null));
  const pasted = el("textarea", { rows: 6, "aria-label": "Genes", placeholder: "Symbols or ids, separated by spaces, commas or lines" });
  const contrast = select(having("Contrast"), null, { "aria-label": "Contrast" });
  const sources = {
    ...(having("Disease").length && { Disease: [diseases, () => ({ disease: disease ?? typed.value })] }),
    "Paste genes": [pasted, () => ({ seeds: pasted.value.split(/[\s,;]+/).filter(Boolean) })],
    ...(having("Contrast").length && { Contrast: [contrast, () => ({ contrast: contrast.value })] }),
  };
  const tabs = el(".tabs"), seedBox = el("");
  function choose(name) {
    source = name;
    refill(tabs, Object.keys(sources).map((each) => el("button", { type: "button", "aria-pressed": String(each === name), onclick: () => choose(each) }, each)));
    refill(seedBox, sources[name][0]);
  }
  choose(Object.keys(sources)[0]);

  const network = select(networks.map((each) => [each.id, `${each.id} (${counted(each.genes, "gene")})`]));
  const about = el("p.muted"), progress = el(".stack");
  const boxes = having("Pathway").map((name) => el("input", { type: "checkbox", value: name }));
  const extra = el(".controls", {}, boxes.map((box) => el("label.check", {}, box, `Also rank by the pathways of ${box.value}`)));
  const describe = (name) => [refill(about, `${rankers[name]}.`), (extra.hidden = !boxes.length || !["fusion", "classifier"].includes(name))];
  const method = select(Object.keys(rankers), describe);
  describe(method.value);
  const size = el("input", { type: "number", min: 1, max: 5000, value: 100, required: true });
  const submit = el("button.primary", {}, "Find the module");

  async function onsubmit(event) {
    event.preventDefault();
    const pathways = extra.hidden ? [] : boxes.filter((box) => box.checked).map((box) => box.value);
    const options = { ...sources[source][1](), network: network.value, method: method.value, size: size.valueAsNumber, with: pathways };
    submit.disabled = true;
    try {
      const job = await runJob("module", { ...options, save: false }, progress);
      if (!job) return;
      sessionStorage.setItem(job.id, JSON.stringify(options));
      location.hash = href("found", { job: job.id });
    } catch (error) {
      refill(progress, notices([error.message], "bad"));
    } finally {
      submit.disabled = false;
    }
  }

  return el(".narrow", {}, heading("", "Find a module", "Grow seed genes into a module, and test it against controls. Nothing is stored until you save it."),
    el("form.card.stack", { onsubmit }, el(".field", {}, el("span", {}, "Seeds"), tabs), seedBox,
      el("", {}, el(".controls", {}, field("Network", network), field("Method", method), field("Genes to add", size)), about), extra, submit, progress));
}

async function foundPage({ job }) {
  const view = await api(`jobs/${job}/module`), progress = el(".stack");
  const name = el("input", { placeholder: "Name (optional)", "aria-label": "Name" });
  const leave = async (address) => {
    await request(`jobs/${job}`, {}, "DELETE");
    sessionStorage.removeItem(job);
    location.replace(address);
  };
  async function save() {
    const saved = await runJob("module", { ...JSON.parse(sessionStorage.getItem(job)), name: name.value.trim() || null }, progress);
    if (saved) await leave(href("module", { run: saved.result.run }));
  }
  return modulePage(view, {
    ...links,
    notices: progress,
    figure: pictureAt(`jobs/${job}/figure`),
    actions: [name, button("Save", save, "primary"), button("Discard", () => leave(href("find")))],
    downloads: [],
  });
}
