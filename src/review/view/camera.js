// What part of the world the plan shows, and the pointer and keys that move it.
"use strict";

const SIDES = [[0, 2], [0, 1], [2, 1]]; // the axes that go right and up: top, front, side
const FIT_MARGIN = 44;

class Camera {
  /** @param {Surface} surface @param {(x: number, y: number) => void} pick */
  constructor(surface, pick) {
    this.surface = surface;
    this.pick = pick;
    this.right = SIDES[0][0];
    this.up = SIDES[0][1];
    this.centre = [0, 0, 0];
    this.scale = 1; // pixels per metre
    this.hasMoved = false; // until the user moves it, the plan keeps everything in sight
    const {canvas} = surface;
    canvas.addEventListener("pointerdown", event => this.drag(event));
    canvas.addEventListener("keydown", event => this.press(event));
    canvas.addEventListener("wheel", event => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), event.offsetX, event.offsetY);
    }, {passive: false});
  }

  /** @param {number} across */
  x(across) {
    return this.surface.width / 2 + (across - this.centre[this.right]) * this.scale;
  }

  /** @param {number} along */
  y(along) {
    return this.surface.height / 2 - (along - this.centre[this.up]) * this.scale;
  }

  /** @param {number} x @param {number} y in pixels */
  pan(x, y) {
    this.centre[this.right] -= x / this.scale;
    this.centre[this.up] += y / this.scale;
    this.hasMoved = true;
    this.surface.invalidate();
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
  show({least, most}, pointScale) {
    if (least[0] > most[0]) {
      return;
    }
    /** @param {number} pixels @param {number} axis */
    const fitting = (pixels, axis) => Math.max(pixels - 2 * FIT_MARGIN, 20) / (most[axis] - least[axis]);
    const scale = Math.min(fitting(this.surface.width - FIT_MARGIN, this.right), fitting(this.surface.height, this.up));
    this.scale = scale < 1e5 ? scale : pointScale;
    this.centre = least.map((low, axis) => (low + most[axis]) / 2);
  }

  /**
   * Pans while the pointer is down. A press that hardly moves is a click, and picks an object.
   * @param {PointerEvent} start
   */
  drag(start) {
    const {canvas} = this.surface;
    let last = start;
    canvas.setPointerCapture(start.pointerId);
    canvas.onpointermove = event => {
      const [x, y] = [event.clientX - last.clientX, event.clientY - last.clientY];
      if (last !== start || Math.hypot(x, y) > 3) {
        this.pan(x, y);
        last = event;
      }
    };
    canvas.onpointerup = canvas.onpointercancel = event => {
      canvas.onpointermove = canvas.onpointerup = canvas.onpointercancel = null;
      if (last === start && event.type === "pointerup") {
        this.pick(start.offsetX, start.offsetY);
      }
    };
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    /** @type {Record<string, number[]>} */
    const directions = {ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1]};
    const pixels = event.shiftKey ? 8 : 48;
    if (event.key in directions && !event.altKey) {
      event.preventDefault();
      this.pan(directions[event.key][0] * pixels, directions[event.key][1] * pixels);
    }
  }
}

class Bounds {
  constructor() {
    this.least = [Infinity, Infinity, Infinity];
    this.most = [-Infinity, -Infinity, -Infinity];
  }

  /**
   * Grows to include the position at `numbers[at]`, and the box around that position if there is one.
   * @param {ArrayLike<number|null>} numbers @param {number} at @param {number[]} [box]
   */
  add(numbers, at, box) {
    for (let axis = 0; axis < 3 && Number.isFinite(numbers[at + axis]); axis++) {
      const position = Number(numbers[at + axis]);
      const middle = position + (box ? box[axis] : 0);
      const extent = box ? Math.abs(box[3 + axis]) + Math.abs(box[6 + axis]) + Math.abs(box[9 + axis]) : 0;
      this.least[axis] = Math.min(this.least[axis], position, middle - extent);
      this.most[axis] = Math.max(this.most[axis], position, middle + extent);
    }
  }
}
