// Helpers that make elements, format numbers and paint canvases. A string that is given to them is
// always shown as text, and never read as HTML.
"use strict";

/** @typedef {Node|string} Content */

// Everything that has a colour has a shape too, so that colour is never the only sign. Each shape
// fits a 12 by 12 square, and is used both in lists and on canvases.
/** @type {Record<string, [path: string, colour: string]>} */
const GLYPHS = {
  "baking-only": ["M1 5h10v2H1z", "baking-only"],
  "stripped": ["M3 2l3 3 3-3 1 1-3 3 3 3-1 1-3-3-3 3-1-1 3-3-3-3z", "stripped"],
  "manual": ["M6 1l5.5 9.5H.5z", "manual"],
  "no-transform": ["M6 1.5a4.5 4.5 0 1 0 .01 0zM6 3.2a2.8 2.8 0 1 1-.01 0z", "no-transform"],
  "immobile": ["M2 2h8v8H2z", "immobile"],
  "root": ["M6 .3L11.7 6 6 11.7.3 6z", "root"],
  "child": ["M6 2a4 4 0 1 0 .01 0z", "child"],
  "error": ["M3.5 0h5L12 3.5v5L8.5 12h-5L0 8.5v-5zM5 2v5h2V2zM5 8v2h2V8z", "error"],
  "warning": ["M6 0l6 11.5H0zM5.3 4v4h1.4V4zM5.3 9v1.4h1.4V9z", "warning"],
  "note": ["M1 1h10v10H1zM5.2 5v4.5h1.6V5zM5.2 2.5V4h1.6V2.5z", "note"],
  "attach": ["M1 1h10L6 8.5zM1 9h10v2H1z", "immobile"],
  "detach": ["M6 0l5 7H1zM1 9h10v2H1z", "root"],
  "handover": ["M0 4.5h6V1l6 5-6 5V7.5H0z", "no-transform"],
  "container": ["M1 1h10v10H1zM2.5 2.5v7h7v-7z", "child"],
  "added": ["M4.7 1h2.6v3.7H11v2.6H7.3V11H4.7V7.3H1V4.7h3.7z", "added"],
  "removed": ["M6 .5a5.5 5.5 0 1 0 .01 0zM2.5 5h7v2h-7z", "removed"],
  "moved": ["M1 9.2l5-5L3.3 1.5h7.2v7.2L7.8 6l-5 5z", "moved"],
  "changed": ["M1 11l.7-3.3L8.4 1 11 3.6l-6.7 6.7z", "changed"],
  "step": ["M5 2h2v8H5z", "faint"],
  "expander": ["M4 2.5L9 6 4 9.5z", "faint"],
};

/** @param {string} id */
const byId = id => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} tag @param {string} classes @param {...Content} contents */
function element(tag, classes, ...contents) {
  const made = document.createElement(tag);
  if (classes) {
    made.className = classes;
  }
  made.append(...contents);
  return made;
}

/**
 * Text from the scene, isolated so that right-to-left characters in it cannot reorder what is around it.
 * @param {string} text
 */
const userText = (text, classes = "") => element("bdi", classes, text);

/** @param {string} classes @param {() => void} action @param {...Content} contents */
function button(classes, action, ...contents) {
  const made = element("button", classes, ...contents);
  made.addEventListener("click", action);
  return made;
}

/** @param {string} name */
function glyph(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  const path = document.createElementNS(namespace, "path");
  path.setAttribute("d", GLYPHS[name][0]);
  svg.setAttribute("viewBox", "0 0 12 12");
  svg.setAttribute("aria-hidden", "true");
  svg.style.color = `var(--${GLYPHS[name][1]})`;
  svg.append(path);
  return svg;
}

/** @param {Element} toggle @param {boolean} on */
const setPressed = (toggle, on) => toggle.setAttribute("aria-pressed", String(on));

const numberFormat = new Intl.NumberFormat("en");
/** @param {number} number */
const formatNumber = number => numberFormat.format(number);
/** @param {number} count @param {string} one */
const formatCount = (count, one, many = `${one}s`) => `${formatNumber(count)} ${count === 1 ? one : many}`;

/** @param {number} bytes */
function formatBytes(bytes) {
  const power = bytes < 1024 ? 0 : Math.min(3, Math.floor(Math.log2(bytes) / 10));
  return `${(bytes / 1024 ** power).toFixed(power ? 1 : 0)} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

/** A canvas that is painted at most once a frame, in CSS pixels and the theme's colours. */
class Surface {
  /** @param {string} id @param {() => void} paint */
  constructor(id, paint) {
    this.canvas = /** @type {HTMLCanvasElement} */ (byId(id));
    this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    this.paint = paint;
    this.pending = false;
    this.width = this.height = 0;
    /** @type {Map<string, string>} */
    this.colours = new Map();
    this.shapes = new Map(Object.keys(GLYPHS).map(name => [name, new Path2D(GLYPHS[name][0])]));
    new ResizeObserver(() => this.invalidate()).observe(this.canvas);
  }

  invalidate() {
    if (!this.pending) {
      this.pending = true;
      requestAnimationFrame(() => this.repaint());
    }
  }

  repaint() {
    this.pending = false;
    this.colours.clear();
    this.width = this.canvas.clientWidth;
    this.height = this.canvas.clientHeight;
    this.canvas.width = Math.round(this.width * devicePixelRatio);
    this.canvas.height = Math.round(this.height * devicePixelRatio);
    this.context.scale(devicePixelRatio, devicePixelRatio);
    this.context.font = `11px ${getComputedStyle(this.canvas).fontFamily}`;
    this.context.textBaseline = "middle";
    if (this.width && this.height) {
      this.paint();
    }
  }

  /** @param {string} name */
  colour(name) {
    const colour = this.colours.get(name) || getComputedStyle(this.canvas).getPropertyValue(`--${name}`);
    this.colours.set(name, colour);
    return colour;
  }

  /** @param {string} name @param {number} x @param {number} y @param {number} size */
  glyph(name, x, y, size, css = this.colour(GLYPHS[name][1])) {
    this.context.save();
    this.context.translate(x - size / 2, y - size / 2);
    this.context.scale(size / 12, size / 12);
    this.context.fillStyle = css;
    this.context.fill(/** @type {Path2D} */ (this.shapes.get(name)));
    this.context.restore();
  }

  /**
   * Strokes what `trace` adds to the path.
   * @param {string} colour @param {() => void} trace @param {number[]} dashes
   */
  stroke(colour, trace, dashes = []) {
    this.context.beginPath();
    trace();
    this.context.strokeStyle = this.colour(colour);
    this.context.setLineDash(dashes);
    this.context.stroke();
    this.context.setLineDash([]);
  }

  /** @param {number} x @param {number} y @param {number} toX @param {number} toY */
  line(x, y, toX, toY) {
    this.context.moveTo(x, y);
    this.context.lineTo(toX, toY);
  }

  /** @param {string} text @param {number} x @param {number} y @param {string} colour */
  write(text, x, y, colour) {
    this.context.lineWidth = 3;
    this.context.lineJoin = "round";
    this.context.strokeStyle = this.colour("paper");
    this.context.strokeText(text, x, y);
    this.context.lineWidth = 1;
    this.context.fillStyle = this.colour(colour);
    this.context.fillText(text, x, y);
  }
}
