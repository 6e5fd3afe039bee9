// Paints the layers of the plan, which are in order here from the bottom up.
"use strict";

const MOST_SHAPES = 2500; // with more objects than this, each is drawn as a dot
const MOST_LINKS = 3000;
const MOST_BOXES = 2000;
const MOST_LABELLED = 400;

/**
 * Paints the grid, and returns the distance between its lines in metres.
 * @param {Plan} plan
 */
function paintGrid({surface, camera}) {
  const decade = 10 ** Math.floor(Math.log10(100 / camera.scale));
  const step = decade * ([5, 2].find(times => times * decade * camera.scale <= 100) || 1);
  const pixels = step * camera.scale;
  surface.stroke("grid", () => {
    for (let x = camera.x(0) % pixels; x < surface.width; x += pixels) {
      surface.line(Math.floor(x) + 0.5, 0, Math.floor(x) + 0.5, surface.height);
    }
    for (let y = camera.y(0) % pixels; y < surface.height; y += pixels) {
      surface.line(0, Math.floor(y) + 0.5, surface.width, Math.floor(y) + 0.5);
    }
  });
  surface.stroke("line", () => {
    surface.line(Math.floor(camera.x(0)) + 0.5, 0, Math.floor(camera.x(0)) + 0.5, surface.height);
    surface.line(0, Math.floor(camera.y(0)) + 0.5, surface.width, Math.floor(camera.y(0)) + 0.5);
  });
  return step;
}

/** @param {Plan} plan */
function paintBoxes(plan) {
  const {surface, camera: {right, up, scale}} = plan;
  let remaining = MOST_BOXES;
  tickState.boxes.forEach((box, object) => {
    const [x, y] = [plan.x(object) + box[right] * scale, plan.y(object) - box[up] * scale];
    const extent = scale * [3, 6, 9].reduce((sum, axis) => sum + Math.hypot(box[axis + right], box[axis + up]), 0);
    const isNear = Math.abs(x - surface.width / 2) < surface.width / 2 + extent &&
      Math.abs(y - surface.height / 2) < surface.height / 2 + extent;
    if (!isNear || extent < CELL_SIZE || !plan.matches(object) || remaining-- <= 0) {
      return;
    }
    /** @param {number} corner a bit for each half axis @param {number} axis */
    const offset = (corner, axis) =>
      scale * [0, 1, 2].reduce((sum, bit) => sum + (corner >> bit & 1 ? 1 : -1) * box[3 + 3 * bit + axis], 0);
    surface.stroke(object === state.selected ? "accent" : "no-transform", () => {
      for (let corner = 0; corner < 8; corner++) {
        for (const other of [corner | 1, corner | 2, corner | 4].filter(each => each !== corner)) {
          surface.line(x + offset(corner, right), y - offset(corner, up), x + offset(other, right), y - offset(other, up));
        }
      }
    });
  });
}

/** @param {Plan} plan */
function paintLinks(plan) {
  const {surface} = plan;
  let remaining = MOST_LINKS;
  /** @param {number} object @param {number} other @param {number[]} dashes */
  const link = (object, other, dashes) => {
    const [x, y, toX, toY] = [plan.x(object), plan.y(object), plan.x(other), plan.y(other)];
    if (Math.hypot(toX - x, toY - y) > 2 * CELL_SIZE && (plan.isInSight(x, y) || plan.isInSight(toX, toY)) && remaining-- > 0) {
      const isSelected = object === state.selected || other === state.selected;
      surface.stroke(isSelected ? "accent" : dashes.length ? "ink" : "link", () => surface.line(x, y, toX, toY), dashes);
    }
  };
  tickState.attachments.forEach((container, object) => plan.matches(object) && link(object, container, [2, 2]));
  for (let object = 0; object < allObjectCount && remaining > 0; object++) {
    if (tickState.parents[object] !== NONE && plan.matches(object)) {
      link(object, tickState.parents[object], []);
    }
  }
}

