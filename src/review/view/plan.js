// The picture: three flat plans of the scene, and a 3D view. Only so many shapes are drawn, and a
// marker that would be on top of another is left out, so the cost of painting hardly depends on the
// size of the scene.
"use strict";

const TILE_SIZE = 3; // in pixels; at most one marker is drawn in each tile
const FEW_OBJECTS = 60; // with no more in sight, each has a name and, on a plan, a marker
const SLOW_FRAME = 100; // milliseconds
const MOST_DRAFT_SOLIDS = 500;

class Plan {
  constructor() {
    this.surface = new Surface("plan", () => this.paint());
    /** @type {Camera} */
    this.camera = new Camera(this.surface, (x, y) => this.pick(x, y, () => objectsAt(this, x, y)));
    this.palette = new Palette(this.surface);
    /** @type {Solids|null} */
    this.solids = null;
    /** @type {number[]} the shapes in sight, largest first */
    this.shown = [];
    /** @type {number[]} an object for each tile that has any */
    this.drawn = [];
    /** @type {number[]} those of them that have a marker */
    this.marked = [];
    /** For each object in `drawn`, how many others are in its tile. */
    this.covered = new Uint32Array(allObjectCount);
    this.isSlow = false;
    this.draftTimer = 0;
    this.lastPick = [NaN, NaN];
    /** The size and the side for which the camera was last fitted. */
    this.fittedFor = "";
    /** @type {Uint8Array|null} the matches that it was asked to fit, or null for everything */
    this.fittedMatches = null;
    this.sides = Array.from(byId("sides").querySelectorAll("button"));
    this.sides.forEach((toggle, side) => toggle.addEventListener("click", () => this.setSide(side)));
    byId("zoom-in").addEventListener("click", () => this.camera.zoom(1.5));
    byId("zoom-out").addEventListener("click", () => this.camera.zoom(1 / 1.5));
    ["fit", "frame-matches"].forEach(id => byId(id).addEventListener("click", () => this.fit()));
    byId("frame").addEventListener("click", () => this.frameSelection());
    byId("enlarge").addEventListener("click", () => setPressed(byId("enlarge"), document.body.classList.toggle("enlarged")));
    this.surface.canvas.addEventListener("keydown", event => {
      const [x, y] = [this.surface.width / 2, this.surface.height / 2];
      if (event.key === "Enter") {
        this.pick(x, y, () => stackNear(this, this.drawn, x, y, Infinity));
      }
    });
    this.startTooltip();
    ["focus", "blur"].forEach(type => this.surface.canvas.addEventListener(type, () => this.surface.invalidate()));
    listen(["selection", "filter", "tick", "theme", "view"], () => this.surface.invalidate());
    listen(["selection"], () => this.follow());
  }

  /** Looks under the pointer only once it rests, since that takes a while in a large scene. */
  startTooltip() {
    const {canvas} = this.surface;
    let timer = 0;
    canvas.addEventListener("mousemove", ({offsetX, offsetY, buttons}) => {
      clearTimeout(timer);
      timer = buttons ? 0 : setTimeout(() => {
        const [object, ...others] = objectsAt(this, offsetX, offsetY);
        canvas.title = object === undefined ? "" : `${pathOf(object)}\n${outcomeOf(object)}` +
          (others.length ? `\nClick again for the ${formatCount(others.length, "other")} here` : "");
      }, 100);
    });
  }

  /** @param {number} object */
  spotOf(object) {
    return this.camera.project(tickState.positions, 3 * object);
  }

  /** @param {{x: number, y: number}} spot */
  isInSight({x, y}) {
    return x >= 0 && y >= 0 && x < this.surface.width && y < this.surface.height;
  }

  /** Whether the 3D view can be drawn. A browser may take its WebGL context away at any time. */
  hasSolids() {
    const toggle = this.sides[SIDES.indexOf("3d")];
    if (!toggle.disabled && (!this.solids || this.solids.gl.isContextLost())) {
      this.solids = Solids.create();
      toggle.disabled = !this.solids;
      toggle.title = this.solids ? toggle.title : "This browser has no WebGL 2";
    }
    return !toggle.disabled;
  }

