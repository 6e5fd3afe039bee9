// The page's data, which the C files in this folder write, and helpers that read it. Objects are
// numbered in authored order, and -1 means none. "Shared" below means an index into `data.shared`.
"use strict";

/**
 * @typedef {object} Explanation What `bake explain` says, apart from places and components.
 * @property {string} because
 * @property {number} decider the other object that decided the outcome, or NONE
 * @property {string[]} instances the prefabs that it came through
 * @property {[usage: string, source: string, from: number][]} requests
 * @property {string[]} systems
 * @property {[outcome: number, edit: string][]} remedies
 *
 * @typedef {object} Recording
 * @property {number} ticks
 * @property {number} dt
 * @property {number[]} sampled the ticks on which poses were taken
 * @property {[path: string, original: number][]} spawned numbered after the objects
 * @property {[tick: number, ...sum: number[]][]} shifts of the origin, which the samples leave out
 * @property {(number|null)[]} samples six each: tick, object, x, y, z, shared SampleState
 * @property {[tick: number, kind: string, object: number, words: string][]} events
 * @property {number} eventsLeftOut
 *
 * @typedef {object} Changes changes.c describes them.
 * @property {string} against
 * @property {string} summary
 * @property {string[]} notes
 * @property {[path: string, holder: number, ...pose: number[]][]} removed numbered after what is spawned
 * @property {number[][]} moves
 * @property {[words: string, details: string[], objects: [kind: string, objects: number[]][]][]} causes
 *
 * @typedef {object} Data
 * @property {string} scene
 * @property {string} rules
 * @property {number} blobBytes
 * @property {number} transformBytes
 * @property {number} unflaggedBytes
 * @property {[name: string, meaning: string][]} outcomeWords
 * @property {[name: string, size: number, owned: number][]} types `owned` is the bytes of all its lists and strings
 * @property {[archetype: number, entities: number, bytes: number][]} census the totals of each archetype
 * @property {number[]} names shared strings, as a path spells them
 * @property {number[]} ids shared strings
 * @property {number[]} parents
 * @property {number[]} bakedParents
 * @property {number[]} outcomes
 * @property {(number|null)[]} positions three each
 * @property {number[]} shapes a shared list of Shape for each object, or NONE
 * @property {number[]} bases three shared axes for each object whose shapes have a size, or NONE
 * @property {([box: number[], vertices: number[], triangles: number[]]|null)[]} meshes
 * @property {boolean} rightHanded
 * @property {number[]} sections for each object, or none if all are in section 0: a shared id, with a cell's x and z after it
 * @property {number} cellSize
 * @property {number[]} stories a shared Explanation for each object
 * @property {number[]} places file, line and column: of each object, its instances and its requests
 * @property {number[]} archetypes shared lists of types
 * @property {number[]} values shared strings, one for each component of each object
 * @property {number[]} diagnostics six each: shared words, object, tick, file, line, column
 * @property {string[]} files
 * @property {any[]} shared
 * @property {Recording} [replay]
 * @property {Changes} [changes]
 *
 * @typedef {object} Diagnostic
 * @property {string} severity
 * @property {string} code
 * @property {string} message
 * @property {string} hint
 * @property {number} object
 * @property {number} tick
 * @property {string} place
 */

/** @type {Data} */
const data = JSON.parse(/** @type {string} */ (document.querySelectorAll("#data")[0].textContent));
const NONE = -1;
const SEVERITIES = ["error", "warning", "note"];
const objectCount = data.names.length;
const entityCount = data.census.reduce((sum, [, count]) => sum + count, 0);
const spawned = data.replay ? data.replay.spawned : [];
const removed = data.changes ? data.changes.removed : [];
const firstRemoved = objectCount + spawned.length;
const allObjectCount = firstRemoved + removed.length;

/**
 * Whether only the older version has it. The page knows no more of such an object than its path and its place.
 * @param {number} object
 */
const isRemoved = object => object >= firstRemoved;
/**
 * The object that a spawned entity is a copy of, and NONE for a removed one. Any other object is its own original.
 * @param {number} object
 */
const originalOf = object => (object < objectCount ? object : isRemoved(object) ? NONE : spawned[object - objectCount][1]);
/** @param {number} object @returns {string} */
const nameOf = object => (object < objectCount ? data.shared[data.names[object]]
  : isRemoved(object) ? removedNames[object - firstRemoved] : spawned[object - objectCount][0]);
