// The plan. What would be drawn on top of something else is left out, so the cost of painting
// depends on the size of the canvas and hardly on that of the scene.
"use strict";

const CELL = 3; // pixels: one object is drawn in each
const REACH = 14; // pixels, of the pointer

class Plan {
  constructor() {
    this.surface = new Surface("plan", () => this.paint());
    this.camera = new Camera(this.surface, (x, y) => this.pick(x, y, REACH));
    /** @type {number[]} */
    this.drawn = [];
    this.sides = Array.from(byId("sides").children);
    this.sides.forEach((toggle, side) => toggle.addEventListener("click", () => this.turn(side)));
    byId("zoom-in").addEventListener("click", () => this.camera.zoom(1.5));
    byId("zoom-out").addEventListener("click", () => this.camera.zoom(1 / 1.5));
    byId("fit").addEventListener("click", () => this.fit());
    byId("frame").addEventListener("click", () => this.frameSelection());
    this.surface.canvas.addEventListener("keydown", event =>
      event.key === "Enter" && this.pick(this.surface.width / 2, this.surface.height / 2, Infinity));
    this.surface.canvas.addEventListener("mousemove", ({offsetX, offsetY}) => {
      const object = this.nearest(offsetX, offsetY, REACH);
      this.surface.canvas.title = object === NONE ? "" : `${pathOf(object)}\n${outcomeOf(object)}`;
    });
    ["focus", "blur"].forEach(type => this.surface.canvas.addEventListener(type, () => this.surface.invalidate()));
    /**
     * Of what matches, over the whole replay.
     * @type {Bounds|null}
     */
    this.bounds = null;
    listen(["selection", "filter", "tick", "theme"], () => this.surface.invalidate());
    listen(["selection"], () => this.follow());
  }

  /** @param {number} object */
  x(object) {
    return this.camera.x(stage.positions[3 * object + this.camera.right]);
  }

  /** @param {number} object */
  y(object) {
    return this.camera.y(stage.positions[3 * object + this.camera.up]);
  }

  /** @param {number} x @param {number} y */
  isInSight(x, y) {
    return x >= 0 && y >= 0 && x < this.surface.width && y < this.surface.height;
  }

  /** @param {number} object */
  matches(object) {
    return !state.matches || state.matches[originalOf(object)] === 1;
  }

  /** @param {number} side */
  turn(side) {
    [this.camera.right, this.camera.up] = SIDES[side];
    this.sides.forEach((toggle, index) => setPressed(toggle, index === side));
    this.surface.invalidate();
  }

  fit() {
    this.bounds = null;
    this.camera.hasMoved = false;
    this.surface.invalidate();
  }

  /** Objects that only group others are often far from everything, so they count only if asked for. */
  measure() {
    const bounds = new Bounds();
    const countsAll = Boolean(state.matches) || !data.census.length;
    for (let object = 0; object < actorCount; object++) {
      if (this.matches(object) && (countsAll || isInBlob(object))) {
        bounds.add(stage.positions, 3 * object, stage.boxes.get(object));
      }
    }
    for (let at = 0; at < samples.length; at += SAMPLE) {
      const standing = standingAt(at);
      if (standing && this.matches(Number(samples[at + 1]))) {
        bounds.add(samples, at + 2, standing.box);
      }
    }
    return bounds;
  }

  frameSelection() {
    const {selected} = state;
    if (selected === NONE) {
      return;
    }
    const bounds = new Bounds();
    for (let object = selected; object === selected || parentOf(object) >= selected; object++) {
      bounds.add(stage.positions, 3 * object, stage.boxes.get(object));
    }
    this.camera.show(bounds, Math.max(this.camera.scale, 40));
    this.camera.pan(0, 0);
  }

  follow() {
    const [x, y] = [this.x(state.selected), this.y(state.selected)];
    if (this.surface.width && Number.isFinite(x + y) && !this.isInSight(x, y)) {
      this.camera.pan(this.surface.width / 2 - x, this.surface.height / 2 - y);
    }
  }

  /** @param {number} x @param {number} y @param {number} reach */
  nearest(x, y, reach) {
    let [nearest, least] = [NONE, reach];
    for (const object of this.drawn) {
      const distance = Math.hypot(this.x(object) - x, this.y(object) - y);
      if (distance < least) {
        [nearest, least] = [object, distance];
      }
    }
    return nearest;
  }

  /** @param {number} x @param {number} y @param {number} reach */
  pick(x, y, reach) {
    this.drawn = this.thin(); // the camera may have moved since the last frame
    visit({object: this.nearest(x, y, reach), tick: NONE});
  }

  /** One object for each cell: a root before other entities, and those before what is not in the blob. */
  thin() {
    const ranks = data.outcomeWords.map(([name]) => ["stripped", "baking-only"].includes(name) ? 0 : name === "root" ? 2 : 1);
    /** @param {number} object */
    const rankOf = object => ranks[data.outcomes[originalOf(object)]];
    const columns = Math.ceil(this.surface.width / CELL);
    const cells = new Int32Array(columns * Math.ceil(this.surface.height / CELL)).fill(NONE);
    for (let object = 0; object < actorCount; object++) {
      const x = this.x(object);
      const y = this.y(object);
      if (this.isInSight(x, y) && this.matches(object)) {
        const cell = Math.floor(y / CELL) * columns + Math.floor(x / CELL);
        if (cells[cell] === NONE || rankOf(object) > rankOf(cells[cell])) {
          cells[cell] = object;
        }
      }
    }
    return Array.from(cells.filter(object => object !== NONE).sort());
  }

  paint() {
    if (!this.camera.hasMoved) {
      this.bounds = this.bounds || this.measure();
      this.camera.show(this.bounds, 40);
    }
    this.drawn = this.thin();
    const step = paintGrid(this);
    paintBoxes(this);
    paintLinks(this);
    paintObjects(this);
    paintLabels(this);
    paintSelection(this);
    paintKey(this, step);
  }
}
