// Talking to the service, and what the explorer adds to the shared pages.

const linkToken = new URLSearchParams(location.search).get("token");
if (linkToken) {
  localStorage.setItem("token", linkToken);
  history.replaceState(null, "", location.pathname + location.hash);
}

const queryString = (values) => new URLSearchParams(Object.entries(values).filter(([, value]) => value != null));
const href = (page, values = {}) => `#/${page}?${queryString(values)}`.replace(/\?$/, "");

async function request(path, values = {}, method = "GET", body) {
  const headers = { Authorization: `Bearer ${localStorage.getItem("token") ?? ""}`, "Content-Type": "application/json" };
  const response = await fetch(`api/${path}?${queryString(values)}`, { method, headers, body: JSON.stringify(body) })
    .catch(() => Promise.reject(new Error('The service does not answer. Is "interloom serve" still running?')));
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(error || `The service failed (${response.status}); its terminal says why.`), { status: response.status });
}

const api = async (...parts) => (await request(...parts)).json();

function complain(error) {
  const [notice] = notices([error.message], "bad");
  document.querySelector("#main > .notice.bad")?.remove();
  document.getElementById("main").prepend(notice);
  notice.scrollIntoView({ block: "nearest" });
}

addEventListener("unhandledrejection", (event) => complain(event.reason));

/** Run a command as a job, showing its progress in the box. Gives the ended job, or null if it was cancelled. */
async function runJob(command, options, box) {
  let job = await api(`commands/${command}`, { wait: 0 }, "POST", options);
  const label = el("p", {}, "Starting…"), bar = el("progress");
  refill(box, label, bar, button("Cancel", () => request(`jobs/${job.id}`, {}, "DELETE")));
  try {
    while (["waiting", "running"].includes(job.status)) {
      job = await api(`jobs/${job.id}`, { wait: 0.25 });
      const [task] = job.progress;
      refill(label, `${task?.label ?? (job.status === "waiting" ? "Waiting for other jobs" : "Working")}…`);
      if (task?.total) bar.value = task.done / task.total;
      else bar.removeAttribute("value");
    }
  } finally {
    refill(box, job.status === "cancelled" && notices([job.error]));
  }
  return job.status === "done" ? job : null;
}

const fetchFile = (path, values) => async () => {
  const response = await request(path, values);
  download(await response.blob(), response.headers.get("Content-Disposition").match(/"(.*)"/)[1]);
};

const pictureAt = (path, values) => () =>
  request(path, values).then(async (response) => URL.createObjectURL(await response.blob()), (error) =>
    (error.status === 404 ? null : complain(error)));

const links = {
  geneLink: (id, text) => el("a", { href: href("gene", { id }) }, text),
  runLink: (name) => el("a", { href: href("run", { name }) }, name),
  setLink: (label, { run, id, name }) =>
    el("a", { href: label === "Contrast" ? href("run", { name: run }) : href(label === "Module" ? "module" : "set", { label, run, id }) }, name),
};

const TABLE_EXPORTS = { tsv: "Table (TSV)", xlsx: "Workbook (xlsx)" };
const GRAPH_EXPORTS = { graphml: "Network (GraphML)", cx2: "Network (CX2)" };
const SET_EXPORTS = { gmt: "Gene sets (GMT)" };

/** The host of a stored run, or of one of its modules. */
function storedHost(run, id, formats, hasFigure) {
  const name = id == null ? run : `${run}:${id}`;
  const stale = el("");
  api("stale", { name: run }).then((reasons) => refill(stale, staleNotices(reasons)));
  const plots = hasFigure ? ["svg", "pdf", "png"] : [];
  return {
    ...links,
    notices: stale,
    figure: hasFigure ? pictureAt("figure", { run, id }) : () => null,
    downloads: [
      ...plots.map((format) => [`Plots (${format.toUpperCase()})`, fetchFile("figure", { run, id, format })]),
      ...Object.entries(formats).map(([format, label]) => [label, fetchFile("export", { name, format })]),
      ["Report (HTML)", fetchFile("report", { name })],
    ],
  };
}

/** A search box that calls onpick(hit). */
function lookup(placeholder, label, onpick) {
  const hits = el(".hits", { hidden: true });
  const input = el("input", { type: "search", placeholder, "aria-label": placeholder, autocomplete: "off" });
  const choose = (hit) => () => {
    hits.hidden = true;
    onpick(hit, input);
  };
  input.addEventListener("input", async () => {
    const q = input.value, found = await api("search", { q, label });
    if (q !== input.value) return;
    hits.hidden = !q.trim();
    refill(hits, found.map((hit) => button([hit.name, el("span.muted", {}, `${hit.label} · ${hit.run ?? hit.about ?? hit.id}`)], choose(hit))),
      !found.length && el("p.muted", {}, "Nothing has that name."));
  });
  const node = el(".lookup", {}, input, hits);
  node.addEventListener("keydown", (event) => {
    const stops = [input, ...hits.querySelectorAll("button")], at = stops.indexOf(event.target);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops[at + step]?.focus();
    else if (event.key === "Enter" && !at && !hits.hidden) stops[1]?.click();
    else if (event.key === "Escape") hits.hidden = true;
    else return;
    event.preventDefault();
  });
  node.addEventListener("focusout", (event) => (hits.hidden ||= !node.contains(event.relatedTarget)));
  hits.addEventListener("mousedown", (event) => event.preventDefault());
  return node;
}
