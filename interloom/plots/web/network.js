// A network as SVG: drag genes, pan, zoom, pick one. What is on screen is also the downloaded figure.

const STAGE = { width: 1000, height: 700, margin: 42 };

/** options: onpick(gene or null), onmove() after a drag, onview() after any change of positions or zoom. */
function networkPicture(allGenes, edges, options = {}) {
  const genes = allGenes.filter((gene) => gene.at);
  const byId = new Map(genes.map((gene) => [gene.gene, gene]));
  const links = edges.map((pair) => pair.map((id) => byId.get(id))).filter(([a, b]) => a && b);
  const near = new Map(genes.map((gene) => [gene, new Set()]));
  for (const [a, b] of links) [near.get(a).add(b), near.get(b).add(a)];
  const radius = Math.max(4, Math.min(10, 108 / Math.sqrt(genes.length)));
  const fontSize = (genes.length > 250 ? 10 : genes.length > 80 ? 11.5 : 13) * (options.textScale || 1);
  const view = options.view || { scale: 1, x: 0, y: 0 };
  const style = { colour: categoryColours("", genes, () => "gene"), visible: () => true, labels: true };
  let picked = null;

  const [width, height] = [STAGE.width + 2 * STAGE.margin, STAGE.height + 2 * STAGE.margin];
  const lines = svg("path", { fill: "none", stroke: "#7b8794" });
  const mainLines = svg("path", { fill: "none", stroke: "#7b8794" });
  const ownLines = svg("path", { fill: "none", stroke: INK, "stroke-width": 1.2, "stroke-opacity": 0.75 });
  const labels = svg("g", { "font-size": fontSize, "text-anchor": "middle", "pointer-events": "none" });
  const marks = new Map(genes.map((gene) =>
    [gene, svg("path", { class: "gene", "data-gene": gene.gene }, svg("title", {}, caption(gene), gene.name && `: ${gene.name}`))]));
  const key = svg("g", { transform: `translate(20 ${height + 8})` });
  const stage = svg("svg", { width, height }, lines, mainLines, ownLines, svg("g", {}, [...marks.values()]), labels);
  const root = svg("svg", { class: "network", role: "img", "aria-label": "Network", "font-family": FONT },
    svg("rect", { width: "100%", height: "100%", fill: "white" }), stage, key);

  const place = (gene) => [gene.at[0] * view.scale + view.x + STAGE.margin, gene.at[1] * view.scale + view.y + STAGE.margin];
  const radiusOf = (gene) => radius * (style.size ? style.size.of(gene) : 1);
  const path = (pairs) => pairs.map(([a, b]) => `M${place(a).map(Math.round)}L${place(b).map(Math.round)}`).join("");
  const inFocus = (gene) =>
    picked ? gene === picked || near.get(picked).has(gene) : !style.highlight || style.highlight.genes.has(gene.gene);

  function draw() {
    const shown = links.filter(([a, b]) => style.visible(a) && style.visible(b));
    // Edges between two hubs make the hairball and say least, so in a dense picture they fade first.
    const isMain = (pair) => pair.some((gene) => near.get(gene).size <= (gene.seed ? 12 : 5));
    const main = shown.filter(isMain);
    const opacity = (count) => Math.max(0.05, Math.min(0.6, 5 / Math.sqrt(count + 1) + 120 / (count + 1))) * (picked ? 0.4 : 1);
    fill(lines, { d: path(shown.filter((pair) => !isMain(pair))), "stroke-opacity": opacity(shown.length), "stroke-width": 0.8 }, []);
    fill(mainLines, { d: path(main), "stroke-opacity": opacity(main.length / 2) }, []);
    fill(ownLines, { d: path(shown.filter((pair) => pair.includes(picked))) }, []);
    for (const [gene, mark] of marks) {
      const lit = style.highlight?.genes.has(gene.gene);
      fill(mark, {
        display: style.visible(gene) ? "inline" : "none",
        d: (gene.seed ? diamond : disc)(radiusOf(gene)),
        transform: `translate(${place(gene)})`,
        fill: style.colour.of(gene),
        stroke: gene === picked ? INK : lit ? HIGHLIGHT : "#3e4c59",
        "stroke-width": gene === picked ? 3 : lit ? radius / 3.2 : 0.7,
        opacity: inFocus(gene) ? 1 : 0.28,
      }, []);
    }
    drawLabels();
    const { parts, height: tall } = legend({ ...style, seeds: genes.some((gene) => gene.seed) }, radius, width - 40);
    refill(key, parts);
    root.setAttribute("viewBox", `0 0 ${width} ${height + tall + 4}`);
  }

  // The genes that matter most are labelled first, each on a side where it covers nothing. Zooming in makes room.
  function drawLabels() {
    const visible = genes.filter(style.visible);
    const taken = visible.map((gene) => [...place(gene), radiusOf(gene) * 0.75, radiusOf(gene) * 0.75]);
    const weight = (gene) => 1e6 * (gene === picked) + 1e4 * !!gene.seed + near.get(gene).size;
    const texts = [];
    for (const gene of style.labels ? visible.filter(inFocus).sort((a, b) => weight(b) - weight(a)) : []) {
      const [x, y] = place(gene), w = textWidth(caption(gene), fontSize) / 2 + 1, h = fontSize * 0.45;
      const r = radiusOf(gene) * (gene.seed ? 1.3 : 1) + 1.5;
      const free = ([u, v]) => u > w && u < width - w && v > h && v < height - h &&
        !taken.some(([p, q, s, t]) => Math.abs(p - u) < s + w && Math.abs(q - v) < t + h);
      const spot = [[x, y + r + h], [x, y - r - h], [x + r + w, y], [x - r - w, y]].find(free) || (gene === picked && [x, y + r + h]);
      if (!spot) continue;
      taken.push([...spot, w, h]);
      const at = { x: spot[0].toFixed(1), y: (spot[1] + fontSize * 0.35).toFixed(1) };
      const halo = { stroke: "white", "stroke-width": 2.5, "stroke-opacity": 0.85, "paint-order": "stroke" };
      texts.push(svg("text", { ...at, ...halo, fill: INK }, caption(gene)));
    }
    refill(labels, texts);
  }

  let queued = false;
  function changed() {
    if (queued) return;
    queued = true;
    requestAnimationFrame(() => {
      queued = false;
      draw();
      options.onview?.();
    });
  }

  const pointer = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(root.getScreenCTM().inverse());

  function zoom(factor, { x, y } = { x: width / 2, y: height / 2 }) {
    const by = Math.min(12, Math.max(0.5, view.scale * factor)) / view.scale;
    view.x = (view.x + STAGE.margin - x) * by + x - STAGE.margin;
    view.y = (view.y + STAGE.margin - y) * by + y - STAGE.margin;
    view.scale *= by;
    changed();
  }

  // A plain wheel scrolls the page; a pinch arrives as a wheel with Ctrl.
  root.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(Math.exp(-Math.max(-30, Math.min(30, event.deltaY)) / 100), pointer(event));
  }, { passive: false });

  root.addEventListener("pointerdown", (down) => {
    const gene = byId.get(down.target.dataset?.gene);
    let last = pointer(down), moved = false;
    root.setPointerCapture(down.pointerId);
    root.onpointermove = (event) => {
      const now = pointer(event), [dx, dy] = [now.x - last.x, now.y - last.y];
      if (!moved && Math.hypot(dx, dy) < 4) return;
      [last, moved] = [now, true];
      if (gene) gene.at.splice(0, 2, gene.at[0] + dx / view.scale, gene.at[1] + dy / view.scale);
      else Object.assign(view, { x: view.x + dx, y: view.y + dy });
      changed();
    };
    root.onpointerup = root.onpointercancel = () => {
      root.onpointermove = root.onpointerup = root.onpointercancel = null;
      if (!moved) options.onpick?.(gene ?? null);
      else if (gene) options.onmove?.();
    };
  });

  function asSvg() {
    const copy = root.cloneNode(true), box = root.viewBox.baseVal;
    fill(copy, { width: box.width, height: box.height }, []);
    for (const hidden of copy.querySelectorAll('[display="none"]')) hidden.remove();
    return new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" });
  }

  async function asPng() {
    const image = new Image();
    image.src = URL.createObjectURL(asSvg());
    await image.decode();
    const canvas = el("canvas", { width: 3 * image.width, height: 3 * image.height });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    URL.revokeObjectURL(image.src);
    return new Promise((resolve) => canvas.toBlob(resolve));
  }

  const fit = () => {
    Object.assign(view, { scale: 1, x: 0, y: 0 });
    changed();
  };
  const controls = el(".zoom", {}, button("+", () => zoom(1.4)), button("−", () => zoom(1 / 1.4)), button("Fit", fit));
  return Object.assign(el(".picture", {}, root, controls), {
    asSvg, asPng, redraw: draw,
    partners: (gene) => [...(near.get(gene) || [])],
    restyle(changes) {
      Object.assign(style, changes);
      draw();
    },
    pick(id) {
      picked = byId.get(id) ?? null;
      draw();
    },
  });
}

const caption = (gene) => gene.symbol || gene.gene;
