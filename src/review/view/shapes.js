// Every shape of a known size, where it is on the current tick. Shapes are numbered, and each has a
// frame of twelve numbers: its centre, and three axes that reach from there to its sides.
"use strict";

/**
 * @typedef {"render"|"collider"|"trigger"|"container"|"former"} Role "former" is where a moved object was
 * @typedef {[role: Role, form: "box"|"sphere"|"capsule"|"mesh"|"unknown", which: number, ...box: number[]]} Shape
 *   In its entity's space. `which` is a capsule's axis, or an index into `data.meshes` or NONE. `box` is the centre and
 *   half of the size, which for a capsule is along y; "unknown" has none.
 */

const FRAME_LENGTH = 12;
// A shape whose radius looks smaller than this is left to its object's marker.
const LEAST_SOLID_PIXELS = 1.5;
const LEAST_OUTLINE_PIXELS = 6;
// A shape that is this many times larger than the camera's distance is beyond single precision, and can stall WebGL.
const MOST_DISTANCES = 1e5;

/** @param {number} object @returns {Shape[]} */
const shapesOf = object => (!isRemoved(object) && data.shared[data.shapes[originalOf(object)]]) || [];
/** @param {Shape} shape */
const hasSize = ([, form]) => form !== "unknown";
/**
 * Whether it is a mesh that has to be drawn as its bounds.
 * @param {Shape} shape
 */
const lacksTriangles = ([, form, which]) => form === "mesh" && !meshGeometries[which];

const shapes = {
  /** @type {Shape[]} */
  list: [],
  /** @type {number[]} */
  owners: [],
  /** @type {Role[]} */
  roles: [],
  /** @type {Geometry[]} */
  geometries: [],
  /** For each object, the first of its shapes. The former shapes come after them all. */
  starts: new Uint32Array(allObjectCount + 1),
  frames: new Float64Array(0),
  /** Of a sphere around each. */
  radii: new Float64Array(0),
  /** 1 for a shape that is filled, and 0 for an outline. */
  isSolid: new Uint8Array(0),
  isMostlyColliders: false,
  /** 1 for each object that renders a mesh of unknown size. */
  isUnmeasured: new Uint8Array(allObjectCount),
  /** @type {Set<number>} the objects that are far larger than nearly all others, as the ground or a sky is */
  backdrops: new Set(),
};

/** @param {number} object */
const hasShapes = object => shapes.starts[object + 1] > shapes.starts[object];

/**
 * Writes a shape's frame at `frames[at]`, and returns its geometry.
 * @param {Shape} shape @param {ArrayLike<number>} origin @param {number[]} basis @param {Float64Array} frames @param {number} at
 */
function placeShape(shape, origin, basis, frames, at) {
  const [, form, which] = shape;
  const mesh = form === "mesh" && data.meshes[which];
  const box = mesh ? mesh[0] : /** @type {number[]} */ (shape.slice(3));
  for (let axis = 0; axis < 3; axis++) {
    frames[at + axis] = origin[axis] + basis[axis] * box[0] + basis[3 + axis] * box[1] + basis[6 + axis] * box[2];
    for (let column = 0; column < 3; column++) {
      frames[at + 3 + 3 * column + axis] = basis[3 * column + axis] * box[3 + column];
    }
  }
  if (form !== "sphere" && form !== "capsule") {
    return (mesh && meshGeometries[which]) || BOX;
  }
  // As in world/colliders.c: a round collider stays round, so the largest scale across it decides its radius.
  const columns = [2, 0, 1].map(turn => 3 * (((form === "capsule" ? which : 1) + turn) % 3));
  const [first, along, second] = columns.map(column => Math.hypot(basis[column], basis[column + 1], basis[column + 2]));
  const radius = Math.abs(box[3]) * Math.max(first, second, form === "sphere" ? along : 0);
  const halfLength = Math.max(radius, Math.abs(box[4]) * along);
  [radius / first, halfLength / along, radius / second].forEach((factor, index) =>
    frames.set(basis.slice(columns[index], columns[index] + 3).map(part => part * factor || 0), at + 3 + 3 * index));
  return capsuleGeometry(radius / halfLength);
}

/** @param {number} index @param {ArrayLike<number>} origin @param {number[]} basis */
function moveShape(index, origin, basis) {
  let squares = 0;
  shapes.geometries[index] = placeShape(shapes.list[index], origin, basis, shapes.frames, FRAME_LENGTH * index);
  for (let at = FRAME_LENGTH * index + 3; at < FRAME_LENGTH * (index + 1); at++) {
    squares += shapes.frames[at] ** 2;
  }
  shapes.radii[index] = Math.sqrt(squares);
}

