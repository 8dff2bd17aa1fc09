// Building elements. Text always goes in as text nodes, so no stored name can become markup.

function fill(node, attributes, children) {
  for (const [key, value] of Object.entries(attributes || {})) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(key, value === true ? "" : value);
  }
  node.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return node;
}

/** el("a.button", {href}, "text") */
function el(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag || "div");
  node.classList.add(...classes);
  return fill(node, attributes, children);
}

const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function refill(node, ...children) {
  node.replaceChildren();
  return fill(node, {}, children);
}

function show(value) {
  if (value == null) return "";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "object") return Array.isArray(value) ? value.map(show).join(", ") : JSON.stringify(value);
  if (typeof value !== "number") return value;
  if (Number.isInteger(value) || Math.abs(value) >= 1000) return Math.round(value).toLocaleString("en");
  return Math.abs(value) < 0.001 ? value.toExponential(1) : String(Number(value.toPrecision(3)));
}

const counted = (number, noun) => `${show(number)} ${noun}${number === 1 ? "" : "s"}`;
const card = (title, ...children) => el("section.card", {}, title && el("h2", {}, title), children);
const field = (label, control) => el("label.field", {}, el("span", {}, label), control);
const button = (label, onclick, kind) => el(kind ? `button.${kind}` : "button", { type: "button", onclick }, label);
const notices = (lines, kind = "warning") => lines.map((line) => el(`p.notice.${kind}`, {}, line));
const staleNotices = (reasons) => notices(reasons.map((reason) => `This run is stale: ${reason}.`));

const heading = (kind, title, about, ...actions) =>
  el(".heading", {}, el("", {}, el("p.kind", {}, kind), el("h1", {}, title), about && el("p.muted", {}, about)),
    el(".actions", {}, actions));

/** Options are values or [value, label] pairs. */
function select(options, onchange, attributes) {
  const items = options.map((each) => (Array.isArray(each) ? each : [each, each]));
  const node = el("select", attributes, items.map(([value, label]) => el("option", { value }, label)));
  if (onchange) node.addEventListener("change", () => onchange(node.value));
  return node;
}

/** A button that opens a list of [label, action]. */
function menu(label, items) {
  const node = el("details.menu", {}, el("summary", {}, label));
  const choose = (action) => () => {
    node.open = false;
    action();
  };
  node.append(el("", {}, items.map(([text, action]) => button(text, choose(action)))));
  return node;
}

document.addEventListener("click", (event) => {
  for (const open of document.querySelectorAll("details.menu[open]")) open.open = open.contains(event.target);
});

function download(blob, name) {
  const link = el("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

/** Shows the figure once its address is known, and nothing if there is none. */
function figureBox(address, description) {
  const box = el(".figure", {}, el("p.muted", {}, "Drawing…"));
  Promise.resolve(address).then((src) => (src ? refill(box, el("img", { src, alt: description })) : box.remove()));
  return box;
}

const methodsCard = (text) =>
  text && card("Methods", el("p.methods", {}, text), button("Copy", () => navigator.clipboard.writeText(text)));
