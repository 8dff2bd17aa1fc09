// From the address to a page.

const PAGES = new Map(Object.entries({
  "": startPage, find: findPage, found: foundPage, module: storedModulePage, pair: pairPage,
  run: storedRunPage, gene: genePage, set: setPage, console: consolePage, api: referencePage,
}));

let visits = 0;

async function route() {
  const visit = ++visits, main = document.getElementById("main");
  const [name, query] = location.hash.slice(2).split("?");
  for (const link of document.querySelectorAll("#top > a")) link.ariaCurrent = link.hash === `#/${name}` ? "page" : null;
  const slow = setTimeout(() => visit === visits && refill(main, el("p.muted", {}, "Loading…")), 300);
  const page = await (PAGES.get(name) ?? startPage)(Object.fromEntries(new URLSearchParams(query))).catch((error) => notices([error.message], "bad"));
  clearTimeout(slow);
  if (visit !== visits) return;
  refill(main, page);
  document.title = [main.querySelector("h1")?.firstChild.textContent, "Interloom"].filter(Boolean).join(" · ");
  scrollTo(0, 0);
}

refill(document.getElementById("top"),
  el("a.brand", { href: "#/" }, "Interloom"),
  [["find", "Find a module"], ["console", "Cypher"], ["api", "API"]].map(([page, text]) => el("a", { href: href(page) }, text)),
  lookup("Search genes, diseases and pathways", null, ({ label, run, id }, input) => {
    input.value = "";
    location.hash = label === "Gene" ? href("gene", { id }) : href("set", { label, run, id });
  }));
addEventListener("hashchange", route);
route();