  /** @param {number} wanted an index into SIDES */
  setSide(wanted) {
    const side = SIDES[wanted] === "3d" && !this.hasSolids() ? 0 : wanted;
    this.camera.side = side;
    this.camera.aim();
    this.sides.forEach((toggle, index) => setPressed(toggle, index === side));
    announce("view");
  }

  /** A level that has something to show in 3D opens that way. */
  get firstSide() {
    return shapes.isSolid.includes(1) || shapes.isUnmeasured.reduce((sum, is) => sum + is, 0) > FEW_OBJECTS ? SIDES.indexOf("3d") : 0;
  }

  mirror() {
    this.camera.isRightHanded = !this.camera.isRightHanded;
    this.camera.aim();
    this.fittedFor = "";
  }

  fit() {
    this.fittedMatches = state.matches && state.matches.includes(1) ? state.matches : null;
    this.fittedFor = "";
    this.camera.hasMoved = false;
    this.surface.invalidate();
  }

  /** @param {Bounds} bounds @param {number} object */
  include(bounds, object) {
    const former = changes.formerPoses.get(object);
    bounds.add(tickState.positions, 3 * object);
    for (let index = shapes.starts[object]; index < shapes.starts[object + 1]; index++) {
      bounds.add(shapes.frames, FRAME_LENGTH * index, true);
    }
    if (former) {
      bounds.add(former, 0);
    }
  }

  /**
   * The bounds of the matches, or else of everything, over the whole replay. An object that is not in
   * the blob is often a group that lies far from everything else, and a backdrop would make the rest
   * tiny, so those count only as matches.
   */
  measure() {
    const bounds = new Bounds(this.camera);
    const frame = new Float64Array(FRAME_LENGTH);
    const matches = this.fittedMatches;
    /** @type {(object: number) => boolean} */
    const counts = matches ? object => matches[object] === 1
      : object => (isInBlob(object) && !shapes.backdrops.has(object)) || isRemoved(object) || !data.census.length;
    for (let object = 0; object < allObjectCount; object++) {
      if (counts(object)) {
        this.include(bounds, object);
      }
    }
    for (let at = 0; at < samples.length; at += SAMPLE_LENGTH) {
      const [sampleState, object] = [stateOfSample(at), Number(samples[at + 1])];
      if (sampleState && counts(object)) {
        const position = positionOfSample(at);
        bounds.add(position, 0);
        for (let index = shapes.starts[object]; sampleState.basis && index < shapes.starts[object + 1]; index++) {
          placeShape(shapes.list[index], position, sampleState.basis, frame, 0);
          bounds.add(frame, 0, true);
        }
      }
    }
    return bounds;
  }

  frameSelection() {
    const {selected} = state;
    if (selected === NONE) {
      return;
    }
    const bounds = new Bounds(this.camera);
    for (let object = selected; object === selected || (object < objectCount && parentOf(object) >= selected); object++) {
      this.include(bounds, object);
    }
    this.camera.show(bounds, Math.max(this.camera.scale, 40));
    this.camera.pan(0, 0);
  }

  follow() {
    const position = positionOf(state.selected);
    const isFitPending = !this.camera.hasMoved && !this.fittedFor;
    if (!isFitPending && position.every(Number.isFinite) && !this.isInSight(this.spotOf(state.selected))) {
      this.camera.centre = position;
      this.camera.pan(0, 0);
    }
  }

  /**
   * Selects the first of the candidates or, when the same point is picked again, the next.
   * @param {number} x @param {number} y @param {() => number[]} findCandidates
   */
  pick(x, y, findCandidates) {
    this.chooseWhatToDraw(); // the camera may have moved since the last frame
    const candidates = findCandidates();
    const isAgain = Math.hypot(x - this.lastPick[0], y - this.lastPick[1]) <= TILE_SIZE;
    this.lastPick = [x, y];
    if (candidates.length) {
      select(candidates[isAgain ? (candidates.indexOf(state.selected) + 1) % candidates.length : 0]);
    }
  }

