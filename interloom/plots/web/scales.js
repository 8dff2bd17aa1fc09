// From values to colours and sizes, with the legend that explains them.

const INK = "#1f2933", GREY = "#cbd2d9", ORANGE = "#d55e00", BLUE = "#0072b2", SKY = "#56b4e9";
const PALETTE = [BLUE, ORANGE, "#009e73", "#cc79a7", "#e69f00", SKY, "#7b61a8", "#8c6d31"];
const SEQUENTIAL = ["#e8f1f8", "#9ecae1", "#3f8fc5", "#08468b"];
const DIVERGING = ["#2166ac", "#92c5de", "#f7f7f7", "#f4a582", "#b2182b"];

function blend(stops, share) {
  const place = Math.min(Math.max(share, 0), 1) * (stops.length - 1);
  const low = Math.min(Math.floor(place), stops.length - 2);
  const channel = (stop, at) => parseInt(stops[stop].slice(at, at + 2), 16);
  const mixed = [1, 3, 5].map((at) => channel(low, at) + (channel(low + 1, at) - channel(low, at)) * (place - low));
  return `rgb(${mixed.map(Math.round)})`;
}

/** A scale has of(gene), a title, and either keys [[label, colour]] or a ramp with its ends. */
function categoryColours(title, genes, value, fixed) {
  const counts = new Map();
  for (const gene of genes) if (value(gene) != null) counts.set(value(gene), (counts.get(value(gene)) || 0) + 1);
  const commonest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, PALETTE.length);
  const colours = new Map(fixed || commonest.map(([key], at) => [key, PALETTE[at]]));
  const others = genes.some((gene) => !colours.has(value(gene))) ? [["other", GREY]] : [];
  const keys = [...[...colours].filter(([key]) => counts.has(key)), ...others];
  return { title, of: (gene) => colours.get(value(gene)) ?? GREY, keys };
}

function extent(genes, value) {
  const values = genes.map(value).filter(Number.isFinite);
  return values.length ? [Math.min(...values), Math.max(...values)] : [0, 0];
}

function numberColours(title, genes, value, diverging) {
  let [low, high] = extent(genes, value);
  if (diverging) [low, high] = [-Math.max(-low, high), Math.max(-low, high)];
  const ramp = diverging ? DIVERGING : SEQUENTIAL;
  const of = (gene) => (Number.isFinite(value(gene)) ? blend(ramp, (value(gene) - low) / (high - low) || 0) : GREY);
  const keys = genes.some((gene) => !Number.isFinite(value(gene))) ? [["no value", GREY]] : [];
  return { title, of, ramp, low, high, keys };
}

/** Area follows the value. of(gene) multiplies the usual radius. */
function numberSizes(title, genes, value) {
  const [low, high] = extent(genes, value);
  const factor = (number) => Math.sqrt(0.45 + 2.3 * ((number - low) / (high - low) || 0));
  return { title, of: (gene) => factor(Number.isFinite(value(gene)) ? value(gene) : low), low, high, factor };
}

const diamond = (r) => `M0 ${-1.3 * r}L${1.3 * r} 0L0 ${1.3 * r}L${-1.3 * r} 0Z`;
const disc = (r) => `M${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0Z`;

const ruler = document.createElement("canvas").getContext("2d");
const FONT = "Helvetica, Arial, sans-serif";

function textWidth(text, size) {
  ruler.font = `${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

/** The legend as rows of SVG no wider than the width. */
function legend({ colour, size, seeds, highlight }, radius, width) {
  const parts = [];
  let x = 0, y = 0;
  function put(mark, markWidth, label, weight) {
    const needed = markWidth + textWidth(label, 13) * (weight ? 1.08 : 1) + 14;
    if (x + needed > width && x) [x, y] = [0, y + 24];
    const text = svg("text", { x: markWidth, y: 4.5, "font-size": 13, fill: INK, "font-weight": weight }, label);
    parts.push(svg("g", { transform: `translate(${x} ${y})` }, mark, text));
    x += needed;
  }
  const key = (d, fill, label, r = 6, stroke = "#52606d") =>
    put(svg("path", { d, fill, stroke, "stroke-width": fill === "none" ? 2.5 : 0.8, transform: `translate(${r + 1} 0)` }), 2 * r + 8, label);
  const title = (text) => {
    x += x && 12;
    put(null, 0, text, "bold");
  };
  const byRole = colour.keys.some(([label]) => label === "seed");
  if (seeds && !byRole) [key(diamond(5), "white", "seed"), key(disc(6), "white", "added")];
  if (colour.title) title(colour.title);
  if (colour.ramp) {
    put(null, 0, show(colour.low));
    x -= 8;
    const steps = Array.from({ length: 24 }, (_, at) =>
      svg("rect", { x: 4 * at, y: -6, width: 4.4, height: 12, fill: blend(colour.ramp, at / 23) }));
    put(steps, 102, show(colour.high));
  }
  for (const [label, fill] of colour.keys) key(label === "seed" ? diamond(5) : disc(6), fill, show(label));
  if (size) {
    title(size.title);
    for (const value of [size.low, size.high]) key(disc(radius * size.factor(value)), "white", show(value), radius * size.factor(value));
  }
  if (highlight) key(disc(7), "none", highlight.name.slice(0, 90), 7, HIGHLIGHT);
  return { parts, height: y + 24 };
}

const HIGHLIGHT = "#009e73";
