// What is shown, and how it changes. The address holds it, so that Back works and a view can be linked to.

const START = {
  grouping: data.groupings.findIndex((grouping) => grouping.isAsked),
  trail: [],
  picture: "diagram",
  withTypes: true,
  everyArrow: false,
  /** The id of a node, or those of an edge's ends. */
  selected: [],
};

let state, view, picture;

const currentGrouping = () => data.groupings[state.grouping];

function stateInAddress() {
  try {
    const wanted = { ...START, ...JSON.parse(decodeURIComponent(location.hash.slice(1))) };
    const isValid = data.groupings[wanted.grouping]?.names && [wanted.trail, wanted.selected].every(Array.isArray);
    return isValid ? wanted : START;
  } catch {
    return START;
  }
}

function go(changes) {
  const hadFocus = document.activeElement.closest("main, aside, nav");
  const isNewPicture = Object.keys(changes).some((key) => key !== "selected");
  state = { ...state, ...changes };
  history[changes.trail ? "pushState" : "replaceState"](null, "", `#${encodeURIComponent(JSON.stringify(state))}`);
  byId("search").value = "";
  if (isNewPicture) showPicture();
  showSelection();
  // The element that had the focus may be gone.
  if (hadFocus && document.activeElement === document.body) {
    if (hadFocus === byId("panel") && !isNewPicture) hadFocus.focus();
    else focusPicture();
  }
}

const focusPicture = () => picture.element.querySelector('[tabindex="0"]')?.focus({ preventScroll: true });

/** Takes a node, an edge or nothing. A node outside the view is shown where it is. */
function select(subject) {
  if (subject?.files && !subject.isInside) go({ trail: state.trail.slice(0, subject.floor), selected: [subject.id] });
  else go({ selected: subject?.files ? [subject.id] : subject ? [subject.from.id, subject.to.id] : [] });
}

function open(node) {
  if (node.kind === "file") select(node);
  else go({ trail: [...state.trail, node.id], selected: [] });
}

/** Shows a file, or the folder or group with this id that holds it. */
function reveal(file, id) {
  const isAtOrIn = (node) => id !== undefined && node.kind !== "rest" && `${node.id}/`.startsWith(`${id}/`);
  const { trail, node } = trailTo(currentGrouping(), file, isAtOrIn);
  go({ trail, selected: node.kind === "file" || node.id === id ? [node.id] : [] });
}

function back() {
  if (byId("search").value) go({});
  else if (state.selected.length) select(undefined);
  else if (state.trail.length) go({ trail: state.trail.slice(0, -1), selected: state.trail.slice(-1) });
  focusPicture();
}

function showPicture() {
  view = makeView(currentGrouping(), state.trail, state.withTypes);
  state = { ...state, trail: view.opened.map((node) => node.id) };
  const isMatrix = state.picture === "matrix";
  const main = byId("picture");
  picture = (isMatrix ? drawMatrix : drawDiagram)(view, main.clientWidth, state.everyArrow);
  main.replaceChildren(view.nodes.length ? picture.element : html("p", {}, "There is nothing to draw."));
  main.scrollTo(0, 0);
  if (view.nodes.length) makeTabStop(picture.elements.values().next().value);
  showControls(isMatrix);
}

