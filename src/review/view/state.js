// The state that the panes share. A pane changes it through these functions, and listens for the
// topics that it shows.
"use strict";

/** @typedef {"selection"|"filter"|"tick"|"mark"|"theme"|"view"} Topic */

const state = {
  selected: NONE,
  /** The path that the address asked for, if the page has no such object. */
  unknownPath: "",
  tick: 0,
  /** The event or diagnostic of this tick that was last gone to, as an index into `marks`. */
  mark: NONE,
  /**
   * For each object, 1 if it passes the filters. Null while no filter is on.
   * @type {Uint8Array|null}
   */
  matches: null,
};

/** @type {Record<Topic, (() => void)[]>} */
const listeners = {selection: [], filter: [], tick: [], mark: [], theme: [], view: []};

/** @param {Topic[]} topics @param {() => void} listener */
const listen = (topics, listener) => topics.forEach(topic => listeners[topic].push(listener));
/** @param {Topic} topic */
const announce = topic => listeners[topic].forEach(listener => listener());

/** @param {number} object */
const isMatch = object => !state.matches || state.matches[object] === 1;

/** @param {number} object */
function select(object, unknownPath = "") {
  state.selected = object;
  state.unknownPath = unknownPath;
  announce("selection");
}

/** @param {number} tick */
function seek(tick) {
  const wanted = Math.max(0, Math.min(tick, data.replay ? data.replay.ticks : 0));
  if (wanted !== state.tick) {
    state.tick = wanted;
    state.mark = NONE;
    announce("tick");
  }
}

/**
 * Goes to what an event or a diagnostic is about.
 * @param {{object: number, tick: number}} subject
 */
function goTo({object, tick}) {
  if (tick !== NONE) {
    seek(tick);
  }
  if (object !== NONE) {
    select(object);
  }
}
