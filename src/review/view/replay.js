// Where everything is on the current tick. With no replay, that is where it was baked.
"use strict";

/**
 * @typedef {object} Standing What a sample holds besides a position; null while it does not exist.
 * @property {number} parent
 * @property {boolean} [disabled]
 * @property {number} container these three only if it can be in a container
 * @property {boolean} [attached]
 * @property {string} [authority]
 * @property {number[]} [box]
 */

const SAMPLE = 6;
const samples = data.replay ? data.replay.samples : [];
const actorCount = objectCount + spawned.length;

const stage = {
  tick: NONE,
  /** Three each. NaN is off the plan. */
  positions: new Float64Array(3 * actorCount).fill(NaN),
  parents: new Int32Array(actorCount).fill(NONE),
  boxes: new Map(data.boxes.map(([object, ...box]) => [object, box])),
  /**
   * What is attached, and to what.
   * @type {Map<number, number>}
   */
  attachments: new Map(),
  /**
   * Where in `samples` each object's are.
   * @type {Map<number, number[]>}
   */
  tracks: new Map(),
};

/**
 * The last index for which `isReached` holds, or NONE.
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
/** @param {number|undefined} sample @returns {Standing|null} */
const standingAt = sample => (sample === undefined ? null : data.shared[Number(samples[sample + 5])]);

/** @param {number} object @param {(number|null)[]} numbers @param {number} at */
function setPosition(object, numbers, at) {
  for (let axis = 0; axis < 3; axis++) {
    const number = numbers[at + axis];
    stage.positions[3 * object + axis] = typeof number === "number" ? number : NaN;
  }
}

/** The latest tick, up to the current one, on which poses were taken. */
function sampledTick() {
  const sampled = data.replay ? data.replay.sampled : [0];
  return sampled[lastReached(sampled.length, index => sampled[index] <= state.tick)];
}

function poseStage() {
  if (stage.tick === sampledTick()) {
    return;
  }
  stage.tick = sampledTick();
  stage.attachments.clear();
  stage.tracks.forEach((track, object) => {
    const sample = currentSample(track);
    const standing = standingAt(sample);
    setPosition(object, standing ? samples : [], sample + 2);
    stage.parents[object] = standing ? standing.parent : NONE;
    if (standing && standing.box) {
      stage.boxes.set(object, standing.box);
    }
    if (standing && standing.attached) {
      stage.attachments.set(object, standing.container);
    }
  });
}

function startStage() {
  let isPrefab = false; // a prefab entity is a pattern for copies, and is nowhere itself
  for (let object = 0; object < objectCount; object++) {
    isPrefab = parentOf(object) === NONE ? nameOf(object).startsWith("@") : isPrefab;
    setPosition(object, isPrefab ? [] : data.positions, 3 * object);
  }
  stage.parents.set(data.bakedParents);
  for (let at = 0; at < samples.length; at += SAMPLE) {
    addToGroup(stage.tracks, Number(samples[at + 1]), at);
  }
  listen(["tick"], poseStage);
  poseStage();
}
