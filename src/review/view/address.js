// The page's address ends in the selection, the tick, the view and the filters, so that they last
// through a reload and can be sent to someone.
"use strict";

/** @param {string} path @param {boolean} wantsRemoved */
function findByPath(path, wantsRemoved) {
  for (let object = 0; object < allObjectCount; object++) {
    if (isRemoved(object) === wantsRemoved && path.endsWith(nameOf(object)) && pathOf(object) === path) {
      return object;
    }
  }
  return NONE;
}

/** @param {URLSearchParams} given */
function readFilters(given) {
  /** @param {string} key */
  const listed = key => (given.get(key) || "").split(",");
  const archetype = data.census.find(([key]) => archetypeName(data.shared[key]) === given.get("archetype"));
  const type = String(typeNamed(given.get("component") || ""));
  searchBox.value = given.get("search") || "";
  componentBox.value = Array.from(componentBox.options).some(({value}) => value === type) ? type : String(NONE);
  Object.assign(filters, {
    outcomes: new Set(listed("outcome").filter(name => data.outcomeWords.some(([known]) => known === name))),
    changes: new Set(listed("change").filter(name => data.changes && CHANGE_KINDS.includes(name))),
    archetype: archetype ? archetype[0] : NONE,
    cause: changes.causes.findIndex(({words}) => words === given.get("cause")),
    flagged: given.has("diagnostics"),
  });
  applyFilters();
}

/** With no object and no tick in its address, a run that failed opens on its first failure. */
function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const path = given.get("object") || given.get("removed") || "";
  const object = path ? findByPath(path, !given.get("object")) : NONE;
  const side = SIDES.indexOf(given.get("view") || "");
  const failure = path || given.has("tick") ? NONE : marks.findIndex(({kind}) => kind === "error");
  const colouring = Array.from(colouringBox.options).find(({value}) => value === given.get("colour"));
  colouringBox.value = colouring ? colouring.value : firstColouring();
  plan.setSide(side === NONE ? plan.firstSide : side);
  readFilters(given);
  seek(Math.floor(Number(given.get("tick"))) || 0);
  select(object, object === NONE ? path : "");
  if (failure !== NONE) {
    goToMark(failure);
    openTab("events-tab");
  }
}

function writeAddress() {
  const {selected, unknownPath, tick} = state;
  const type = Number(componentBox.value);
  const parts = {
    [isRemoved(selected) ? "removed" : "object"]: selected === NONE ? unknownPath : pathOf(selected),
    tick: tick || "",
    view: plan.camera.side === plan.firstSide ? "" : SIDES[plan.camera.side],
    colour: colouringBox.value === firstColouring() ? "" : colouringBox.value,
    search: searchBox.value,
    outcome: Array.from(filters.outcomes).join(),
    change: Array.from(filters.changes).join(),
    component: type === NONE ? "" : data.types[type][0],
    archetype: filters.archetype === NONE ? "" : archetypeName(data.shared[filters.archetype]),
    cause: filters.cause === NONE ? "" : changes.causes[filters.cause].words,
    diagnostics: filters.flagged ? "1" : "",
  };
  const query = new URLSearchParams(Object.entries(parts).filter(([, value]) => value).map(([key, value]) => [key, String(value)]));
  history.replaceState(null, "", `#${String(query).replace(/%2F/g, "/")}`);
}

function startAddress() {
  let timer = 0;
  readAddress();
  addEventListener("hashchange", readAddress);
  listen(["selection", "tick", "filter", "view"], () => { // browsers limit how often the address may change
    clearTimeout(timer);
    timer = setTimeout(writeAddress, 200);
  });
}
