// Connects the keys and the controls, and shows the first view.

/** It may start from a list, to which a figure has led. */
function moveInPanel(start, step) {
  const stops = [...byId("panel").querySelectorAll("button:not([hidden]), :focus")];
  stops[stops.indexOf(start) + step]?.focus();
}

function onKey(event) {
  const search = byId("search");
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const firstResult = event.target === search && search.value.trim() && byId("panel").querySelector(".row");
  if (event.key === "Escape") stepOut();
  else if (event.key === "/" && event.target !== search) search.select();
  else if (event.key === "ArrowDown" && firstResult) firstResult.focus();
  else if (event.key === "Enter" && firstResult) {
    firstResult.click();
    focusPicture();
  } else if (ARROWS[event.key] && event.target === document.body) focusPicture();
  else if (ARROWS[event.key]?.[1] && event.target.closest("aside")) {
    moveInPanel(event.target, ARROWS[event.key][1]);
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
byId("search").oninput = () => showSelection();
byId("expand").onclick = () => expandPanel(!isPanelExpanded());
byId("theme").onclick = switchTheme;
document.onkeydown = onKey;
window.onpopstate = followAddress;
window.onresize = fitPicture;
followAddress();
