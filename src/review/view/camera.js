// What part of the world the picture shows, and the pointer and keys that move it. The three plans
// and the 3D view are one camera: the plans only have a fixed direction and no perspective.
"use strict";

const SIDES = ["top", "front", "side", "3d"];
const PLAN_ANGLES = [[0, 90], [0, 0], [-90, 0]]; // yaw and pitch, in degrees
const FIT_MARGIN = 30;
const NEAR_SHARE = 1 / 200; // of the distance to the centre; what is nearer is cut off
const DEGREES_PER_PIXEL = 0.4;

/** @param {ArrayLike<number>} vector @param {ArrayLike<number>} numbers */
const dot = (vector, numbers, at = 0) => vector[0] * numbers[at] + vector[1] * numbers[at + 1] + vector[2] * numbers[at + 2];
/** @param {number[]} vector @param {number[]} other @param {number} times */
const addTimes = (vector, other, times) => vector.map((part, axis) => part + other[axis] * times);

/** The way that the scene's first camera faces, which is how its author looks at it. */
function sceneYaw() {
  const [camera, matrix] = ["Camera", "LocalToWorld"].map(typeNamed);
  const object = camera === NONE ? NONE : data.names.findIndex((_, each) => typesOf(each).includes(camera));
  const value = object === NONE ? NONE : componentOf(object, matrix);
  const cells = value === NONE ? [] : JSON.parse(data.shared[value]).value;
  return Math.atan2(data.rightHanded ? -cells[8] : cells[8], cells[10]) * 180 / Math.PI || 0;
}

