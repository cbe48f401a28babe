// Brings the picture and the panel in line with the state, and keeps the reader's place while it does.

let view, picture;

/** Given a `position`, it returns there. */
function show(previous, position) {
  const hadFocus = document.activeElement.closest("main, aside, nav");
  const differs = (key) => JSON.stringify(state[key]) !== JSON.stringify(previous?.[key]);
  const isNewView = ["grouping", "trail", "withTypes"].some(differs);
  const isNewPicture = isNewView || ["picture", "everyArrow"].some(differs);
  if (isNewView) {
    view = makeView(currentGrouping(), state.trail, state.withTypes);
    state = { ...state, trail: idsOf(view.opened) };
  }
  if (isNewPicture) {
    drawPicture();
    byId("picture").scrollTo(0, 0);
  }
  byId("search").value = position?.query ?? "";
  showSelection(position?.listLengths);
  if (position) expandPanel(position.isExpanded);
  for (const [id, offsets] of position?.scrolls ?? []) byId(id).scrollTo(...offsets);
  // The element that had the focus may be gone.
  if (hadFocus && document.activeElement === document.body) {
    if (hadFocus === byId("panel") && !isNewPicture) hadFocus.focus();
    else focusPicture();
  }
}

const currentPosition = () => ({
  query: byId("search").value,
  listLengths,
  isExpanded: isPanelExpanded(),
  scrolls: ["picture", "panel"].map((id) => [id, [byId(id).scrollLeft, byId(id).scrollTop]]),
});

const focusPicture = () => picture.element.querySelector('[tabindex="0"]')?.focus({ preventScroll: true });

function drawPicture() {
  const main = byId("picture");
  const width = main.clientWidth;
  picture = { width, ...(state.picture === "matrix" ? drawMatrix : drawDiagram)(view, width, state.everyArrow) };
  main.replaceChildren(view.nodes.length ? picture.element : html("p", {}, "There is nothing to draw."));
  if (view.nodes.length) makeTabStop(picture.elements.values().next().value);
  showControls();
  // The matrix's headings stay in place, and would cover what is scrolled to.
  const corner = main.querySelector(".corner");
  main.style.scrollPadding = corner ? `${corner.offsetHeight}px 0 0 ${corner.offsetWidth}px` : "";
}

/** Draws the picture for a new width. The panel stays as it is. */
function fitPicture() {
  const main = byId("picture");
  if (main.clientWidth === picture.width) return;
  const [across, down] = [main.scrollLeft / main.scrollWidth, main.scrollTop / main.scrollHeight];
  const subjectOf = (isWanted) => [...picture.elements].find(([, element]) => isWanted(element))?.[0];
  const tabStop = subjectOf((element) => element.tabIndex === 0);
  const hadFocus = main.contains(document.activeElement);
  drawPicture();
  markPicture();
  if (tabStop) makeTabStop(picture.elements.get(tabStop));
  if (hadFocus) focusPicture();
  main.scrollTo(across * main.scrollWidth, down * main.scrollHeight);
}

const currentQuery = () => byId("search").value.trim();

function currentSubject() {
  const [first, second] = state.selected;
  if (second === undefined) return view.nodes.find((node) => node.id === first);
  return view.allEdges.find((edge) => edge.from.id === first && edge.to.id === second);
}

/** Marks the selection, or the nodes that hold what was searched for or what the topic is about. */
function markPicture() {
  const [query, [kind, name]] = [currentQuery(), state.topic];
  const score = query && scorer(query);
  const tangle = kind === "tangle" && files.find((file) => file.path === name)?.tangle;
  const isFound = (node) =>
    query
      ? score(node.id) || node.files.some((file) => score(file.path))
      : tangle && node.files.some((file) => file.tangle === tangle);
  picture.mark(query || kind ? undefined : currentSubject());
  for (const node of view.nodes) picture.elements.get(node).classList.toggle("found", Boolean(isFound(node)));
}

function showSelection(lengths = new Map()) {
  const [query, subject, panel] = [currentQuery(), currentSubject(), byId("panel")];
  listLengths = lengths;
  const details = query ? searchPanel(query) : detailsOf(subject);
  panel.replaceChildren();
  filled(panel, {}, [details ?? overviewPanel(view)]);
  expandPanel(Boolean(details));
  panel.scrollTo(0, 0);
  markPicture();
  // An edge has an element of its own only in the matrix, and only one end may be in the view.
  const element = [subject, subject?.from, subject?.to].map((part) => picture.elements.get(part)).find(Boolean);
  if (element && !query) {
    makeTabStop(element);
    if (!isInSight(element)) element.scrollIntoView({ block: "center", inline: "nearest" });
  }
}

/** What is in sight must stay where it is, or the second half of a double click would miss it. */
function isInSight(element) {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const [x, y] = [(left + right) / 2, (top + bottom) / 2];
  return element.contains(document.elementFromPoint(x, y));
}

function detailsOf(subject) {
  const [kind, name] = state.topic;
  const panelOf = subject?.lines ? edgePanel : subject?.kind === "file" ? filePanel : groupPanel;
  const details = TOPIC_PANELS.get(kind)?.(view, name) ?? (subject && panelOf(view, subject));
  const close = { class: "close", "aria-label": "Back to the overview", onclick: () => select(undefined) };
  return details && [html("button", close, "×"), details];
}
