// What is shown, and how it changes. The address holds it, so that Back works and a view can be linked to.

const START = {
  grouping: data.groupings.findIndex((grouping) => grouping.isAsked),
  trail: [],
  picture: "diagram",
  withTypes: true,
  everyArrow: false,
  /** The id of a node, or those of an edge's ends. */
  selected: [],
  /** The line of the selected file that was asked for, or 0. */
  line: 0,
  /** A key of TOPIC_PANELS and a name, which the panel shows in place of the selection. */
  topic: [],
};

let state;

/** Where the reader was in each state that they left, by its address. */
const positions = new Map();

const addressOf = (shown) => `#${encodeURIComponent(JSON.stringify(shown))}`;

const currentGrouping = () => data.groupings[state.grouping];

function stateInAddress() {
  try {
    const wanted = { ...START, ...JSON.parse(decodeURIComponent(location.hash.slice(1))) };
    const hasLists = [wanted.trail, wanted.selected, wanted.topic].every(Array.isArray);
    return hasLists && data.groupings[wanted.grouping]?.names ? wanted : START;
  } catch {
    return START;
  }
}

/** Each change is one step for Back. Going to what is shown already is none. */
function go(changes, { replace = false } = {}) {
  const previous = state;
  positions.set(addressOf(previous), currentPosition());
  state = { ...state, ...(changes.selected && { line: 0, topic: [] }), ...changes };
  const isSame = addressOf({ ...state, line: previous.line }) === addressOf(previous);
  history[replace || isSame ? "replaceState" : "pushState"](null, "", addressOf(state));
  show(previous);
}

function followAddress() {
  const previous = state;
  if (previous) positions.set(addressOf(previous), currentPosition());
  state = stateInAddress();
  show(previous, positions.get(addressOf(state)));
}

/** Takes a node, an edge or nothing. A node outside the view is shown where it is. */
function select(subject) {
  if (subject?.files && !subject.isInside) go({ trail: state.trail.slice(0, subject.floor), selected: [subject.id] });
  else go({ selected: subject?.files ? [subject.id] : subject ? [subject.from.id, subject.to.id] : [] });
}

function open(node, options) {
  if (node.kind === "file") select(node);
  else go({ trail: [...state.trail, node.id], selected: [] }, options);
}

/** Selects a file, wherever it is. */
function reveal(file, line = 0) {
  const around = idsOf(nodesAround(currentGrouping(), file));
  go({ trail: around.slice(0, -1), selected: around.slice(-1), line });
}

const showTopic = (kind, name) => go({ topic: [kind, name] });

/** Clears the search, then the panel, then goes up. */
function stepOut() {
  if (byId("search").value) go({});
  else if (state.topic.length) go({ topic: [] });
  else if (state.selected.length) select(undefined);
  else if (state.trail.length) go({ trail: state.trail.slice(0, -1), selected: state.trail.slice(-1) });
  focusPicture();
}