function showControls(isMatrix) {
  const crumb = (label, depth) =>
    html("button", { onclick: () => go({ trail: state.trail.slice(0, depth), selected: [] }) }, label);
  const crumbs = view.opened.map((node, depth) => crumb(node.prefix + node.name, depth + 1));
  byId("trail").replaceChildren(crumb(data.project, 0), ...crumbs);
  byId("show-diagram").setAttribute("aria-pressed", !isMatrix);
  byId("show-matrix").setAttribute("aria-pressed", isMatrix);
  byId("grouping").value = state.grouping;
  byId("types").checked = state.withTypes;
  byId("every-arrow").checked = state.everyArrow;
  const isThinned = picture.mainCount < view.edges.length;
  byId("every-arrow").parentNode.hidden = !isThinned;

  const layers = layerNames.filter((layer) => view.nodes.some((node) => node.layers.has(layer)));
  const tones = new Set(view.edges.map(toneOf));
  const meanings = { violation: "violation", cycle: "closes a cycle", added: "added", removed: "removed" };
  byId("legend").className = isMatrix ? "cells" : "";
  byId("legend").replaceChildren(
    ...layers.map((layer) => html("span", { class: "layer", style: `--layer:${layerColour(layer)}` }, layer)),
    ...Object.keys(meanings)
      .filter((tone) => tones.has(tone))
      .map((tone) => html("span", { class: `key ${tone}` }, meanings[tone])),
    ...(view.tangles.length && !isMatrix ? [html("span", { class: "looped" }, "in a cycle")] : []),
  );
  const dependencies = counted(view.edges.length, "dependency", "dependencies");
  byId("status").textContent =
    isThinned && !state.everyArrow
      ? `Imports point down. The main ${picture.mainCount} of ${dependencies} are drawn; select a box to see all of its own.`
      : `${isMatrix ? "Importers come first" : "Imports point down"}. ${dependencies} in this view.`;
}

function showSelection() {
  const [first, second] = state.selected;
  const subject =
    second === undefined
      ? view.nodes.find((node) => node.id === first)
      : view.allEdges.find((edge) => edge.from.id === first && edge.to.id === second);
  const query = byId("search").value.trim();
  picture.mark(query ? undefined : subject);
  const matches = matcher(query);
  for (const [node, element] of picture.elements) {
    element.classList.toggle(
      "found",
      Boolean(query) && (matches(node.id) || node.files.some((file) => matches(file.path))),
    );
  }
  const element = !query && picture.elements.get(subject?.from?.isInside ? subject.from : subject);
  if (element && !picture.element.contains(document.activeElement)) {
    makeTabStop(element);
    element.scrollIntoView({ block: "nearest" });
  }
  const panel = byId("panel");
  panel.replaceChildren();
  filled(panel, {}, query ? searchPanel(view, currentGrouping(), query) : detailsOf(subject));
  panel.scrollTo(0, 0);
}

function detailsOf(subject) {
  if (!subject) return overviewPanel(view);
  const close = html(
    "button",
    { class: "close", "aria-label": "Back to the overview", onclick: () => select(undefined) },
    "×",
  );
  return [close, ...(subject.files ? nodePanel(subject) : edgePanel(subject))];
}

function showAddress() {
  state = stateInAddress();
  showPicture();
  showSelection();
}

function switchTheme() {
  const root = document.documentElement;
  const isDark = root.style.colorScheme
    ? root.style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.style.colorScheme = isDark ? "light" : "dark";
}

function onKey(event) {
  const search = byId("search");
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const firstResult = event.target === search && search.value.trim() && byId("panel").querySelector(".row");
  if (event.key === "Escape") back();
  else if (event.key === "/" && event.target !== search) search.select();
  else if (event.key === "ArrowDown" && firstResult) firstResult.focus();
  else if (event.key === "Enter" && firstResult) {
    firstResult.click();
    focusPicture();
  } else if (ARROWS[event.key] && event.target === document.body) focusPicture();
  else if (ARROWS[event.key]?.[1] && event.target.closest("aside")) {
    const buttons = [...byId("panel").querySelectorAll("button:not([hidden])")];
    buttons[buttons.indexOf(event.target) + ARROWS[event.key][1]]?.focus();
  } else return;
  event.preventDefault();
}

document.title = `${data.project}: imports`;
byId("grouping").append(...data.groupings.map(({ label }, value) => html("option", { value }, label)));
byId("grouping").onchange = (event) => go({ grouping: Number(event.target.value), trail: [], selected: [] });
byId("show-diagram").onclick = () => go({ picture: "diagram" });
byId("show-matrix").onclick = () => go({ picture: "matrix" });
byId("types").onchange = (event) => go({ withTypes: event.target.checked });
byId("every-arrow").onchange = (event) => go({ everyArrow: event.target.checked });
byId("search").oninput = showSelection;
byId("theme").onclick = switchTheme;
document.onkeydown = onKey;
window.onpopstate = window.onresize = showAddress;
showAddress();
