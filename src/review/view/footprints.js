// Paints shapes on a plan, each as the convex outline that it has from that side.
"use strict";

const MOST_FOOTPRINTS = 3000;

/**
 * The corners of the smallest convex polygon around some points, in order.
 * @param {number[][]} points
 */
function convexHull(points) {
  points.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  /** @type {number[][]} */
  const hull = [];
  for (let pass = 0; pass < 2; pass++) { // one side, and back along the other
    const least = hull.length + 2;
    for (const point of points) {
      while (hull.length >= least && turnOf(hull[hull.length - 2], hull[hull.length - 1], point) <= 0) {
        hull.pop();
      }
      hull.push(point);
    }
    hull.pop();
    points.reverse();
  }
  return hull;
}

/**
 * Positive if the way from `a` through `b` to `c` turns one way, and negative for the other.
 * @param {number[]} a @param {number[]} b @param {number[]} c
 */
const turnOf = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);

/**
 * A shape's outline on the canvas.
 * @param {Camera} camera @param {number} index
 */
function footprintOf(camera, index) {
  const {vertices, extremes} = shapes.geometries[index];
  const at = FRAME_LENGTH * index;
  const {x, y, scale} = camera.project(shapes.frames, at);
  const across = [3, 6, 9].map(axis => scale * dot(camera.right, shapes.frames, at + axis));
  const down = [3, 6, 9].map(axis => -scale * dot(camera.up, shapes.frames, at + axis));
  return convexHull(extremes.map(vertex => [x + dot(across, vertices, vertex), y + dot(down, vertices, vertex)]));
}

/** @param {Camera} camera @param {number} index @param {number} x @param {number} y */
function footprintHolds(camera, index, x, y) {
  const hull = footprintOf(camera, index);
  return hull.length > 2 && hull.every((corner, at) => turnOf(corner, hull[(at + 1) % hull.length], [x, y]) >= 0);
}

/**
 * The largest go first, and each lets some of the last show through, so that a roof or a sky hides nothing.
 * @param {Plan} plan
 */
function paintFootprints({surface: {context}, camera, palette, shown}) {
  context.lineJoin = "round";
  for (const index of shown) {
    context.beginPath();
    footprintOf(camera, index).forEach(([x, y]) => context.lineTo(x, y));
    context.closePath();
    context.fillStyle = context.strokeStyle = palette.ofShape(index).css;
    if (shapes.isSolid[index]) {
      context.globalAlpha = shapes.roles[index] === "render" ? 0.6 : 0.2;
      context.fill();
    }
    const isFaint = shapes.roles[index] === "render" && isMatch(shapes.owners[index]);
    context.globalAlpha = isFaint ? 0.35 : 0.8;
    context.strokeStyle = isFaint ? palette.named("ink").css : context.strokeStyle;
    context.stroke();
  }
  context.globalAlpha = 1;
}
