// The colours of objects in the picture. They tell one thing at a time, which the user chooses.
"use strict";

/** @typedef {{css: string, rgb: number[]}} Colour `rgb` is from 0 to 1 */

const colouringBox = /** @type {HTMLSelectElement} */ (byId("colouring"));
// Meshes and sections take these in turn. They are muted, so that the selection stands out.
const SERIES = ["#c6cdb4", "#8fb4cf", "#dba988", "#a583b8", "#e3cd7f", "#6fae84", "#c9767a", "#69b5b2", "#a98f6c", "#8d96d6",
                "#d99ac0", "#a9c468"];

/**
 * For each colouring that takes from SERIES, each object's index there, or NONE.
 * @type {Record<string, Int8Array>}
 */
const seriesByColouring = {};

/**
 * Numbers the keys in the order in which they first come. Backdrops go first, to get the palest colours.
 * @param {(object: number) => number} keyOf
 */
function seriesOf(keyOf) {
  const numbers = new Map([[NONE, NONE]]);
  /** @param {number} object */
  const numberOf = object => {
    const key = keyOf(object);
    if (!numbers.has(key)) {
      numbers.set(key, (numbers.size - 1) % SERIES.length);
    }
    return Number(numbers.get(key));
  };
  shapes.backdrops.forEach(object => numberOf(originalOf(object)));
  return new Int8Array(objectCount).map((_, object) => numberOf(object));
}

/**
 * What a shape that is an outline stands for, which is also the name of its colour.
 * @param {number} index
 */
const lineOf = index => (shapes.roles[index] === "render" ? "disabled" : shapes.roles[index]);

/** The colours of one painting. */
class Palette {
  /** @param {Surface} surface */
  constructor(surface) {
    this.surface = surface;
    this.colouring = colouringBox.value;
    /** @type {Map<string, Colour>} */
    this.known = new Map();
  }

  /** @param {string} name one of SERIES, or of the theme's colours */
  named(name) {
    let colour = this.known.get(name);
    if (!colour) {
      const css = name.startsWith("#") ? name : this.surface.colour(name).trim();
      colour = {css, rgb: [1, 3, 5].map(at => parseInt(css.slice(at, at + 2), 16) / 255)};
      this.known.set(name, colour);
    }
    return colour;
  }

  /** @param {Colour} colour @returns {Colour} */
  faded(colour) {
    const rgb = colour.rgb.map((part, at) => 0.4 * part + 0.6 * this.named("paper").rgb[at]);
    return {css: `rgb(${rgb.map(part => Math.round(255 * part))})`, rgb};
  }

  /** @param {number} object */
  ofObject(object) {
    if (!isMatch(object)) {
      return this.named("dimmed");
    }
    if (this.colouring === "change" || isRemoved(object)) {
      return this.named(changeOf(object) || "plain");
    }
    const series = seriesByColouring[this.colouring];
    const number = series ? series[originalOf(object)] : NONE;
    return this.named(number !== NONE ? SERIES[number] : this.colouring === "section" ? "plain" : outcomeOf(object));
  }

  /** @param {number} index */
  ofShape(index) {
    const [object, role] = [shapes.owners[index], shapes.roles[index]];
    if (object === state.selected && role !== "former" && !(this.colouring === "change" && changes.marks[object])) {
      return this.named(shapes.isSolid[index] ? "selected" : "accent");
    }
    if (shapes.isSolid[index] && shapes.backdrops.has(object) && this.colouring !== "mesh") {
      return this.faded(this.ofObject(object)); // or else all that stands on it might have its colour
    }
    return shapes.isSolid[index] || !isMatch(object) ? this.ofObject(object) : this.named(lineOf(index));
  }
}

/** Colours by mesh tell a level's parts apart best, unless those are only a few markers with names. */
const firstColouring = () =>
  (data.changes ? "change" : objectCount > FEW_OBJECTS || shapes.roles.includes("render") ? colouringBox.options[0].value : "outcome");

function startColours() {
  const renderer = typeNamed("MeshRenderer");
  seriesByColouring.mesh = seriesOf(object => componentOf(object, renderer)); // its materials count too
  seriesByColouring.section = seriesOf(object => (sectionOf(object)[0] ? data.sections[object] : NONE));
  const offered = {mesh: seriesByColouring.mesh.some(number => number !== NONE), outcome: true,
                   section: data.sections.length > 0, change: Boolean(data.changes)};
  Object.entries(offered).forEach(([name, is]) => is && colouringBox.add(new Option(`By ${name}`, name)));
  colouringBox.addEventListener("change", () => announce("view"));
}
