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
 * @property {number[]} [box]
 */

const SAMPLE_LENGTH = 6;
const samples = data.replay ? data.replay.samples : [];
const allObjectCount = objectCount + spawned.length;

const tickState = {
  tick: NONE,
  /** Three numbers for each object. An object at NaN is not drawn. */
  positions: new Float64Array(3 * allObjectCount).fill(NaN),
  parents: new Int32Array(allObjectCount).fill(NONE),
  boxes: new Map(data.boxes.map(([object, ...box]) => [object, box])),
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
    if (sampleState && sampleState.box) {
      tickState.boxes.set(object, sampleState.box);
    }
    if (sampleState && sampleState.attached) {
      tickState.attachments.set(object, sampleState.container);
    }
  });
}

function startTickState() {
  let isPrefab = false; // a prefab entity is only a template, and has no place on the plan
  for (let object = 0; object < objectCount; object++) {
    isPrefab = parentOf(object) === NONE ? nameOf(object).startsWith("@") : isPrefab;
    setPosition(object, isPrefab ? [] : data.positions, 3 * object);
  }
  tickState.parents.set(data.bakedParents);
  for (let at = 0; at < samples.length; at += SAMPLE_LENGTH) {
    addToGroup(tickState.tracks, Number(samples[at + 1]), at);
  }
  listen(["tick"], updateTickState);
  updateTickState();
}