/**
 * A collider would hide what it is around, so it is filled only where it is the best that there is
 * to see: on a mesh of unknown size, or in a level that is mostly colliders.
 * @param {number} object
 */
function updateShapesOf(object) {
  const {roles, starts, isUnmeasured, isMostlyColliders} = shapes;
  const fillsColliders = roles[starts[object]] !== "render" && (isMostlyColliders || isUnmeasured[object] === 1);
  for (let index = starts[object]; index < starts[object + 1]; index++) {
    shapes.isSolid[index] = Number((roles[index] === "render" || (roles[index] === "collider" && fillsColliders)) && !isDisabled(object));
    moveShape(index, tickState.positions.subarray(3 * object, 3 * object + 3),
              tickState.bases.get(object) || data.shared[data.bases[originalOf(object)]]);
  }
}

/**
 * Of the shapes that are in sight, the `most` that look largest, in that order.
 * @param {Camera} camera @param {number} most
 */
function shapesInSight(camera, most) {
  const {frames, radii} = shapes;
  const {width, height} = camera.surface;
  const huge = 2 ** 16; // pixels
  const keys = new Float64Array(radii.length); // the size and the index in one number, which sorts fastest
  let count = 0;
  for (let index = 0; index < radii.length; index++) {
    const {x, y, scale, depth} = camera.project(frames, FRAME_LENGTH * index);
    const isAtEye = camera.is3d && Math.abs(depth) < 2 * radii[index];
    const pixels = isAtEye ? huge : radii[index] * scale;
    const reach = 3 * pixels; // perspective stretches what is near the edges
    const least = shapes.isSolid[index] ? LEAST_SOLID_PIXELS : LEAST_OUTLINE_PIXELS;
    if (camera.is3d && radii[index] > MOST_DISTANCES * camera.distance) {
      continue;
    }
    if (isAtEye || (pixels >= least && x > -reach && y > -reach && x < width + reach && y < height + reach)) {
      keys[count++] = Math.floor(16 * Math.max(0, huge - pixels)) * 2 ** 32 + index;
    }
  }
  return Array.from(keys.subarray(0, count).sort().subarray(0, most), key => key % 2 ** 32);
}

/** @param {number} object @param {Shape} shape @param {Role} role */
function addShape(object, shape, role) {
  shapes.list.push(shape);
  shapes.owners.push(object);
  shapes.roles.push(role);
  shapes.geometries.push(BOX);
}

/** @param {number} object */
function addShapesOf(object) {
  const all = shapesOf(object);
  for (const shape of all) {
    const [role, form, which] = shape;
    const repeatsRender = role === "collider" && form === "mesh" && all[0][0] === "render" && all[0][2] === which;
    if (role === "render" && !hasSize(shape)) {
      shapes.isUnmeasured[object] = 1;
    } else if (hasSize(shape) && !repeatsRender) {
      addShape(object, shape, role);
    }
  }
  shapes.starts[object + 1] = shapes.list.length;
}

function findBackdrops() {
  const radii = shapes.radii.filter(Number.isFinite).sort();
  const limit = radii.length < 20 ? Infinity : 8 * radii[Math.floor(0.95 * (radii.length - 1))];
  shapes.radii.forEach((radius, index) => radius > limit && shapes.backdrops.add(shapes.owners[index]));
}

function startShapes() {
  for (let object = 0; object < allObjectCount; object++) {
    addShapesOf(object);
  }
  const firstFormer = shapes.list.length;
  changes.formerPoses.forEach((_, object) =>
    shapesOf(object).filter(hasSize).slice(0, 1).forEach(shape => addShape(object, shape, "former")));
  shapes.frames = new Float64Array(FRAME_LENGTH * shapes.list.length);
  shapes.isSolid = new Uint8Array(shapes.list.length);
  const [colliders, renders] = ["collider", "render"].map(wanted => shapes.roles.filter(role => role === wanted).length);
  shapes.isMostlyColliders = colliders > 2 * renders;
  shapes.radii = new Float64Array(shapes.list.length);
  for (let object = 0; object < allObjectCount; object++) {
    updateShapesOf(object);
  }
  for (let index = firstFormer; index < shapes.list.length; index++) {
    const pose = /** @type {number[]} */ (changes.formerPoses.get(shapes.owners[index]));
    moveShape(index, pose, pose.slice(3));
  }
  findBackdrops();
  listen(["tick"], () => tickState.tracks.forEach((_, object) => updateShapesOf(object)));
}
