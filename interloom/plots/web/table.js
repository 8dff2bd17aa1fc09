// A table that sorts, filters and pages.

/** options: cell(row, column) for a custom cell, onpick(row), page (rows at a time). */
function dataTable({ columns, rows, total }, options = {}) {
  const page = options.page || 50;
  let sorted = null, descending = false, query = "", shown = page, picked = null, keep = () => true;
  const numeric = new Set(columns.filter((key) => typeof rows.find((row) => row[key] != null)?.[key] === "number"));
  columns = columns.filter((key) => !rows.length || rows.some((row) => row[key] != null));
  const head = el("tr"), body = el("tbody"), foot = el(".table-foot");
  const scroller = el(".scroller", {}, el("table", {}, el("thead", {}, head), body));

  function compare(a, b) {
    const [x, y] = [a[sorted], b[sorted]];
    if (x == null || y == null) return (x == null) - (y == null);
    const order = typeof x === "number" && typeof y === "number" ? x - y : collator.compare(show(x), show(y));
    return descending ? -order : order;
  }

  function sortBy(key) {
    descending = sorted === key && !descending;
    sorted = key;
    draw();
  }

  function draw() {
    const matches = (row) => !query || columns.some((key) => String(row[key] ?? "").toLowerCase().includes(query));
    const kept = rows.filter((row) => keep(row) && matches(row));
    if (sorted != null) kept.sort(compare);
    shown = Math.max(shown, kept.indexOf(picked) + 1);
    const align = (key) => numeric.has(key) && "number";
    const direction = (key) => key === sorted && (descending ? "descending" : "ascending");
    refill(head, columns.map((key) =>
      el("th", { class: align(key), "aria-sort": direction(key) }, button(key, () => sortBy(key)))));
    refill(body, kept.slice(0, shown).map((row) =>
      el("tr", { class: row === picked && "picked", onclick: () => options.onpick?.(row) },
        columns.map((key) => el("td", { class: align(key) }, options.cell?.(row, key) ?? show(row[key]))))));
    const cut = total > rows.length ? ` The page holds ${show(rows.length)} of all ${show(total)}; an export has all.` : "";
    const more = () => {
      shown += 4 * page;
      draw();
    };
    refill(foot, `${shown < kept.length ? `${show(shown)} of ` : ""}${counted(kept.length, "row")}.${cut}`,
      shown < kept.length && button("Show more", more));
  }

  const oninput = (event) => {
    query = event.target.value.trim().toLowerCase();
    draw();
  };
  const filter = rows.length > 12 && el("input.filter", { type: "search", placeholder: "Filter", "aria-label": "Filter", oninput });
  draw();
  return Object.assign(el(options.onpick ? ".table.pickable" : ".table", {}, filter, scroller, foot), {
    keep(test) {
      keep = test;
      draw();
    },
    pick(row) {
      picked = row;
      draw();
      const line = body.querySelector(".picked");
      if (!line) return;
      const offset = line.offsetTop - scroller.scrollTop;
      if (offset < 30 || offset > scroller.clientHeight - 30) scroller.scrollTop = line.offsetTop - 120;
    },
  });
}

const collator = new Intl.Collator("en", { numeric: true });
