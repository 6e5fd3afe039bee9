// Says what the picture's lines mean, and what it cannot show as it is.
"use strict";

/**
 * The picture never guesses a size, so it has to say what it has left out.
 * @param {Plan} plan
 */
function caveatsOf({camera, shown, solids}) {
  const unmeasured = shapes.isUnmeasured
    .reduce((sum, is, object) => sum + (is && !Number.isNaN(tickState.positions[3 * object]) ? 1 : 0), 0);
  const boxed = camera.is3d && solids ? shown.filter(index => lacksTriangles(shapes.list[index])).length + solids.simplified : 0;
  return [unmeasured && `${formatCount(unmeasured, "mesh", "meshes")} of unknown size: only the place is shown`,
          shown.some(index => shapes.isSolid[index] && shapes.roles[index] !== "render") &&
            `${camera.is3d ? "striped" : "pale"} shapes are colliders`,
          boxed && `${formatCount(boxed, "shape")} shown as bounds`,
          shown.length === (camera.is3d ? MOST_SOLIDS : MOST_FOOTPRINTS) && "zoom in for the smaller shapes"].filter(Boolean).join(" · ");
}

/** @param {Plan} plan */
function paintCompass({surface, camera}) {
  const [x, y] = [24, surface.height - 24];
  ["x", "y", "z"].forEach((name, axis) => {
    const [across, down] = [camera.right[axis], -camera.up[axis]];
    if (Math.hypot(across, down) > 0.1) {
      surface.stroke("faint", () => surface.line(x, y, x + 12 * across, y + 12 * down));
      surface.write(name, x + 18 * across - 3, y + 18 * down, "faint");
    }
  });
}

/** @param {Plan} plan @param {number} step */
function paintLegend(plan, step) {
  const {surface, camera, shown} = plan;
  const y = surface.height - 12;
  const scale = `grid ${Number(step.toPrecision(1))} m`;
  const least = 60 + surface.context.measureText(scale).width;
  let x = surface.width - 12;
  /** @param {string} name @param {string} colour @param {(left: number) => void} trace @param {number[]} dashes */
  const entry = (name, colour, trace, dashes = []) => {
    x -= surface.context.measureText(name).width;
    if (x - 18 > least) {
      surface.write(name, x, y, "faint");
      surface.stroke(colour, () => trace(x - 18), dashes);
    }
    x -= 28;
  };
  /** @param {number} left */
  const dash = left => surface.line(left, y + 0.5, left + 14, y + 0.5);
  /** @param {number} left */
  const box = left => surface.context.rect(Math.floor(left) + 2.5, y - 4.5, 11, 8);
  surface.context.globalAlpha = 0.85;
  surface.context.fillStyle = surface.colour("paper");
  surface.context.fillRect(0, y - 10, surface.width, 22);
  surface.context.globalAlpha = 1;
  paintCompass(plan);
  surface.write(scale, 52, y, "faint");
  new Set(shown.filter(index => !shapes.isSolid[index]).map(lineOf).sort())
    .forEach(role => entry(role === "former" ? "was here" : role, role, box));
  if (cells.length && (camera.is3d || camera.forward[1])) {
    entry(`${data.cellSize} m cell`, "cell", box);
  }
  if (tickState.attachments.size) {
    entry("attached", "ink", dash, [2, 2]);
  }
  if (!camera.is3d) {
    entry("parent", "link", dash);
  } else if (shapes.isUnmeasured.includes(1)) {
    entry("height above 0", "link", left => surface.line(Math.floor(left) + 10.5, y - 6, Math.floor(left) + 10.5, y + 6));
  }
  if (surface.canvas.matches(":focus-visible")) {
    surface.stroke("ink", () => {
      surface.line(surface.width / 2 - 6, surface.height / 2, surface.width / 2 + 6, surface.height / 2);
      surface.line(surface.width / 2, surface.height / 2 - 6, surface.width / 2, surface.height / 2 + 6);
    });
  }
  const caveats = caveatsOf(plan);
  if (byId("caveats").textContent !== caveats) {
    byId("caveats").textContent = caveats;
  }
}
