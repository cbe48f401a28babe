// Small helpers. Names reach the page only as text nodes and attribute values, never as markup.

const byId = (id) => document.getElementById(id);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value !== undefined) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const formatted = new Intl.NumberFormat("en").format;

const counted = (number, noun, plural = `${noun}s`) => `${formatted(number)} ${number === 1 ? noun : plural}`;

const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** A copy, with the highest score first. */
const ranked = (items, score) =>
  items
    .map((item) => [score(item), item])
    .sort((a, b) => b[0] - a[0])
    .map(([, item]) => item);

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The step across and down for each arrow key. */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Makes one element its picture's only stop for the Tab key. */
function makeTabStop(element) {
  for (const other of element.closest(".drawing").querySelectorAll('[tabindex="0"]')) other.tabIndex = -1;
  element.tabIndex = 0;
}
