// Paints the layers of the picture other than its shapes, which are in order here from the bottom up.
"use strict";

const MOST_GLYPHS = 2500; // with more markers than this, each is drawn as a dot
const MOST_LINKS = 3000;
const MOST_CELLS = 5000;
const MOST_LABELLED = 400; // with more objects in sight, only the outermost are named
const MOST_LABELS_IN_CROWD = 16;

/**
 * Paints the grid, and returns the distance between its lines in metres. In 3D it lies on the ground.
 * @param {Plan} plan
 */
function paintGrid({surface, camera}) {
  const decade = 10 ** Math.floor(Math.log10(100 / camera.scale));
  const step = decade * ([5, 2].find(times => times * decade * camera.scale <= 100) || 1);
  const axes = camera.is3d ? [0, 2] : [camera.right, camera.up].map(vector => vector.findIndex(Boolean));
  const count = Math.ceil(Math.max(surface.width, surface.height) / 2 / (step * camera.scale)) + 1;
  const middle = camera.centre.map((part, axis) => (axes.includes(axis) ? Math.round(part / step) : 0));
  for (const isAxis of [false, true]) {
    surface.stroke(isAxis ? "line" : "grid", () => axes.forEach((axis, which) => {
      for (let line = middle[axis] - count, left = 2 * count; left >= 0; line++, left--) {
        /** @param {number} end */
        const point = end => middle.map((part, each) => step * (each === axis ? line : each === axes[1 - which] ? part + end : 0));
        if ((line === 0) === isAxis) {
          camera.line(point(-count), point(count));
        }
      }
    }));
  }
  return step;
}

/**
 * A point in 3D could be at any depth, so each mesh of unknown size gets a line down to the ground.
 * @param {Plan} plan
 */
function paintStems({surface, camera, marked}) {
  const points = camera.is3d && marked.length <= MOST_GLYPHS ? marked.filter(object => shapes.isUnmeasured[object]) : [];
  surface.context.globalAlpha = points.length > FEW_OBJECTS ? 0.25 : 0.7;
  points.map(positionOf).forEach(([x, y, z]) => surface.stroke("link", () => camera.line([x, y, z], [x, 0, z])));
  surface.context.globalAlpha = 1;
}

/**
 * Paints the streaming cells that hold something, each with its x and z if there is room.
 * @param {Plan} plan
 */
function paintCells(plan) {
  const {surface, camera} = plan;
  const size = data.cellSize;
  const own = sectionOf(state.selected);
  /** @param {number[]} section */
  const outline = ([, x, z]) => [[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]].map(([i, j]) => [(x + i) * size, 0, (z + j) * size])
    .reduce((from, to) => (camera.line(from, to), to));
  if (!camera.forward[1] && !camera.is3d) {
    return; // they have no height
  }
  const inSight = cells.filter(([, x, z]) => {
    const spot = camera.project([(x + 0.5) * size, 0, (z + 0.5) * size]);
    const reach = 2 * size * spot.scale;
    return !(Math.abs(spot.x - surface.width / 2) > surface.width / 2 + reach ||
             Math.abs(spot.y - surface.height / 2) > surface.height / 2 + reach);
  }).slice(0, MOST_CELLS);
  surface.context.globalAlpha = inSight.length > MOST_LABELLED || camera.is3d ? 0.25 : 0.45;
  surface.stroke("cell", () => inSight.forEach(outline));
  surface.context.globalAlpha = 1;
  surface.stroke("accent", () => own.length > 1 && outline(own));
  for (const [, x, z] of size * camera.scale > 70 && !camera.is3d ? inSight : []) {
    const spot = camera.project([x * size, 0, (z + Number(camera.up[2] > 0)) * size]);
    surface.write(`${x}, ${z}`, spot.x + 4, spot.y + 9, "cell");
  }
}

/**
 * Links to parents would hide a 3D view, so there only the selection's are painted.
 * @param {Plan} plan
 */
