// Builds elements and words. Names reach the page only as text nodes and attribute values, never as markup.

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

const plural = (number, noun, nouns = `${noun}s`) => (number === 1 ? noun : nouns);

const counted = (number, ...nouns) => `${formatted(number)} ${plural(number, ...nouns)}`;

const joined = (facts, separator = " · ") => facts.filter(Boolean).join(separator);

/** Lets a long path wrap after a slash or before its line number, rather than within a word. */
const wrappable = (text) => text.split(/(?<=\/)|(?=:\d+$)/).map((part) => [part, html("wbr")]);

/** The step across and down for each arrow key. */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Makes one element its picture's only stop for the Tab key. */
function makeTabStop(element) {
  for (const other of element.closest(".drawing").querySelectorAll('[tabindex="0"]')) other.tabIndex = -1;
  element.tabIndex = 0;
}
