// How nodes and edges are named, coloured and worked, in the diagram, the matrix and the panel alike.

const LAYER_COLOURS = 8;

const layerColour = (layer) => (layer ? `var(--layer-${layerNames.indexOf(layer) % LAYER_COLOURS})` : "var(--line)");

/** A gradient with a band for each layer, as high as its share of the node's files. */
function layerStripe(node) {
  let done = 0;
  const percent = (count) => `${(100 * (done += count)) / node.files.length}%`;
  const bands = [...node.layers].map(([layer, inside]) => `${layerColour(layer)} 0 ${percent(inside.length)}`);
  return `linear-gradient(${bands.join(",")})`;
}

function sizeText(node) {
  if (node.files.every((file) => file.isMissing)) return "missing";
  return node.kind === "file" ? "" : counted(node.size, "file");
}

const edgeFacts = (edge) => [
  counted(edge.count, "import"),
  edge.change,
  edge.violations && counted(edge.violations, "violation"),
  edge.closesCycle && "closes a cycle",
];

const edgeText = (edge) => `${edge.from.id} → ${edge.to.id}: ${joined(edgeFacts(edge), ", ")}`;

const ruler = document.createElement("canvas").getContext("2d");
const FONT_FAMILY = getComputedStyle(document.body).fontFamily;

function textWidth(text, font) {
  ruler.font = `${font} ${FONT_FAMILY}`;
  return ruler.measureText(text).width;
}

/** Leaves out the middle of a text that is too wide, since names mostly differ at their ends. */
function shortened(text, font, room) {
  const letters = [...text];
  for (let kept = letters.length - 1; textWidth(text, font) > room; kept--) {
    if (kept < 2) return "…";
    text = [...letters.slice(0, kept >> 1), "…", ...letters.slice((kept >> 1) - kept)].join("");
  }
  return text;
}

/** A node's prefix and name, to fit in `room` pixels. The prefix gives way first, unless it tells two nodes apart. */
function fitted(node, prefix, font, room) {
  const reserved = Math.min(textWidth(prefix, font), node.hasNamesake ? room / 2 : textWidth("…", font));
  const name = shortened(node.name, font, room - reserved);
  return [shortened(prefix, font, room - textWidth(name, font)), name];
}

const prefixed = ([prefix, name]) => [html("span", { class: "caption" }, prefix), name];

function nodeAttributes(node) {
  const violations = violationsFrom(node);
  const facts = [node.id, sizeText(node), violations && counted(violations, "violation"), node.tangle && "in a cycle"];
  const label = joined(facts, ", ");
  let wasSelected;
  return {
    title: label,
    "aria-label": label,
    tabindex: -1,
    onfocus: (event) => makeTabStop(event.target),
    onclick: (event) => {
      if (event.detail < 2) wasSelected = event.currentTarget.ariaPressed === "true";
      select(node);
    },
    // A double click is one step for Back, so it replaces the selection that its first click made.
    ondblclick: () => open(node, { replace: wasSelected === false }),
    onkeydown: (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      open(node);
    },
  };
}
