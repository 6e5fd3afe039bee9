// What has changed since the older version, by object and by cause, and the table of those causes.
"use strict";

const CHANGE_KINDS = ["added", "removed", "moved", "changed"];

const changes = {
  /** For each object, a bit for each of CHANGE_KINDS that it has. */
  marks: new Uint8Array(allObjectCount),
  /** 1 for each object that has a change somewhere below it. */
  below: new Uint8Array(allObjectCount),
  /** @type {{kind: string, words: string, details: string[], objects: number[]}[]} */
  causes: [],
  /** @type {Map<number, number[]>} */
  causesByObject: new Map(),
  /**
   * For each object that has moved, its old origin and axes.
   * @type {Map<number, number[]>}
   */
  formerPoses: new Map(),
};

/** @param {number} object */
const changesOf = object => CHANGE_KINDS.filter((_, bit) => changes.marks[object] >> bit & 1);
/**
 * The first of an object's changes, or "".
 * @param {number} object
 */
const changeOf = object => (changes.marks[object] ? changesOf(object)[0] : "");

/** @param {Changes} given */
function readChanges({causes, moves}) {
  causes.forEach(([words, details, lists], cause) => {
    /** @type {Set<number>} */
    const objects = new Set();
    lists.forEach(([kind, numbers]) => numbers.forEach(number => {
      const object = kind === "removed" ? firstRemoved + number : number;
      changes.marks[object] |= 1 << CHANGE_KINDS.indexOf(kind);
      objects.add(object);
    }));
    objects.forEach(object => addToGroup(changes.causesByObject, object, cause));
    changes.causes.push({kind: lists[0][0], words, details, objects: Array.from(objects)});
  });
  for (let object = allObjectCount - 1; object >= 0; object--) {
    if (parentOf(object) !== NONE && (changes.marks[object] || changes.below[object])) {
      changes.below[parentOf(object)] = 1;
    }
  }
  moves.filter(([object, ...pose]) => pose.length && pose.every(Number.isFinite) && !isPrefabPath(pathOf(object)))
    .forEach(([object, ...pose]) => changes.formerPoses.set(object, pose));
}

/**
 * Shows only a cause's objects, and selects the first unless one of them is selected already.
 * @param {number} cause
 */
function showCause(cause) {
  const {objects} = changes.causes[cause];
  clearFilters({cause});
  if (objects.length && !objects.includes(state.selected)) {
    select(objects[0]);
  }
}

/** @param {Changes} given */
function showChanges({summary, notes}) {
  /** @type {{cause: number, kind: string, words: string}[]} */
  const rows = changes.causes.flatMap(({kind, words, details}, cause) =>
    [{cause, kind, words}, ...details.map(detail => ({cause, kind: "", words: detail}))])
    .concat([summary, ...notes].map(words => ({cause: NONE, kind: "", words})));
  byId("changes-tab").hidden = false;
  byId("changes-count").textContent = formatNumber(changes.causes.length);
  const list = new List("changes", {
    fill(row, index) {
      const {cause, kind, words} = rows[index];
      row.title = words;
      row.classList.toggle("detail", !kind);
      row.append(cause === NONE ? "" : kind ? kindCell(kind) : element("span", "kind"), userText(words, "message"));
    },
    choose: index => (rows[index].cause === NONE ? clearFilters() : showCause(rows[index].cause)),
    activate: () => plan.fit(),
    empty: "",
  }, rows.length);
  listen(["selection", "filter"], () => {
    const own = filters.cause === NONE ? changes.causesByObject.get(state.selected) || [] : [filters.cause];
    if (list.cursor === NONE || (rows[list.cursor].cause !== NONE || own.length) && !own.includes(rows[list.cursor].cause)) {
      list.point(own.length ? rows.findIndex(({cause}) => cause === own[0]) : NONE);
    }
  });
}