  /**
   * Picks one object for each tile. A match is preferred, then a change, a root, any other entity, and last an object
   * that is not in the blob.
   */
  objectsToDraw() {
    const ranks = data.outcomeWords.map(([name]) => ["stripped", "baking-only"].includes(name) ? 0 : name === "root" ? 2 : 1);
    /** @param {number} object */
    const rankOf = object => (isMatch(object) ? 4 : 0) + (changes.marks[object] ? 3 : ranks[data.outcomes[originalOf(object)]]);
    const columns = Math.ceil(this.surface.width / TILE_SIZE);
    const tiles = new Int32Array(columns * Math.ceil(this.surface.height / TILE_SIZE)).fill(NONE);
    for (let object = 0; object < allObjectCount; object++) {
      const spot = this.spotOf(object);
      if (this.isInSight(spot)) {
        const tile = Math.floor(spot.y / TILE_SIZE) * columns + Math.floor(spot.x / TILE_SIZE);
        const other = tiles[tile];
        tiles[tile] = other === NONE || rankOf(object) > rankOf(other) ? object : other;
        this.covered[tiles[tile]] = other === NONE ? 0 : this.covered[other] + 1;
      }
    }
    return Array.from(tiles.filter(object => object !== NONE).sort());
  }

  /**
   * In a crowd, an object needs no marker if its shape shows it, if it is a tiny part of a shape that is shown, or if it
   * only groups others.
   */
  chooseWhatToDraw(isDraft = false) {
    const {is3d} = this.camera;
    this.shown = shapesInSight(this.camera, is3d ? (isDraft ? MOST_DRAFT_SOLIDS : MOST_SOLIDS) : MOST_FOOTPRINTS);
    this.drawn = this.objectsToDraw();
    const isShown = new Uint8Array(allObjectCount);
    this.shown.forEach(index => (isShown[shapes.owners[index]] |= shapes.isSolid[index]));
    /** @param {number} object */
    const isHidden = object => isShown[object] || (hasShapes(object) && isShown[parentOf(object)]) ||
      (!isInBlob(object) && (is3d || shapes.list.length > 0));
    /** @param {number} object */
    const needsMarker = object => (this.drawn.length <= FEW_OBJECTS ? !(is3d && isShown[object] && !this.covered[object])
      : (state.matches && isMatch(object)) || isRemoved(object) || (changes.marks[object] && !isShown[object]) || !isHidden(object));
    this.marked = this.drawn.filter(needsMarker);
  }

  /** With no GPU, a large scene is slow in 3D. It then has fewer shapes while frames follow each other, and all once they stop. */
  paintSolids() {
    const start = performance.now();
    const isDraft = this.isSlow && this.draftTimer !== 0;
    this.chooseWhatToDraw(isDraft);
    /** @type {Solids} */ (this.solids).paint(this);
    this.isSlow = isDraft || (performance.now() - start > SLOW_FRAME && this.shown.length > MOST_DRAFT_SOLIDS);
    clearTimeout(this.draftTimer);
    this.draftTimer = setTimeout(() => {
      this.draftTimer = 0;
      return isDraft && this.surface.invalidate();
    }, 3 * SLOW_FRAME);
  }

  paint() {
    const {camera, surface} = this;
    if (camera.is3d && !this.hasSolids()) {
      this.setSide(0);
    }
    const view = `${surface.width} ${surface.height} ${camera.side}`;
    if (!camera.hasMoved && this.fittedFor !== view) {
      this.fittedFor = view;
      camera.show(this.measure(), 40);
    }
    this.palette = new Palette(surface);
    const step = paintGrid(this);
    if (camera.is3d) {
      this.paintSolids();
    } else {
      this.chooseWhatToDraw();
      paintFootprints(this);
    }
    paintCells(this);
    paintStems(this);
    paintLinks(this);
    paintMoves(this);
    paintMarkers(this);
    paintLabels(this);
    paintSelection(this);
    paintLegend(this, step);
  }
}
