// The search and the filters, which together decide `state.matches`.
"use strict";

const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
const componentBox = /** @type {HTMLSelectElement} */ (byId("component"));
const noFilters = () => ({outcomes: new Set(), changes: new Set(), archetype: NONE, cause: NONE, flagged: false});
const filters = noFilters();

/**
 * Finds the objects whose path contains `wanted`, or whose id it is. As in `bake explain`, the match
 * must end in the object's own name, so each object needs only the tail of its parent's path.
 * @param {string} wanted in lower case @param {(object: number) => string} spell
 */
function searchSpelled(wanted, spell) {
  const found = new Uint8Array(allObjectCount);
  const spansNames = wanted.includes("/");
  /** @type {string[]} */
  const tails = [];
  for (let object = 0; object < allObjectCount; object++) {
    let text = spell(object).toLowerCase();
    if (spansNames) {
      text = parentOf(object) === NONE ? text : `${tails[parentOf(object)]}/${text}`;
      tails.push(text.slice(Math.max(0, text.length - wanted.length + 1)));
    }
    const id = idOf(object).toLowerCase();
    found[object] = Number(text.includes(wanted) || id === wanted || (id !== "" && `#${id}` === wanted));
  }
  return found;
}

/**
 * A name is found both as a path spells it and as it was authored, without the backslashes.
 * @param {string} wanted in lower case
 */
function search(wanted) {
  const inPaths = searchSpelled(wanted, nameOf);
  return /[/#\\]/.test(wanted)
    ? searchSpelled(wanted, object => nameOf(object).replace(/\\(.)/g, "$1")).map((found, object) => found | inPaths[object])
    : inPaths;
}

function applyFilters() {
  const {outcomes, archetype, cause, flagged} = filters;
  const wanted = searchBox.value.trim().toLowerCase();
  const type = Number(componentBox.value);
  const isFiltered = wanted !== "" || outcomes.size + filters.changes.size > 0 || flagged ||
    [archetype, cause, type].some(is => is !== NONE);
  const ofCause = cause !== NONE && new Set(changes.causes[cause].objects);
  /** @param {number} object */
  const passes = object => (!outcomes.size || outcomes.has(outcomeOf(object))) &&
    (!filters.changes.size || changesOf(object).some(kind => filters.changes.has(kind))) && (!ofCause || ofCause.has(object)) &&
    (archetype === NONE || data.archetypes[originalOf(object)] === archetype) &&
    (type === NONE || typesOf(object).includes(type)) && (!flagged || diagnosticsByObject.has(object));
  state.matches = isFiltered ? search(wanted).map((found, object) => Number(found && passes(object))) : null;
  const count = state.matches ? state.matches.reduce((sum, found) => sum + found, 0) : 0;
  byId("matches").textContent = isFiltered
    ? formatCount(count, "match", "matches") + (archetype === NONE ? "" : " in one archetype") + (ofCause ? " of one cause" : "")
    : "";
  byId("frame-matches").hidden = !count;
  byId("clear").hidden = !isFiltered;
  setPressed(byId("flagged"), flagged);
  for (const group of /** @type {const} */ (["outcomes", "changes"])) {
    byId(`${group}-filter`).querySelectorAll("button").forEach(toggle => setPressed(toggle, filters[group].has(toggle.value)));
  }
  announce("filter");
}

/** @param {{cause?: number}} kept */
function clearFilters(kept = {}) {
  searchBox.value = "";
  componentBox.value = String(NONE);
  Object.assign(filters, noFilters(), kept);
  applyFilters();
}

/**
 * An archetype says all that a component could, so choosing either drops the other.
 * @param {number} type @param {number} archetype
 */
function filterByComponents(type, archetype) {
  componentBox.value = String(type);
  filters.archetype = archetype;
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

/** @param {"outcomes"|"changes"} group @param {string} name @param {number} count @param {string} meaning */
function addToggle(group, name, count, meaning) {
  const toggle = button("", () => {
    if (!filters[group].delete(name)) {
      filters[group].add(name);
    }
    applyFilters();
  }, glyph(name), name, element("small", "", formatNumber(count)));
  toggle.title = meaning;
  toggle.setAttribute("value", name);
  byId(`${group}-filter`).append(count ? toggle : "");
}

function startFilters() {
  const counts = data.outcomeWords.map(() => 0);
  data.outcomes.forEach(outcome => counts[outcome]++);
  data.outcomeWords.map(([name, meaning], outcome) => ({name, meaning, count: counts[outcome]})).reverse()
    .forEach(({name, meaning, count}) => addToggle("outcomes", name, count, meaning));
  CHANGE_KINDS.forEach((kind, bit) =>
    addToggle("changes", kind, changes.marks.reduce((sum, mark) => sum + (mark >> bit & 1), 0), `Show only what was ${kind}`));
  const used = new Set(data.census.flatMap(([archetype]) => data.shared[archetype]));
  data.types.forEach(([name], type) => used.has(type) && componentBox.add(new Option(name, String(type))));
  searchBox.addEventListener("input", applyFilters);
  searchBox.addEventListener("keydown", event => event.key === "Enter" && selectNextMatch(event.shiftKey));
  componentBox.addEventListener("change", () => filterByComponents(Number(componentBox.value), NONE));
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
