// The inspector pane: what `bake explain` says of the selected object, and its state in the replay.
"use strict";

const MOST_LISTED = 200; // of one object's requests or diagnostics

/**
 * Text that may break after a slash.
 * @param {string} path
 */
const breakable = path =>
  element("bdi", "", ...path.split("/").flatMap((name, index) => (index ? ["/", element("wbr", ""), name] : [name])));
/** @param {number} object */
const linkTo = object => button("link", () => select(object), breakable(pathOf(object)));
/** @param {string} place */
const placeLine = place => {
  const line = element("small", "", userText(fileNameOf(place)));
  line.title = place;
  return line;
};
/** @param {...Content} contents */
const paragraph = (...contents) => element("p", "", ...contents);
/** @param {string} title @param {Content[]} contents */
const section = (title, contents) => (contents.length ? element("section", "", element("h3", "", title), ...contents) : "");
/** @param {[string, Content][]} pairs */
const definitions = pairs =>
  element("dl", "", ...pairs.flatMap(([term, value]) => [element("dt", "", term), element("dd", "", value)]));

/**
 * @template T
 * @param {T[]} items @param {(item: T, index: number) => HTMLElement} show
 */
function limitedList(items, show) {
  const more = items.length - MOST_LISTED;
  return items.slice(0, MOST_LISTED).map(show).concat(more > 0 ? [paragraph(`and ${formatNumber(more)} more`)] : []);
}

/**
 * A phrase in which an object's path is a link.
 * @param {string} phrase @param {number} object @returns {Content[]}
 */
function withLink(phrase, object) {
  const path = object === NONE ? "" : pathOf(object);
  const at = path ? `${phrase.replace(/,/g, " ")} `.indexOf(` ${path.replace(/,/g, " ")} `) + 1 : 0;
  return at ? [phrase.slice(0, at), linkTo(object), phrase.slice(at + path.length)] : [phrase];
}

/**
 * Splits a component's JSON without reading its numbers, which would round them.
 * @param {string} json
 */