/** @param {Plan} plan */
function paintObjects(plan) {
  const {surface, drawn} = plan;
  const size = drawn.length > MOST_LABELLED ? 7 : 10;
  for (const [outcome] of data.outcomeWords) {
    surface.context.fillStyle = surface.colour(outcome);
    for (const object of drawn.filter(each => outcomeOf(each) === outcome)) {
      if (drawn.length > MOST_SHAPES) {
        surface.context.fillRect(Math.round(plan.x(object)) - 1, Math.round(plan.y(object)) - 1, 2, 2);
      } else {
        surface.glyph(outcome, plan.x(object), plan.y(object), size);
      }
    }
  }
}

/** @param {number} object */
const labelOf = object => (nameOf(object).length > 28 ? `${nameOf(object).slice(0, 27)}…` : nameOf(object));

/**
 * Paints each name that can be placed where it covers no object and no other name.
 * @param {Plan} plan
 */
function paintLabels(plan) {
  const {surface, drawn} = plan;
  if (drawn.length > MOST_LABELLED) {
    return;
  }
  const taken = drawn.map(object => [plan.x(object) - 4, plan.y(object), 8]);
  if (state.selected !== NONE) {
    taken.push([plan.x(state.selected) - 9, plan.y(state.selected), surface.context.measureText(labelOf(state.selected)).width + 24]);
  }
  for (const object of drawn.filter(each => each !== state.selected)) {
    const {width} = surface.context.measureText(labelOf(object));
    const [x, y] = [plan.x(object), plan.y(object)];
    const spot = [[x + 8, y], [x - 8 - width, y], [x - width / 2, y - 13], [x - width / 2, y + 13]].find(([left, middle]) =>
      left > 0 && left + width < surface.width &&
      taken.every(([start, at, length]) => Math.abs(at - middle) > 11 || start > left + width + 2 || start + length < left - 2));
    if (spot) {
      taken.push([...spot, width]);
      surface.write(labelOf(object), spot[0], spot[1], isInBlob(object) ? "ink" : "faint");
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
  const [x, y] = [plan.x(object), plan.y(object)];
  surface.context.globalAlpha = 0.35;
  surface.context.lineWidth = 3;
  surface.stroke("accent", () => (tickState.tracks.get(object) || []).filter(stateOfSample).forEach(at =>
    surface.context.lineTo(camera.x(Number(samples[at + 2 + camera.right])), camera.y(Number(samples[at + 2 + camera.up])))));
  surface.context.globalAlpha = 1;
  if (plan.isInSight(x, y)) {
    surface.context.lineWidth = 4; // the fill covers its inner half
    surface.stroke("accent", () => surface.context.arc(x, y, 7.5, 0, 2 * Math.PI));
    surface.context.fillStyle = surface.colour("paper");
    surface.context.fill();
    surface.glyph(outcomeOf(object), x, y, 10);
    surface.write(labelOf(object), x + 13, y, "accent");
  }
  surface.context.lineWidth = 1;
}

/** @param {Plan} plan @param {number} step */
function paintLegend({surface, camera}, step) {
  const y = surface.height - 12;
  const scale = `${"xyz"[camera.right]} →   ${"xyz"[camera.up]} ↑   grid ${Number(step.toPrecision(1))} m`;
  surface.write(scale, 12, y, "faint");
  let x = surface.width - 12;
  /** @param {string} name @param {string} colour @param {(left: number) => void} trace @param {number[]} dashes */
  const entry = (name, colour, trace, dashes = []) => {
    x -= surface.context.measureText(name).width;
    surface.write(name, x, y, "faint");
    surface.stroke(colour, () => trace(x - 18), dashes);
    x -= 28;
  };
  /** @param {number} left */
  const dash = left => surface.line(left, y + 0.5, left + 14, y + 0.5);
  if (tickState.boxes.size) {
    entry("container", "no-transform", left => surface.context.rect(Math.floor(left) + 2.5, y - 4.5, 11, 8));
  }
  if (tickState.attachments.size) {
    entry("attached", "ink", dash, [2, 2]);
  }
  entry("parent", "link", dash);
  if (surface.canvas.matches(":focus-visible")) {
    surface.stroke("ink", () => {
      surface.line(surface.width / 2 - 6, surface.height / 2, surface.width / 2 + 6, surface.height / 2);
      surface.line(surface.width / 2, surface.height / 2 - 6, surface.width / 2, surface.height / 2 + 6);
    });
  }
}
