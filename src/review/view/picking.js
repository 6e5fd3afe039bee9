// What is under a point of the picture.
"use strict";

const PICK_RADIUS = 14; // how near the pointer must be to a marker, in pixels
const MARKER_RADIUS = 6; // this near, a marker comes before the shape under it

/**
 * How far from the eye the ray through a point of the 3D view first meets a shape. Infinity if it does not.
 * @param {Camera} camera @param {number} index @param {number} x @param {number} y
 */
function depthOfHit({surface, centre, right, up, forward, distance, focalLength}, index, x, y) {
  // Sheared so that the ray is the third axis, which makes the rest a question of the first two.
  const across = addTimes(right, forward, (surface.width / 2 - x) / focalLength);
  const along = addTimes(up, forward, (y - surface.height / 2) / focalLength);
  const frame = shapes.frames.subarray(FRAME_LENGTH * index, FRAME_LENGTH * (index + 1));
  const fromEye = addTimes(centre.map((part, axis) => frame[axis] - part), forward, distance);
  const origin = [across, along, forward].map(axis => dot(axis, fromEye));
  if (Math.hypot(origin[0], origin[1]) > 3 * shapes.radii[index]) {
    return Infinity;
  }
  const rows = [across, along, forward].map(axis => [3, 6, 9].map(column => dot(axis, frame, column)));
  const {vertices, triangles} = shapes.geometries[index];
  const seen = Float64Array.from(vertices, (_, at) => origin[at % 3] + dot(rows[at % 3], vertices, at - at % 3));
  /** @param {number} a @param {number} b */
  const area = (a, b) => seen[a] * seen[b + 1] - seen[a + 1] * seen[b];
  let least = Infinity;
  for (let at = 0; at < triangles.length; at += 3) {
    const [a, b, c] = [3 * triangles[at], 3 * triangles[at + 1], 3 * triangles[at + 2]];
    const [u, v, w] = [area(b, c), area(c, a), area(a, b)];
    const depth = (u * seen[a + 2] + v * seen[b + 2] + w * seen[c + 2]) / (u + v + w);
    if ((Math.min(u, v, w) >= 0 || Math.max(u, v, w) <= 0) && depth > distance * NEAR_SHARE && depth < least) {
      least = depth;
    }
  }
  return least;
}

/**
 * The objects whose shapes are at a point: on a plan the smallest first, and in 3D the solids, nearest first.
 * @param {Plan} plan @param {number} x @param {number} y
 */
function shapeOwnersAt({camera, shown}, x, y) {
  const near = shown.filter(index => {
    const spot = camera.project(shapes.frames, FRAME_LENGTH * index);
    return !(Math.hypot(spot.x - x, spot.y - y) > 3 * shapes.radii[index] * spot.scale) || spot.depth < 2 * shapes.radii[index];
  });
  const hit = camera.is3d
    ? near.map(index => [index, depthOfHit(camera, index, x, y)]).filter(([, depth]) => depth < Infinity)
      .sort((a, b) => shapes.isSolid[b[0]] - shapes.isSolid[a[0]] || a[1] - b[1]).map(([index]) => index)
    : near.filter(index => footprintHolds(camera, index, x, y)).reverse();
  return hit.map(index => shapes.owners[index]);
}

/**
 * Of these objects, the one that is nearest a point, and then all that are on its spot. None if it is past `radius`.
 * @param {Plan} plan @param {number[]} objects @param {number} x @param {number} y @param {number} radius
 */
function stackNear(plan, objects, x, y, radius) {
  let [nearest, least] = [NONE, radius];
  for (const object of objects) {
    const spot = plan.spotOf(object);
    const distance = Math.hypot(spot.x - x, spot.y - y);
    if (distance < least) {
      [nearest, least] = [object, distance];
    }
  }
  const stack = nearest === NONE ? [] : [nearest];
  const top = {...plan.spotOf(nearest)};
  for (let object = 0; object < allObjectCount && nearest !== NONE; object++) {
    const spot = plan.spotOf(object);
    if (object !== nearest && Math.abs(spot.x - top.x) <= TILE_SIZE && Math.abs(spot.y - top.y) <= TILE_SIZE) {
      stack.push(object);
    }
  }
  return stack;
}

/**
 * The objects that a click at a point may mean, the likeliest first.
 * @param {Plan} plan @param {number} x @param {number} y
 */
function objectsAt(plan, x, y) {
  const owners = shapeOwnersAt(plan, x, y);
  return Array.from(new Set([...stackNear(plan, plan.marked, x, y, owners.length ? MARKER_RADIUS : PICK_RADIUS), ...owners]));
}
