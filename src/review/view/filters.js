// The search and the filters, which together decide `state.matches`.
"use strict";

const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
const componentBox = /** @type {HTMLSelectElement} */ (byId("component"));
const filters = {outcomes: new Set(), archetype: NONE, flagged: false};

/**
 * Finds the objects whose path contains `wanted`, or whose id it is. As in `bake explain`, the match
 * must end in the object's own name, so each object needs only the tail of its parent's path.
 * @param {string} wanted in lower case
 */
function search(wanted) {
  const found = new Uint8Array(objectCount);
  const spansNames = wanted.includes("/");
  /** @type {string[]} */
  const tails = [];
  for (let object = 0; object < objectCount; object++) {
    let text = nameOf(object).toLowerCase();
    if (spansNames) {
      text = parentOf(object) === NONE ? text : `${tails[parentOf(object)]}/${text}`;
      tails.push(text.slice(Math.max(0, text.length - wanted.length + 1)));
    }
    const id = idOf(object).toLowerCase();
    found[object] = Number(text.includes(wanted) || id === wanted || (id !== "" && `#${id}` === wanted));
  }
  return found;
}

function applyFilters() {
  const {outcomes, archetype, flagged} = filters;
  const wanted = searchBox.value.trim().toLowerCase();
  const type = Number(componentBox.value);
  const isFiltered = wanted !== "" || outcomes.size > 0 || archetype !== NONE || type !== NONE || flagged;
  /** @param {number} object */
  const passes = object => (!outcomes.size || outcomes.has(data.outcomes[object])) &&
    (archetype === NONE || data.archetypes[object] === archetype) &&
    (type === NONE || typesOf(object).includes(type)) && (!flagged || diagnosticsByObject.has(object));
  state.matches = isFiltered ? search(wanted).map((found, object) => Number(found && passes(object))) : null;
  byId("matches").textContent = state.matches
    ? formatCount(state.matches.reduce((sum, found) => sum + found, 0), "match", "matches") +
      (archetype === NONE ? "" : " in one archetype")
    : "";
  byId("clear").hidden = !isFiltered;
  setPressed(byId("flagged"), flagged);
  Array.from(byId("outcomes").querySelectorAll("button"))
    .forEach(toggle => setPressed(toggle, outcomes.has(Number(toggle.value))));
  announce("filter");
}

function clearFilters() {
  searchBox.value = "";
  componentBox.value = String(NONE);
  Object.assign(filters, {outcomes: new Set(), archetype: NONE, flagged: false});
  applyFilters();
}

/** @param {boolean} backwards */
function selectNextMatch(backwards) {
  const {matches, selected} = state;
  if (matches && matches.includes(1)) {
    const next = backwards ? matches.lastIndexOf(1, selected - 1) : matches.indexOf(1, selected + 1);
    select(next !== NONE ? next : backwards ? matches.lastIndexOf(1) : matches.indexOf(1));
  }
}

/** @param {number} outcome @param {number} count */
function outcomeToggle(outcome, count) {
  const [name, meaning] = data.outcomeWords[outcome];
  const toggle = button("", () => {
    if (!filters.outcomes.delete(outcome)) {
      filters.outcomes.add(outcome);
    }
    applyFilters();
  }, glyph(name), name, element("small", "", formatNumber(count)));
  toggle.title = meaning;
  toggle.setAttribute("value", String(outcome));
  setPressed(toggle, false);
  return toggle;
}

function startFilters() {
  const counts = data.outcomeWords.map(() => 0);
  data.outcomes.forEach(outcome => counts[outcome]++);
  counts.forEach((count, outcome) => byId("outcomes").prepend(count ? outcomeToggle(outcome, count) : ""));
  const used = new Set(data.census.flatMap(([archetype]) => data.shared[archetype]));
  data.types.forEach(([name], type) => used.has(type) && componentBox.add(new Option(name, String(type))));
  searchBox.addEventListener("input", applyFilters);
  searchBox.addEventListener("keydown", event => event.key === "Enter" && selectNextMatch(event.shiftKey));
  componentBox.addEventListener("change", applyFilters);
  byId("flagged").hidden = diagnostics.every(({object}) => object === NONE);
  byId("flagged").addEventListener("click", () => {
    filters.flagged = !filters.flagged;
    applyFilters();
  });
  byId("clear").addEventListener("click", () => {
    clearFilters();
    searchBox.focus();
  });
}
