// Playing and scrubbing a replay, and the marks on its track.
"use strict";

/** @typedef {{tick: number, kind: string, object: number, words: string, diagnostic?: Diagnostic}} Mark */

const THUMB_RADIUS = 8; // half the width of a slider's handle, which the track's ends leave free
/** @type {Record<string, number>} */
const LANES = {error: 0, warning: 0, note: 0, attach: 1, detach: 1, handover: 1, container: 2, step: 2};

/**
 * The replay's events and diagnostics, in order of tick.
 * @type {Mark[]}
 */
const marks = (data.replay ? data.replay.events : [])
  .map(([tick, kind, object, words]) => ({tick, kind, object, words}))
  .concat(diagnostics.filter(({tick}) => tick !== NONE).map(diagnostic => {
    const {tick, severity, object, message} = diagnostic;
    return {tick, kind: severity, object, words: message.replace(/^tick \d+: /, ""), diagnostic};
  }))
  .sort((a, b) => a.tick - b.tick);

/** @param {number} tick */
const lastMarkBy = tick => lastReached(marks.length, index => marks[index].tick <= tick);

/** @param {number} index */
function goToMark(index) {
  goTo(marks[index]);
  state.mark = index;
  announce("mark");
}

class Timeline {
  /** @param {Recording} replay */
  constructor(replay) {
    this.replay = replay;
    this.slider = /** @type {HTMLInputElement} */ (byId("tick"));
    this.surface = new Surface("marks", () => this.paint());
    /** The animation frame that is awaited, or 0 while paused. */
    this.playing = 0;
    this.slider.max = String(replay.ticks);
    this.slider.addEventListener("input", () => seek(Number(this.slider.value)));
    this.surface.canvas.addEventListener("click", event => {
      const mark = this.markNear(event);
      return marks.includes(mark) ? goToMark(marks.indexOf(mark)) : goTo(mark);
    });
    this.surface.canvas.addEventListener("mousemove", event => {
      const {tick, object, words} = this.markNear(event);
      this.surface.canvas.title = `tick ${tick}${object === NONE ? "" : `: ${pathOf(object)}`} ${words}`;
    });
    byId("play").addEventListener("click", () => this.toggle());
    byId("timeline").hidden = false;
    listen(["theme"], () => this.surface.invalidate());
    listen(["tick"], () => this.showTick());
    this.showTick();
  }

  /** @param {number} tick */
  x(tick) {
    return THUMB_RADIUS + (this.surface.width - 2 * THUMB_RADIUS) * tick / Math.max(1, this.replay.ticks);
  }

  /** @param {Mark} mark */
  y(mark) {
    return 6 + 12 * LANES[mark.kind];
  }

  /**
   * The mark under the pointer. If there is none, a blank mark at the tick that the pointer is on.
   * @param {MouseEvent} event @returns {Mark}
   */
  markNear({offsetX, offsetY}) {
    const tick = Math.max(0, Math.round((offsetX - THUMB_RADIUS) / (this.x(1) - THUMB_RADIUS)));
    /** @param {Mark} mark */
    const distance = mark => Math.hypot(this.x(mark.tick) - offsetX, this.y(mark) - offsetY);
    const near = marks.filter(mark => distance(mark) < 8).sort((a, b) => distance(a) - distance(b));
    return near[0] || {tick, kind: "step", object: NONE, words: ""};
  }

  /** A mark is skipped only if it overlaps one of its own kind, and errors go on top, so no failure is hidden. */
  paint() {
    for (const kind of Object.keys(LANES).reverse()) {
      let lastX = -Infinity;
      for (const mark of marks) {
        if (mark.kind === kind && this.x(mark.tick) - lastX >= 2) {
          lastX = this.x(mark.tick);
          this.surface.glyph(kind, lastX, this.y(mark), 11);
        }
      }
    }
  }

  showTick() {
    const {ticks, dt} = this.replay;
    this.slider.value = String(state.tick);
    byId("clock").replaceChildren(`${formatNumber(state.tick)} / ${formatNumber(ticks)}`, element("small", "",
      tickState.tick === state.tick ? `${(state.tick * dt).toFixed(2)} s` : `as of ${formatNumber(tickState.tick)}`));
  }

  toggle() {
    const wasPlaying = this.playing !== 0;
    cancelAnimationFrame(this.playing);
    this.playing = 0;
    byId("play").textContent = wasPlaying ? "Play" : "Pause";
    if (!wasPlaying) {
      seek(state.tick === this.replay.ticks ? 0 : state.tick);
      this.play(performance.now(), 0);
    }
  }

  /** @param {number} since in milliseconds @param {number} tickFraction the part of a tick that has already passed */
  play(since, tickFraction) {
    this.playing = requestAnimationFrame(now => {
      const speed = Number(/** @type {HTMLSelectElement} */ (byId("speed")).value);
      const due = tickFraction + Math.max(0, now - since) / 1000 * speed / this.replay.dt;
      seek(state.tick + Math.floor(due));
      if (state.tick === this.replay.ticks) {
        this.toggle();
      } else {
        this.play(now, due % 1);
      }
    });
  }

  /** @param {boolean} backwards */
  skip(backwards) {
    const before = state.mark === NONE ? lastMarkBy(state.tick - 1) : state.mark - 1;
    const index = backwards ? before : before + (state.mark === NONE ? 1 : 2);
    if (marks[index]) {
      goToMark(index);
    }
  }
}
