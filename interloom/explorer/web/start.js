// The start page: what is loaded, and the runs.

async function startPage() {
  const { database, runs } = await api("overview");
  const top = heading("Database", database.split(/[\\/]/).pop(), database, el("a.button.primary", { href: href("find") }, "Find a module"));
  if (!runs.length) {
    return [top, card("Nothing is loaded yet", el("p", {}, "Load a network and some diseases in a terminal, then reload this page:"),
      el("p", {}, el("code", {}, "interloom load network ppi.tsv")), el("p", {}, el("code", {}, "interloom load diseases diseases.gmt")))];
  }
  const isData = (run) => /^(load|fetch|derive)/.test(run.command);
  const tiles = runs.filter(isData).map((run) => el("a.card", { href: href("run", { name: run.name }) },
    el("p.kind", {}, run.command.replace("load ", "")), el("h2", {}, run.name), el("p.muted", {}, run.holds)));
  const when = (run) => new Date(run.started).toLocaleString("sv").slice(0, 16);
  const rows = runs.filter((run) => !isData(run)).reverse().map((run) => ({ ...run, started: when(run) }));
  const cell = (row, key) => (key === "name" ? el("a", { href: pageOf(row) }, row.name) : null);
  const analyses = rows.length ? dataTable({ columns: ["name", "command", "holds", "started"], rows }, { cell }) : el("p.muted", {}, "None yet.");
  return [top, el(".tiles", {}, tiles), card("Analyses", analyses)];
}

const isOneModule = (run) => run.command === "module" && run.counts.Module === 1;
const pageOf = (run) => (isOneModule(run) ? href("module", { run: run.name }) : href("run", { name: run.name }));