function fieldsOf(json) {
  /** @type {[string, string][]} */
  const fields = [];
  let depth = 0;
  for (const token of json.slice(1, -1).match(/"[^"\\]*(?:\\.[^"\\]*)*"(?:: )?|, |[^",[\]{}]+|./g) || []) {
    depth += Number(token === "[" || token === "{") - Number(token === "]" || token === "}");
    if (depth === 0 && token.endsWith('": ')) {
      fields.push([JSON.parse(token.slice(0, -2)), ""]);
    } else if (depth > 0 || token !== ", ") {
      fields[fields.length - 1][1] += token;
    }
  }
  return fields;
}

/** @param {string} type @param {string} value */
function fieldValue(type, value) {
  const cells = type === "LocalToWorld" || type === "PostTransformMatrix" ? value.slice(1, -1).split(", ") : [];
  if (cells.length !== 16) {
    return userText(value);
  }
  const matrix = element("div", "matrix", ...cells.map(cell => element("span", "", String(Number(Number(cell).toFixed(3))))));
  matrix.title = value;
  return matrix;
}

/** @param {number} object */
function componentsOf(object) {
  return typesOf(object).map((type, index) => {
    const [name, size] = data.types[type];
    const fields = fieldsOf(data.shared[data.values[valueStarts[object] + index]]);
    return element("div", "", element("div", "component", userText(name), element("small", "", size ? formatBytes(size) : "tag")),
                   definitions(fields.map(([field, value]) => [field, fieldValue(name, value)])));
  });
}

/** @param {number} object */
function diagnosticsOf(object) {
  return limitedList(diagnosticsByObject.get(object) || [], ({severity, code, message, hint, place}) =>
    paragraph(glyph(severity), " ", element("b", "", severity), ": ", userText(message), ` [${code}]`,
              hint ? element("small", "", "hint: ", userText(hint)) : "", placeLine(place)));
}

/** @param {number[]} vector */
const formatVector = vector => (vector.some(Number.isNaN) ? "none" : vector.map(part => Number(part.toFixed(4))).join(", "));

/** @param {number} object */
function shapeListOf(object) {
  return shapesOf(object).length ? [definitions(shapesOf(object).map(shape => {
    const [role, form, , , , , ...half] = shape;
    const size = formatVector(half.map(part => 2 * part)).replace(/,/g, " ×");
    const words = hasSize(shape) ? `${lacksTriangles(shape) ? "bounds" : form}, ${size}` : "a mesh of unknown size";
    return [role === "render" ? "renders" : role, words];
  }))] : [];
}

/** @param {number} object */
function sectionNameOf(object) {
  const [id, x, z] = sectionOf(object);
  return data.sections.length && isInBlob(object) ? [x === undefined ? String(id) : `cell ${x}, ${z}`] : [];
}

/** @param {number} object */
function neighboursOf(object) {
  const {positions} = tickState;
  const [x, y, z] = positionOf(object);
  const others = [];
  for (let other = 0; other < allObjectCount; other++) {
    if (positions[3 * other] === x && positions[3 * other + 1] === y && positions[3 * other + 2] === z && other !== object) {
      others.push(other);
    }
  }
  return limitedList(others, other => paragraph(linkTo(other)));
}

/** @param {number} object */
function changeSectionOf(object) {
  const former = isRemoved(object) ? positionOf(object) : (changes.formerPoses.get(object) || []).slice(0, 3);
  /** @type {[string, Content][]} */
  const pairs = former.length ? [["was at", formatVector(former)]] : [];
  if (former.length && !isRemoved(object)) {
    pairs.push(["is at", formatVector(data.positions.slice(3 * object, 3 * object + 3).map(Number))]);
  }
  const causes = limitedList(changes.causesByObject.get(object) || [], cause =>
    paragraph(button("link", () => {
      openTab("changes-tab");
      showCause(cause);
    }, glyph(changes.causes[cause].kind), " ", breakable(changes.causes[cause].words))));
  return section(`What ${changesOf(object).join(" and ")} it`, causes.length ? [...causes, definitions(pairs)] : []);
}

/** @param {number} object */
function replayStateOf(object) {
  const track = tickState.tracks.get(object);
  const sampleState = track && stateOfSample(currentSample(track));
  if (!sampleState) {
    return track ? [paragraph("It does not exist.")] : [];
  }
  /** @param {number} other */
  const linkOrNone = other => (other === NONE ? "none" : linkTo(other));
  const shift = originShift();
  /** @type {[string, Content][]} */
  const pairs = [["position", formatVector(addTimes(positionOf(object), shift, 1))], ["parent", linkOrNone(sampleState.parent)]];
  if (shift.some(Boolean)) {
    pairs.push(["origin shifted by", formatVector(shift)]);
  }
  if (sampleState.authority || sampleState.attached) {
    pairs.push([sampleState.attached ? "attached to" : "container", linkOrNone(sampleState.container)]);
  }
  if (sampleState.authority) {
    pairs.push(["authority", userText(sampleState.authority)]);
  }
  return [definitions(pairs), sampleState.disabled ? paragraph("It is disabled.") : ""];
}

/** @param {number} object */
function headingOf(object) {
  const parent = parentOf(object);
  const title = element("h2", "", userText(nameOf(object)), " ", idOf(object) ? element("small", "", userText(`#${idOf(object)}`)) : "");
  if (isRemoved(object)) {
    return [title, paragraph("Only the older version has it", ...(parent === NONE ? [] : [", in ", linkTo(parent)]))];
  }
  if (object >= objectCount) {
    return [title, paragraph("Spawned by the replay, as a copy of ", linkTo(originalOf(object)))];
  }
  return [title, paragraph(...(parent === NONE ? [] : ["in ", linkTo(parent)]), placeLine(placeOf(object, 0))),
          ...explanationOf(object).instances.map((prefab, index) =>
            paragraph("through an instance of ", breakable(prefab), placeLine(placeOf(object, 1 + index))))];
}

/** @param {number} object */
function outcomeSummaryOf(object) {
  const [outcome, meaning] = data.outcomeWords[data.outcomes[object]];
  const {because, decider} = explanationOf(object);
  const summary = element("div", "outcome-summary", paragraph(glyph(outcome), " ", element("b", "", outcome), `: ${meaning}`),
                          paragraph("because ", ...withLink(because, decider)));
  summary.style.color = `var(--${outcome})`;
  return summary;
}

/** @param {number} object */
function reasonsOf(object) {
  const {requests, instances, remedies} = explanationOf(object);
  const asked = limitedList(requests, ([usage, source, from], index) =>
    paragraph(element("b", "", usage), ", from ", ...withLink(source, from), placeLine(placeOf(object, 1 + instances.length + index))));
  return [section("Requests", asked.length ? asked : [paragraph("none")]),
          section("To change the outcome", remedies.map(([outcome, edit]) => {
            const [name] = data.outcomeWords[outcome];
            return paragraph(glyph(name), " to ", element("b", "", name), ": ", breakable(edit));
          }))];
}

/**
 * Redraws a part of the inspector without dropping the keyboard's focus.
 * @param {HTMLElement} part @param {Content[]} contents
 */
function redraw(part, contents) {
  if (part.contains(document.activeElement)) {
    byId("inspector").focus();
  }
  part.replaceChildren(...contents);
}

function legend() {
  return [state.unknownPath && element("p", "notice", glyph("warning"), " This page has no object ", userText(state.unknownPath)),
          element("p", "faint", "Select an object to see what became of it, and why."),
          section("Outcomes", data.outcomeWords.map(([name, meaning]) =>
            paragraph(glyph(name), " ", element("b", "", name), element("small", "", meaning))).reverse())];
}

function startInspector() {
  const now = element("div", "");
  const sharers = element("div", "");
  const showNow = () => {
    redraw(now, [section(`On tick ${formatNumber(tickState.tick)}`, replayStateOf(state.selected))]);
    redraw(sharers, [section("On the same spot", neighboursOf(state.selected))]);
  };
  const show = () => {
    const object = state.selected;
    byId("inspector").scrollTop = 0;
    if (object === NONE || isRemoved(object)) {
      redraw(byId("inspector"), object === NONE ? legend() : [...headingOf(object), changeSectionOf(object)]);
      return;
    }
    const original = originalOf(object);
    const {systems} = explanationOf(original);
    showNow();
    redraw(byId("inspector"), [
      ...headingOf(object), changeSectionOf(object), outcomeSummaryOf(original), now, section("Diagnostics", diagnosticsOf(object)),
      ...reasonsOf(original), section("Shapes, in its own space", shapeListOf(object)), section("Section", sectionNameOf(object)),
      section("Components as baked", componentsOf(original)),
      section("Systems that changed it", systems.length ? [userText(systems.join(", "))] : []), sharers,
    ]);
  };
  listen(["selection"], show);
  listen(["tick"], showNow);
  show();
}
