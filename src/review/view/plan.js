// The plan: a flat map of the scene. An object that would be drawn on top of another is left out,
// so the cost of painting depends on the size of the canvas and hardly on that of the scene.
"use strict";

const CELL_SIZE = 3; // in pixels; at most one object is drawn in each cell
const PICK_RADIUS = 14; // how near the pointer must be to an object, in pixels

class Plan {
  constructor() {
    this.surface = new Surface("plan", () => this.paint());
    this.camera = new Camera(this.surface, (x, y) => this.pick(x, y, PICK_RADIUS));
    /** @type {number[]} */
    this.drawn = [];
    this.sides = Array.from(byId("sides").children);
    this.sides.forEach((toggle, side) => toggle.addEventListener("click", () => this.setSide(side)));
    byId("zoom-in").addEventListener("click", () => this.camera.zoom(1.5));
    byId("zoom-out").addEventListener("click", () => this.camera.zoom(1 / 1.5));
    byId("fit").addEventListener("click", () => this.fit());
    byId("frame").addEventListener("click", () => this.frameSelection());
    this.surface.canvas.addEventListener("keydown", event =>
      event.key === "Enter" && this.pick(this.surface.width / 2, this.surface.height / 2, Infinity));
    this.surface.canvas.addEventListener("mousemove", ({offsetX, offsetY}) => {
      const object = this.nearest(offsetX, offsetY, PICK_RADIUS);
      this.surface.canvas.title = object === NONE ? "" : `${pathOf(object)}\n${outcomeOf(object)}`;
    });
    ["focus", "blur"].forEach(type => this.surface.canvas.addEventListener(type, () => this.surface.invalidate()));
    /**
     * The bounds of the objects that match the filters, over the whole replay. Null until measured.
     * @type {Bounds|null}
     */
    this.bounds = null;
    listen(["selection", "filter", "tick", "theme"], () => this.surface.invalidate());
    listen(["selection"], () => this.follow());
  }

  /** @param {number} object */
  x(object) {
    return this.camera.x(tickState.positions[3 * object + this.camera.right]);
  }

  /** @param {number} object */
  y(object) {
    return this.camera.y(tickState.positions[3 * object + this.camera.up]);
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
  setSide(side) {
    [this.camera.right, this.camera.up] = SIDES[side];
    this.sides.forEach((toggle, index) => setPressed(toggle, index === side));
    this.surface.invalidate();
  }

  fit() {
    this.bounds = null;
    this.camera.hasMoved = false;
    this.surface.invalidate();
  }

  /**
   * The bounds of the objects that match the filters. An object that is not in the blob is often a
   * group that lies far from everything else, so it counts only while a filter is on.
   */
  measure() {
    const bounds = new Bounds();
    const countsAll = Boolean(state.matches) || !data.census.length;
    for (let object = 0; object < allObjectCount; object++) {
      if (this.matches(object) && (countsAll || isInBlob(object))) {
        bounds.add(tickState.positions, 3 * object, tickState.boxes.get(object));
      }
    }
    for (let at = 0; at < samples.length; at += SAMPLE_LENGTH) {
      const sampleState = stateOfSample(at);
      if (sampleState && this.matches(Number(samples[at + 1]))) {
        bounds.add(samples, at + 2, sampleState.box);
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
      bounds.add(tickState.positions, 3 * object, tickState.boxes.get(object));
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

  /** @param {number} x @param {number} y @param {number} radius */
  nearest(x, y, radius) {
    let [nearest, least] = [NONE, radius];
    for (const object of this.drawn) {
      const distance = Math.hypot(this.x(object) - x, this.y(object) - y);
      if (distance < least) {
        [nearest, least] = [object, distance];
      }
    }
    return nearest;
  }

  /** @param {number} x @param {number} y @param {number} radius */
  pick(x, y, radius) {
    this.drawn = this.objectsToDraw(); // the camera may have moved since the last frame
    goTo({object: this.nearest(x, y, radius), tick: NONE});
  }

  /** Picks one object for each cell. A root is preferred, then any other entity, then an object that is not in the blob. */
  objectsToDraw() {
    const ranks = data.outcomeWords.map(([name]) => ["stripped", "baking-only"].includes(name) ? 0 : name === "root" ? 2 : 1);
    /** @param {number} object */
    const rankOf = object => ranks[data.outcomes[originalOf(object)]];
    const columns = Math.ceil(this.surface.width / CELL_SIZE);
    const cells = new Int32Array(columns * Math.ceil(this.surface.height / CELL_SIZE)).fill(NONE);
    for (let object = 0; object < allObjectCount; object++) {
      const x = this.x(object);
      const y = this.y(object);
      if (this.isInSight(x, y) && this.matches(object)) {
        const cell = Math.floor(y / CELL_SIZE) * columns + Math.floor(x / CELL_SIZE);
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
    this.drawn = this.objectsToDraw();
    const step = paintGrid(this);
    paintBoxes(this);
    paintLinks(this);
    paintObjects(this);
    paintLabels(this);
    paintSelection(this);
    paintLegend(this, step);
  }
}