function paintLinks(plan) {
  const {surface, camera} = plan;
  let remaining = MOST_LINKS;
  /** @param {number} object @param {number} other @param {number[]} dashes */
  const link = (object, other, dashes) => {
    const isSelected = object === state.selected || other === state.selected;
    if (!isMatch(object) || (camera.is3d && !isSelected && !dashes.length)) {
      return;
    }
    const {x, y} = plan.spotOf(object);
    const to = plan.spotOf(other);
    if (Math.hypot(to.x - x, to.y - y) > 2 * TILE_SIZE && (plan.isInSight({x, y}) || plan.isInSight(to)) && remaining-- > 0) {
      surface.stroke(isSelected ? "accent" : dashes.length ? "ink" : "link", () => surface.line(x, y, to.x, to.y), dashes);
    }
  };
  tickState.attachments.forEach((container, object) => link(object, container, [2, 2]));
  for (let object = 0; object < allObjectCount && remaining > 0; object++) {
    if (tickState.parents[object] !== NONE) {
      link(object, tickState.parents[object], []);
    }
  }
}

/**
 * Paints an arrow to each moved object from where it was. One that only followed its parent has none, unless it is selected.
 * @param {Plan} plan
 */
function paintMoves(plan) {
  const {surface, camera} = plan;
  let remaining = MOST_LINKS;
  surface.context.lineWidth = 1.5;
  surface.stroke("moved", () => changes.formerPoses.forEach((pose, object) => {
    if (!isMatch(object) || (changes.formerPoses.has(parentOf(object)) && object !== state.selected) || remaining <= 0) {
      return;
    }
    const {x, y} = camera.project(pose);
    const to = camera.project(/** @type {number[]} */ (data.positions), 3 * object);
    if (Math.hypot(to.x - x, to.y - y) > 2 * TILE_SIZE && (plan.isInSight({x, y}) || plan.isInSight(to))) {
      const angle = Math.atan2(y - to.y, x - to.x);
      remaining--;
      surface.line(x, y, to.x, to.y);
      [-0.4, 0.4].forEach(turn => surface.line(to.x, to.y, to.x + 12 * Math.cos(angle + turn), to.y + 12 * Math.sin(angle + turn)));
      surface.context.moveTo(x + 2, y);
      surface.context.arc(x, y, 2, 0, 2 * Math.PI);
    }
  }));
  surface.context.lineWidth = 1;
}

/**
 * What an object's marker looks like: its change if it has one, or else its outcome.
 * @param {number} object
 */
const markerOf = object => changeOf(object) || outcomeOf(object);

/**
 * A marker that covers others has a ring. In a crowd, one that stands for a tiny shape is a dot. Matches go on top.
 * @param {Plan} plan
 */
function paintMarkers(plan) {
  const {surface, marked, palette} = plan;
  const {context} = surface;
  const size = plan.drawn.length > FEW_OBJECTS ? 7 : 10;
  /** @type {Map<Colour, number[]>} */
  const byColour = new Map([[palette.named("dimmed"), []]]);
  marked.forEach(object => addToGroup(byColour, palette.ofObject(object), object));
  byColour.forEach((objects, {css}) => {
    context.fillStyle = context.strokeStyle = css;
    for (const object of objects) {
      const {x, y} = plan.spotOf(object);
      const standsOut = objects.length <= MOST_LABELLED && ((state.matches && isMatch(object)) || changes.marks[object]);
      if (!standsOut && (marked.length > MOST_GLYPHS || (plan.drawn.length > FEW_OBJECTS && hasShapes(object)))) {
        context.fillRect(Math.round(x) - 1, Math.round(y) - 1, 2, 2);
        continue;
      }
      if (shapes.isUnmeasured[object] && isMatch(object) && !changes.marks[object] && marked.length <= MOST_LABELLED) {
        surface.glyph(markerOf(object), x, y, size + 2.5, surface.colour("faint")); // an edge, since its colour may be the ground's
      }
      surface.glyph(markerOf(object), x, y, changes.marks[object] ? 11 : size, css);
      if (plan.covered[object] && marked.length <= MOST_LABELLED) {
        context.beginPath();
        context.arc(x, y, size / 2 + 2, 0, 2 * Math.PI);
        context.stroke();
      }
    }
  });
}

/** By a name's shared index, how many objects have it. */
const nameCounts = new Uint32Array(data.shared.length);
data.names.forEach(name => nameCounts[name]++);

/** @param {number} object */
const labelOf = object => (nameOf(object).length > 28 ? `${nameOf(object).slice(0, 27)}…` : nameOf(object));