class Camera {
  /** @param {Surface} surface @param {(x: number, y: number) => void} pick */
  constructor(surface, pick) {
    this.surface = surface;
    this.pick = pick;
    this.side = 0;
    this.isRightHanded = data.rightHanded;
    this.yaw = sceneYaw() + 25;
    this.pitch = 32;
    this.right = this.up = this.forward = [0, 0, 0];
    this.centre = [0, 0, 0];
    this.scale = 1; // pixels per metre, at the centre
    this.hasMoved = false; // until the user moves it, the camera keeps everything in sight
    /** What `project` returns. `scale` is in pixels per metre there, and `depth` is from the eye. */
    this.spot = {x: 0, y: 0, scale: 0, depth: 0};
    this.aim();
    const {canvas} = surface;
    canvas.addEventListener("pointerdown", event => this.drag(event));
    canvas.addEventListener("contextmenu", event => this.is3d && event.preventDefault());
    canvas.addEventListener("keydown", event => this.press(event));
    canvas.addEventListener("wheel", event => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), event.offsetX, event.offsetY);
    }, {passive: false});
  }

  get is3d() {
    return this.side === PLAN_ANGLES.length;
  }

  /** The distance from the eye, in pixels, at which a pixel of the canvas is life size. */
  get focalLength() {
    return 1.5 * this.surface.height;
  }

  /** From the eye to the centre, in metres. */
  get distance() {
    return this.focalLength / this.scale;
  }

  /** Works out the camera's axes. */
  aim() {
    const [yaw, pitch] = (this.is3d ? [this.yaw, this.pitch] : PLAN_ANGLES[this.side]).map(angle => angle * Math.PI / 180);
    const {sin, cos} = Math;
    [this.right, this.up, this.forward] = [
      [cos(yaw), 0, -sin(yaw)],
      [sin(yaw) * sin(pitch), cos(pitch), cos(yaw) * sin(pitch)],
      [sin(yaw) * cos(pitch), -sin(pitch), cos(yaw) * cos(pitch)],
    ].map(([x, y, z]) => [x, y, this.isRightHanded ? -z : z].map(part => (Math.abs(part) < 1e-12 ? 0 : part)));
    this.surface.invalidate();
  }

  /**
   * Where the position at `numbers[at]` is on the canvas: at NaN if it is behind the eye. The next call overwrites the result.
   * @param {ArrayLike<number>} numbers
   */
  project(numbers, at = 0) {
    const {spot, centre, right, up, forward} = this;
    const x = numbers[at] - centre[0];
    const y = numbers[at + 1] - centre[1];
    const z = numbers[at + 2] - centre[2];
    spot.scale = this.scale;
    if (this.is3d) {
      spot.depth = this.distance + x * forward[0] + y * forward[1] + z * forward[2];
      spot.scale = spot.depth > this.distance * NEAR_SHARE ? this.focalLength / spot.depth : NaN;
    }
    spot.x = this.surface.width / 2 + (x * right[0] + y * right[1] + z * right[2]) * spot.scale;
    spot.y = this.surface.height / 2 - (x * up[0] + y * up[1] + z * up[2]) * spot.scale;
    return spot;
  }

  /**
   * Adds to the canvas's path the part of a line in the world that is in front of the eye.
   * @param {number[]} from @param {number[]} to
   */
  line(from, to) {
    const near = 2 * this.distance * NEAR_SHARE;
    const [first, second] = [from, to].map(end => (this.is3d ? this.project(end).depth : Infinity));
    if (first > near || second > near) {
      const cut = () => addTimes(from, addTimes(to, from, -1), (near - first) / (second - first));
      const {x, y} = this.project(first > near ? from : cut());
      const end = this.project(second > near ? to : cut());
      this.surface.line(x, y, end.x, end.y);
    }
  }

  /** @param {number} x @param {number} y in pixels */
  pan(x, y) {
    this.centre = addTimes(addTimes(this.centre, this.right, -x / this.scale), this.up, y / this.scale);
    this.hasMoved = true;
    this.surface.invalidate();
  }

  /** @param {number} x @param {number} y in pixels */
  orbit(x, y) {
    this.yaw += x * DEGREES_PER_PIXEL;
    this.pitch = Math.max(-90, Math.min(this.pitch + y * DEGREES_PER_PIXEL, 90));
    this.hasMoved = true;
    this.aim();
  }

  /**
   * Zooms about a point of the canvas, which is its middle by default.
   * @param {number} factor
   */
  zoom(factor, x = this.surface.width / 2, y = this.surface.height / 2) {
    const [fromMiddleX, fromMiddleY] = [x - this.surface.width / 2, y - this.surface.height / 2];
    this.pan(-fromMiddleX, -fromMiddleY);
    this.scale = Math.max(1e-40, Math.min(this.scale * factor, 1e6));
    this.pan(fromMiddleX, fromMiddleY);
  }

  /**
   * Fits the bounds to the canvas. Bounds that are a single point are shown at `pointScale`.
   * @param {Bounds} bounds @param {number} pointScale
   */
  show({reaches: [right, left, top, bottom, far, near], halfWidth, halfHeight}, pointScale) {
    if (!Number.isFinite(right + left + top + bottom + far + near)) {
      return;
    }
    const depth = (far - near) / 2;
    const widening = this.is3d ? depth / this.focalLength : 0;
    const scale = 1 / (Math.max((right + left) / 2 / halfWidth, (top + bottom) / 2 / halfHeight) + widening);
    this.scale = scale > 0 && scale < 1e5 ? scale : pointScale;
    this.centre = addTimes(addTimes(this.right.map(part => part * (right - left) / 2), this.up, (top - bottom) / 2), this.forward, depth);
  }

  /**
   * Orbits or pans while the pointer is down. A press that hardly moves is a click, and picks an object.
   * @param {PointerEvent} start
   */
  drag(start) {
    const {canvas} = this.surface;
    const orbits = this.is3d && start.button === 0 && !start.shiftKey;
    let last = start;
    canvas.setPointerCapture(start.pointerId);
    canvas.onpointermove = event => {
      const [x, y] = [event.clientX - last.clientX, event.clientY - last.clientY];
      if (last !== start || Math.hypot(x, y) > 3) {
        this[orbits ? "orbit" : "pan"](x, y);
        last = event;
      }
    };
    canvas.onpointerup = canvas.onpointercancel = event => {
      canvas.onpointermove = canvas.onpointerup = canvas.onpointercancel = null;
      if (last === start && start.button === 0 && event.type === "pointerup") {
        this.pick(start.offsetX, start.offsetY);
      }
    };
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    /** @type {Record<string, number[]>} */
    const directions = {ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1]};
    const pixels = event.shiftKey && !this.is3d ? 8 : 48;
    if (event.key in directions && !event.altKey) {
      event.preventDefault();
      this[this.is3d && !event.shiftKey ? "orbit" : "pan"](directions[event.key][0] * pixels, directions[event.key][1] * pixels);
    }
  }
}

/** How far some things reach past each side of a camera's field of view, and along it both ways. */
class Bounds {
  /** @param {Camera} camera */
  constructor({surface, right, up, forward, is3d, focalLength}) {
    this.halfWidth = Math.max(surface.width / 2 - 1.5 * FIT_MARGIN, 10);
    this.halfHeight = Math.max(surface.height / 2 - FIT_MARGIN, 10);
    /** @param {number[]} axis @param {number} pixels */
    const normals = (axis, pixels) =>
      [1, -1].map(sign => addTimes(axis.map(part => sign * part), forward, is3d ? -pixels / focalLength : 0));
    this.directions = [...normals(right, this.halfWidth), ...normals(up, this.halfHeight), ...normals(forward, 0)];
    this.reaches = this.directions.map(() => -Infinity);
  }

  /**
   * Grows to include the position at `numbers[at]` or, with `isFrame`, the box that is there.
   * @param {ArrayLike<number>} numbers @param {number} at
   */
  add(numbers, at, isFrame = false) {
    for (let index = 0; index < this.directions.length; index++) {
      let reach = dot(this.directions[index], numbers, at);
      for (let axis = 3; isFrame && axis < FRAME_LENGTH; axis += 3) {
        reach += Math.abs(dot(this.directions[index], numbers, at + axis));
      }
      if (reach > this.reaches[index]) { // never so for NaN
        this.reaches[index] = reach;
      }
    }
  }
}
