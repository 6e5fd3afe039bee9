// The triangles and lines of each form of shape. All fill the cube from -1 to 1, and a frame
// stretches that to its place in the world.
"use strict";

const VERTEX_STEPS = 9999; // as in meshes.c
const SLICES = 16;
const RINGS = 8;
const CAP_STEPS = 32; // capsules share a geometry if their caps are alike to one part in this many

class Geometry {
  /**
   * @param {ArrayLike<number>} vertices three numbers each @param {ArrayLike<number>} triangles three indices each
   * @param {number[]} [lines] two indices each; by default, the edges of the triangles
   */
  constructor(vertices, triangles, lines) {
    this.vertices = Float32Array.from(vertices);
    this.triangles = Uint32Array.from(triangles);
    /** @type {Uint32Array|undefined} */
    this.knownLines = lines && Uint32Array.from(lines);
    /** @type {number[]|undefined} */
    this.knownExtremes = undefined;
  }

  get lines() {
    const {triangles} = this;
    this.knownLines = this.knownLines ||
      new Uint32Array(2 * triangles.length).map((_, at) => triangles[3 * Math.floor(at / 6) + (at % 6 + 1 >> 1) % 3]);
    return this.knownLines;
  }

  /** Where the outermost vertices start in `vertices`. These few are enough for a footprint. */
  get extremes() {
    if (!this.knownExtremes) {
      const found = new Set();
      for (const direction of SEARCH_DIRECTIONS) {
        let [best, most] = [0, -Infinity];
        for (let at = 0; at < this.vertices.length; at += 3) {
          const reach = dot(direction, this.vertices, at);
          if (reach > most) {
            [best, most] = [at, reach];
          }
        }
        found.add(best);
      }
      this.knownExtremes = Array.from(found);
    }
    return this.knownExtremes;
  }
}

/** Evenly spread, with more of them level, since most plans are seen from the top. */
const SEARCH_DIRECTIONS = [-1.5, -0.9, -0.45, -0.02, 0.02, 0.45, 0.9, 1.5].flatMap(pitch => Array.from({length: SLICES}, (_, slice) => {
  const yaw = 2 * Math.PI * slice / SLICES + 0.01;
  return [Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch)];
}));

const BOX = new Geometry(
  [0, 1, 2, 3, 4, 5, 6, 7].flatMap(corner => [1, 2, 4].map(bit => (corner & bit ? 1 : -1))),
  [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]].flatMap(([a, b, c, d]) => [a, b, c, a, c, d]),
  [0, 1, 2, 3, 4, 5, 6, 7, 0, 2, 1, 3, 4, 6, 5, 7, 0, 4, 1, 5, 2, 6, 3, 7]);

/** @type {Geometry[]} */
const capsules = [];

/**
 * A capsule along y.
 * @param {number} capShare its radius over half of its length, so 1 for a sphere
 */
function capsuleGeometry(capShare) {
  const steps = Math.max(1, Math.round(capShare * CAP_STEPS) || 1);
  if (capsules[steps]) {
    return capsules[steps];
  }
  const [vertices, triangles, lines] = /** @type {number[][]} */ ([[], [], []]);
  for (let ring = 0; ring <= RINGS + 1; ring++) { // the straight part is between the middle two
    const isUpper = ring <= RINGS / 2;
    const angle = Math.PI * (isUpper ? ring : ring - 1) / RINGS;
    const y = (isUpper ? 1 : -1) * (1 - steps / CAP_STEPS) + steps / CAP_STEPS * Math.cos(angle);
    for (let slice = 0; slice < SLICES; slice++) {
      const [here, next] = [ring * SLICES + slice, ring * SLICES + (slice + 1) % SLICES];
      const turn = 2 * Math.PI * slice / SLICES;
      vertices.push(Math.sin(angle) * Math.sin(turn), y, Math.sin(angle) * Math.cos(turn));
      if (ring <= RINGS) {
        triangles.push(here, next, next + SLICES, here, next + SLICES, here + SLICES);
        lines.push(...(slice % (SLICES / 4) ? [] : [here, here + SLICES]));
      }
      lines.push(...(ring === RINGS / 2 || ring === RINGS / 2 + 1 ? [here, next] : []));
    }
  }
  capsules[steps] = new Geometry(vertices, triangles, lines);
  return capsules[steps];
}

/** Null for a mesh whose triangles are not in the page. */
const meshGeometries = data.meshes.map(mesh => mesh && new Geometry(mesh[1].map(steps => 2 * steps / VERTEX_STEPS - 1), mesh[2]));
