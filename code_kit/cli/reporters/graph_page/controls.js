// The frame around the picture: the trail, the tools, the legend and the status line.

function showControls() {
  const isMatrix = state.picture === "matrix";
  const crumb = (label, depth) =>
    html("button", { onclick: () => go({ trail: state.trail.slice(0, depth), selected: [] }) }, label);
  const crumbs = view.opened.map((node, depth) => crumb(node.prefix + node.name, depth + 1));
  byId("trail").replaceChildren(crumb(data.project, 0), ...crumbs);
  byId("trail").scrollLeft = byId("trail").scrollWidth;
  byId("show-diagram").setAttribute("aria-pressed", !isMatrix);
  byId("show-matrix").setAttribute("aria-pressed", isMatrix);
  byId("grouping").value = state.grouping;
  byId("types").checked = state.withTypes;
  byId("every-arrow").checked = state.everyArrow;
  const isThinned = picture.mainCount < view.edges.length;
  byId("every-arrow").parentNode.hidden = !isThinned;
  showLegend(isMatrix);
  byId("status").textContent = statusText(isMatrix, isThinned && !state.everyArrow);
}

function showLegend(isMatrix) {
  const layers = layerNames.filter((layer) => view.nodes.some((node) => node.layers.has(layer)));
  const tones = new Set(view.edges.map(toneOf));
  const violation = isMatrix ? "violations" : "violation";
  const meanings = { violation, cycle: "closes a cycle", added: "added", removed: "removed" };
  byId("legend").className = isMatrix ? "cells" : "";
  byId("legend").replaceChildren(
    ...layers.map((layer) => html("span", { class: "layer", style: `--layer:${layerColour(layer)}` }, layer)),
    ...Object.keys(meanings)
      .filter((tone) => tones.has(tone))
      .map((tone) => html("span", { class: `key ${tone}` }, meanings[tone])),
    ...(view.tangles.length && !isMatrix ? [html("span", { class: "looped" }, "in a cycle of boxes")] : []),
  );
}

function statusText(isMatrix, isThinned) {
  const rest = view.nodes.find((node) => node.folded);
  const dependencies = (count) => counted(count, "dependency", "dependencies");
  const summed = rest && `, summed to ${formatted(view.edges.length)} by “${rest.id}”`;
  const sentences = [
    `${dependencies(rest ? countUnfolded(view) : view.edges.length)} in this view${summed ?? ""}.`,
    isThinned && `The main ${picture.mainCount} are drawn; select a box to see all of its own.`,
    isMatrix ? "Importers come first." : "Imports point down.",
  ];
  return joined(sentences, " ");
}

const isPanelExpanded = () => byId("expand").ariaExpanded === "true";

/** On a narrow screen the panel lies below the picture, and shows only its figures until it is expanded. */
function expandPanel(isExpanded) {
  byId("expand").ariaExpanded = isExpanded;
}

function switchTheme() {
  const root = document.documentElement;
  const isDark = root.style.colorScheme
    ? root.style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.style.colorScheme = isDark ? "light" : "dark";
}
