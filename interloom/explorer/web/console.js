// The Cypher console. It can only read.

async function consolePage() {
  const { queries, networks } = await api("overview");
  const example = networks.length
    ? `MATCH path = (:Gene)-[:INTERACTS {network: ${JSON.stringify(networks[0].id)}}]->(:Gene)\nRETURN path LIMIT 60`
    : "MATCH (r:Run) RETURN r.name, r.command";
  const text = el("textarea.code", { rows: 7, spellcheck: "false", "aria-label": "Cypher" }, sessionStorage.getItem("cypher") ?? example);
  const about = el("p.muted"), form = el(".controls"), output = el("");
  let inputs = {};

  function choose(name) {
    const query = queries[name];
    if (query) text.value = query.cypher;
    else text.value = sessionStorage.getItem("cypher") ?? example;
    text.readOnly = !!query;
    const control = ({ kind, default: value, help }) =>
      (kind === "network" ? select(networks.map((each) => each.id)) : el("input", { value, title: help, placeholder: kind }));
    inputs = Object.fromEntries((query?.parameters ?? []).map((each) => [each.name, control(each)]));
    refill(about, query?.about ?? "Queries here can only read. They stop after 30 seconds or 1,000 rows. Ctrl and Enter runs one.");
    refill(form, field("Query", named), Object.entries(inputs).map(([key, input]) => field(key, input)));
  }

  function showAnswer({ table, graph, warnings }) {
    const holder = el(""), tabs = el(".tabs");
    const pictured = () => {
      const picture = networkPicture(graph.genes, graph.edges);
      picture.restyle({ colour: categoryColours("", graph.genes, (node) => node.kind) });
      return [picture, graph.total > graph.genes.length && el("p.muted", {}, `${show(graph.genes.length)} of ${counted(graph.total, "node")} are drawn.`)];
    };
    const ways = { ...(graph && { Graph: pictured }), Table: () => geneTable(table, links) };
    function open(way) {
      refill(tabs, graph && Object.keys(ways).map((each) => el("button", { "aria-pressed": String(each === way), onclick: () => open(each) }, each)));
      refill(holder, ways[way]());
    }
    open(Object.keys(ways)[0]);
    refill(output, notices(warnings), el("section.card.stack", {}, graph && tabs, holder));
  }

  async function onsubmit(event) {
    event.preventDefault();
    const parameters = Object.fromEntries(Object.entries(inputs).filter(([, input]) => input.value).map(([key, input]) => [key, input.value]));
    if (!named.value) sessionStorage.setItem("cypher", text.value);
    refill(output, el("p.muted", {}, "Running…"));
    await api("query", {}, "POST", named.value ? { named: named.value, parameters } : { cypher: text.value })
      .then(showAnswer, (error) => refill(output, notices([error.message], "bad")));
  }

  const named = select([["", "Your own Cypher"], ...Object.keys(queries)], choose);
  text.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && onsubmit(event));
  choose("");
  return [heading("", "Cypher console"), el("form.card", { onsubmit }, form, about, text, el("button.primary", {}, "Run")), output];
}