/** @param {number} object @returns {string} */
const idOf = object => (object < objectCount ? data.shared[data.ids[object]] : "");
/** @param {number} object */
const parentOf = object => (object < objectCount ? data.parents[object] : isRemoved(object) ? removed[object - firstRemoved][1] : NONE);
/** @param {number} object */
const outcomeOf = object => (isRemoved(object) ? "removed" : data.outcomeWords[data.outcomes[originalOf(object)]][0]);
/** @param {number} object */
const isInBlob = object => !isRemoved(object) && data.archetypes[originalOf(object)] !== NONE;
/** @param {number} object @returns {number[]} */
const sectionOf = object => data.shared[data.sections[originalOf(object)]] || [0];
/** @param {string} name */
const typeNamed = name => data.types.findIndex(([known]) => known === name);
/**
 * A prefab entity is only a template, and has no place in the picture.
 * @param {string} path
 */
const isPrefabPath = path => path.startsWith("@");
/** @param {number} object @returns {Explanation} */
const explanationOf = object => data.shared[data.stories[object]];
/** @param {number} object @returns {number[]} */
const typesOf = object => (isInBlob(object) ? data.shared[data.archetypes[originalOf(object)]] : []);

/** @param {number} object */
function pathOf(object) {
  if (isRemoved(object)) {
    return removed[object - firstRemoved][0];
  }
  const names = [];
  for (let at = object; at !== NONE; at = parentOf(at)) {
    names.push(nameOf(at));
  }
  return names.reverse().join("/");
}

/** Each removed object's path from its holder, or the whole path if the holder's has changed. */
const removedNames = removed.map(([path, holder]) => {
  const above = `${pathOf(holder)}/`;
  return path.startsWith(above) ? path.slice(above.length) : path;
});

/**
 * The streaming cells that hold something, as `sectionOf` gives them.
 * @type {number[][]}
 */
const cells = Array.from(new Set(data.sections), index => data.shared[index] || []).filter(({length}) => length > 1);

/** @param {number[]} numbers @param {number} at */
function placeAt(numbers, at) {
  const [file, line, column] = numbers.slice(at, at + 3);
  return data.files[file] + (line ? `:${line}:${column}` : "");
}

/** @param {string} place */
const fileNameOf = place => place.slice(place.lastIndexOf("/") + 1);

/**
 * Where each object's part of a flat list starts.
 * @param {(object: number) => number} lengthOf
 */
function startsOf(lengthOf) {
  const starts = new Uint32Array(objectCount + 1);
  for (let object = 0; object < objectCount; object++) {
    starts[object + 1] = starts[object] + lengthOf(object);
  }
  return starts;
}

const valueStarts = startsOf(object => typesOf(object).length);
const placeStarts = startsOf(object => 1 + explanationOf(object).instances.length + explanationOf(object).requests.length);

/**
 * The shared index of one of an authored object's components, or NONE if it lacks it.
 * @param {number} object @param {number} type
 */
const componentOf = (object, type) =>
  (typesOf(object).includes(type) ? data.values[valueStarts[object] + typesOf(object).indexOf(type)] : NONE);

/** @param {number} object @param {number} index 0 for the object's own place, then its instances and its requests */
const placeOf = (object, index) => placeAt(data.places, 3 * (placeStarts[object] + index));

/**
 * Sorted by severity, errors first.
 * @type {Diagnostic[]}
 */
const diagnostics = [];
for (let at = 0; at < data.diagnostics.length; at += 6) {
  const [words, object, tick] = data.diagnostics.slice(at, at + 3);
  const [severity, code, message, hint] = data.shared[words];
  diagnostics.push({severity, code, message, hint, object, tick, place: placeAt(data.diagnostics, at + 3)});
}
diagnostics.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));

/**
 * @template K, T
 * @param {Map<K, T[]>} groups @param {K} key @param {T} item
 */
function addToGroup(groups, key, item) {
  const group = groups.get(key);
  if (group) {
    group.push(item);
  } else {
    groups.set(key, [item]);
  }
}

/** @type {Map<number, Diagnostic[]>} */
const diagnosticsByObject = new Map();
diagnostics.forEach(diagnostic => addToGroup(diagnosticsByObject, diagnostic.object, diagnostic));