/**
 * The objects to name, the most telling first: changes, then those nearest the top of the tree. In a crowd, a
 * name that many have tells nothing, and nor does that of an empty object.
 * @param {Plan} plan @param {boolean} isCrowded
 */
function objectsToLabel({drawn}, isCrowded) {
  /** @type {number[][]} */
  const byDepth = [[], [], [], [], []];
  for (const object of drawn) {
    let depth = 1;
    for (let at = parentOf(object); at !== NONE && depth < byDepth.length - 1; at = parentOf(at)) {
      depth++;
    }
    const isTelling = object >= objectCount || changes.marks[object] ||
      (nameCounts[data.names[object]] === 1 && (isInBlob(object) || data.parents[object + 1] === object));
    if (object !== state.selected && isMatch(object) && (isTelling || !isCrowded || state.matches)) {
      byDepth[changes.marks[object] && !changes.marks[parentOf(object)] ? 0 : depth].push(object);
    }
  }
  /** @param {number[]} objects */
  const spread = objects => objects.filter((_, index) => !isCrowded || index % Math.ceil(objects.length / MOST_LABELS_IN_CROWD / 2) === 0);
  return byDepth.flatMap(spread).slice(0, MOST_LABELLED);
}

/**
 * Paints each name that can be placed where it covers no other, and among few objects no marker either.
 * @param {Plan} plan
 */
function paintLabels(plan) {
  const {surface} = plan;
  const isCrowded = plan.drawn.length > (plan.shown.length ? FEW_OBJECTS : MOST_LABELLED);
  const taken = (isCrowded ? [] : plan.marked).map(object => [plan.spotOf(object).x - 4, plan.spotOf(object).y, 8]);
  const selected = plan.spotOf(state.selected);
  if (plan.isInSight(selected)) {
    taken.push([selected.x - 9, selected.y, surface.context.measureText(labelOf(state.selected)).width + 44]);
  }
  const gap = isCrowded ? 18 : 11;
  let remaining = isCrowded ? MOST_LABELS_IN_CROWD : Infinity;
  for (const object of objectsToLabel(plan, isCrowded)) {
    const label = labelOf(object) + (plan.covered[object] && !isCrowded ? ` +${plan.covered[object]}` : "");
    const {width} = surface.context.measureText(label);
    const {x, y} = plan.spotOf(object);
    const places = [[x + 9, y], [x - 9 - width, y], [x - width / 2, y - 13], [x - width / 2, y + 13]].slice(0, isCrowded ? 2 : 4);
    const place = places.find(([left, middle]) => left > 0 && left + width < surface.width &&
      taken.every(([start, at, length]) => Math.abs(at - middle) > gap || start > left + width + 2 || start + length < left - 2));
    if (place && remaining-- > 0) {
      taken.push([...place, width]);
      surface.write(label, place[0], place[1], isRemoved(object) ? "removed" : isInBlob(object) ? "ink" : "faint");
    }
  }
}

/**
 * Paints a ring around the selected object, and the route that it takes in the replay.
 * @param {Plan} plan
 */
function paintSelection(plan) {
  const {surface, camera} = plan;
  const object = state.selected;
  const route = (tickState.tracks.get(object) || []).filter(stateOfSample).map(positionOfSample);
  surface.context.globalAlpha = 0.35;
  surface.context.lineWidth = 3;
  surface.stroke("accent", () => route.slice(1).forEach((to, index) => camera.line(route[index], to)));
  surface.context.globalAlpha = 1;
  const {x, y} = plan.spotOf(object);
  if (plan.isInSight({x, y})) {
    surface.context.lineWidth = 4; // the fill covers its inner half
    surface.stroke("accent", () => surface.context.arc(x, y, 7.5, 0, 2 * Math.PI));
    surface.context.fillStyle = surface.colour("paper");
    surface.context.fill();
    surface.glyph(markerOf(object), x, y, 10);
    const others = plan.drawn.length > FEW_OBJECTS ? 0 : stackNear(plan, [object], x, y, 1).length - 1;
    surface.write(labelOf(object) + (others ? ` +${others}` : ""), x + 13, y, "accent");
  }
  surface.context.lineWidth = 1;
}
