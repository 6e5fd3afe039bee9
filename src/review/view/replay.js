// The state of every object on the current tick of the replay. With no replay, that is the baked
// state.
"use strict";

/**
 * @typedef {object} SampleState What a sample holds besides a position. It is null while the entity does not exist.
 * @property {number} parent
 * @property {boolean} [disabled]
 * @property {number} container given only for an entity that can be in a container or, in a recording, is attached
 * @property {boolean} [attached]
 * @property {?string} [authority] a recording has none
 * @property {number[]} [basis] given for an entity whose shapes have a size
 */

const SAMPLE_LENGTH = 6;
const samples = data.replay ? data.replay.samples : [];

const tickState = {
  tick: NONE,
  /** Three numbers for each object. An object at NaN is not drawn. */
  positions: new Float64Array(3 * allObjectCount).fill(NaN),
  parents: new Int32Array(allObjectCount).fill(NONE),
  /**
   * The axes of the objects that the replay has sampled.
   * @type {Map<number, number[]>}
   */
  bases: new Map(),
  /**
   * From each attached object to the container that it is attached to.
   * @type {Map<number, number>}
   */
  attachments: new Map(),
  /**
   * For each object, the offsets in `samples` of its samples, in order of tick.
   * @type {Map<number, number[]>}
   */
  tracks: new Map(),
};

/**
 * A binary search for the last index at which `isReached` holds. NONE if it holds at none.
 * @param {number} length @param {(index: number) => boolean} isReached
 */
function lastReached(length, isReached) {
  let low = 0;
  for (let high = length; low < high;) {
    const middle = (low + high) >>> 1;
    if (isReached(middle)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low - 1;
}

/** @param {number[]} track */
const currentSample = track => track[lastReached(track.length, index => Number(samples[track[index]]) <= state.tick)];
/** @param {number|undefined} sample @returns {SampleState|null} */
const stateOfSample = sample => (sample === undefined ? null : data.shared[Number(samples[sample + 5])]);
/** @param {number} sample */
const positionOfSample = sample => samples.slice(sample + 2, sample + 5).map(part => (part === null ? NaN : part));
/** @param {number} object */
const positionOf = object => [0, 1, 2].map(axis => tickState.positions[3 * object + axis]);

const disabledType = typeNamed("Disabled");

/** @param {number} object */
function isDisabled(object) {
  const track = tickState.tracks.get(object);
  const sampleState = track && stateOfSample(currentSample(track));
  return sampleState ? Boolean(sampleState.disabled) : typesOf(object).includes(disabledType);
}

/** How far the replay has shifted the origin by now. */
function originShift() {
  const shifts = data.replay ? data.replay.shifts : [];
  return (shifts[lastReached(shifts.length, index => shifts[index][0] <= state.tick)] || [0, 0, 0, 0]).slice(1);
}

/** @param {number} object @param {(number|null)[]} numbers @param {number} at */
function setPosition(object, numbers, at) {
  for (let axis = 0; axis < 3; axis++) {
    const number = numbers[at + axis];
    tickState.positions[3 * object + axis] = typeof number === "number" ? number : NaN;
  }
}

/** The latest tick, up to the current one, on which poses were taken. */
function sampledTick() {
  const sampled = data.replay ? data.replay.sampled : [0];
  return sampled[lastReached(sampled.length, index => sampled[index] <= state.tick)];
}

function updateTickState() {
  if (tickState.tick === sampledTick()) {
    return;
  }
  tickState.tick = sampledTick();
  tickState.attachments.clear();
  tickState.tracks.forEach((track, object) => {
    const sample = currentSample(track);
    const sampleState = stateOfSample(sample);
    setPosition(object, sampleState ? samples : [], sample + 2);
    tickState.parents[object] = sampleState ? sampleState.parent : NONE;
    if (sampleState && sampleState.basis) {
      tickState.bases.set(object, sampleState.basis);
    }
    if (sampleState && sampleState.attached) {
      tickState.attachments.set(object, sampleState.container);
    }
  });
}

function startTickState() {
  let isPrefab = false;
  for (let object = 0; object < objectCount; object++) {
    isPrefab = parentOf(object) === NONE ? isPrefabPath(nameOf(object)) : isPrefab;
    setPosition(object, isPrefab ? [] : data.positions, 3 * object);
  }
  removed.forEach(([path, , ...pose], index) => setPosition(firstRemoved + index, isPrefabPath(path) ? [] : pose, 0));
  tickState.parents.set(data.bakedParents);
  for (let at = 0; at < samples.length; at += SAMPLE_LENGTH) {
    addToGroup(tickState.tracks, Number(samples[at + 1]), at);
  }
  listen(["tick"], updateTickState);
  updateTickState();
}
