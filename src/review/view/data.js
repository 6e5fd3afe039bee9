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
 * @property {(number|null)[]} samples six each: tick, object, x, y, z, shared SampleState
 * @property {[tick: number, kind: string, object: number, words: string][]} events
 * @property {number} eventsLeftOut
 *
 * @typedef {object} Data
 * @property {string} scene
 * @property {string} rules
 * @property {number} blobBytes
 * @property {number} transformBytes
 * @property {number} unflaggedBytes
 * @property {[name: string, meaning: string][]} outcomeWords
 * @property {[name: string, size: number][]} types
 * @property {[archetype: number, entities: number, bytes: number][]} census the totals of each archetype
 * @property {number[]} names shared strings, as a path spells them
 * @property {number[]} ids shared strings
 * @property {number[]} parents
 * @property {number[]} bakedParents
 * @property {number[]} outcomes
 * @property {(number|null)[]} positions three each
 * @property {number[][]} boxes an object, then its container's centre and three half axes
 * @property {number[]} stories a shared Explanation for each object
 * @property {number[]} places file, line and column: of each object, its instances and its requests
 * @property {number[]} archetypes shared lists of types
 * @property {number[]} values shared strings, one for each component of each object
 * @property {number[]} diagnostics six each: shared words, object, tick, file, line, column
 * @property {string[]} files
 * @property {any[]} shared
 * @property {Recording} [replay]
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
const spawned = data.replay ? data.replay.spawned : [];

/**
 * The object that a spawned entity is a copy of. Any other object is its own original.
 * @param {number} object
 */
const originalOf = object => (object < objectCount ? object : spawned[object - objectCount][1]);
/** @param {number} object @returns {string} */
const nameOf = object => (object < objectCount ? data.shared[data.names[object]] : spawned[object - objectCount][0]);
/** @param {number} object @returns {string} */
const idOf = object => (object < objectCount ? data.shared[data.ids[object]] : "");
/** @param {number} object */
const parentOf = object => (object < objectCount ? data.parents[object] : NONE);
/** @param {number} object */
const outcomeOf = object => data.outcomeWords[data.outcomes[originalOf(object)]][0];
/** @param {number} object */
const isInBlob = object => data.archetypes[originalOf(object)] !== NONE;
/** @param {number} object @returns {Explanation} */
const explanationOf = object => data.shared[data.stories[object]];
/** @param {number} object @returns {number[]} */
const typesOf = object => (isInBlob(object) ? data.shared[data.archetypes[originalOf(object)]] : []);

/** @param {number} object */
function pathOf(object) {
  const names = [];
  for (let at = object; at !== NONE; at = parentOf(at)) {
    names.push(nameOf(at));
  }
  return names.reverse().join("/");
}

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
 * @template T
 * @param {Map<number, T[]>} groups @param {number} key @param {T} item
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
