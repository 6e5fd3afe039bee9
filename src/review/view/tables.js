// The tabs below the trees: bytes, diagnostics and what happened in the replay. changes.js fills the last.
"use strict";

/** @typedef {{key: number, name: string, entities: number, bytes: number}} Cost */

/** @param {number} share from 0 to 1 */
function meter(share, classes = "") {
  const bar = element("div", `meter ${classes}`);
  bar.style.width = `${100 * share}%`;
  return bar;
}

function showSavings() {
  const {transformBytes, unflaggedBytes, blobBytes} = data;
  const saved = unflaggedBytes - transformBytes;
  const most = Math.max(1, transformBytes, unflaggedBytes);
  const percent = Math.round(100 * Math.abs(saved) / Math.max(1, unflaggedBytes));
  const components = data.census.reduce((sum, [, , bytes]) => sum + bytes, 0);
  /** @param {string} name @param {number} bytes */
  const line = (name, bytes) => paragraph(element("span", "faint", name), formatBytes(bytes));
  byId("savings").append(
    element("b", "", `The flags ${saved < 0 ? "cost" : "saved"} ${formatBytes(Math.abs(saved))} (${percent}%)`),
    line("Transforms", transformBytes), meter(transformBytes / most),
    line("If all were Dynamic", unflaggedBytes), meter(unflaggedBytes / most, "before"),
    line("Other components", components - transformBytes), line("Names and indices", blobBytes - components));
}

/** @param {string} id @param {Cost[]} costs @param {() => number} getFilter @param {(key: number) => void} setFilter */
function costTable(id, costs, getFilter, setFilter) {
  costs.sort((a, b) => b.bytes - a.bytes);
  const list = new List(id, {
    fill(row, index) {
      const {key, name, entities, bytes} = costs[index];
      row.title = `${name}\n${formatCount(entities, "entity", "entities")}, ${formatCount(bytes, "byte")}`;
      row.setAttribute("aria-selected", String(key === getFilter()));
      row.append(userText(name), element("span", "", formatNumber(entities)), element("span", "", formatBytes(bytes)),
                 meter(0.97 * bytes / Math.max(1, costs[0].bytes)));
    },
    activate(index) {
      setFilter(costs[index].key === getFilter() ? NONE : costs[index].key);
    },
    empty: "The blob has none.",
  }, costs.length);
  listen(["filter"], () => list.draw());
}

/**
 * Lists an archetype's types. The transform components, which most have, go last in case the row is cut short.
 * @param {number[]} types
 */
function archetypeName(types) {
  /** @param {string} name */
  const isTransform = name => Number(["LocalToWorld", "LocalTransform", "Parent", "PostTransformMatrix"].includes(name));
  return types.map(type => data.types[type][0]).sort((a, b) => isTransform(a) - isTransform(b)).join(", ") || "no components";
}

function showCosts() {
  const components = data.types.map(([name, , owned], key) => ({key, name, entities: 0, bytes: owned}));
  const archetypes = data.census.map(([key, entities, bytes]) => {
    /** @type {number[]} */
    const types = data.shared[key];
    for (const type of types) {
      components[type].entities += entities;
      components[type].bytes += entities * data.types[type][1];
    }
    return {key, name: archetypeName(types), entities, bytes};
  });
  costTable("by-component", components.filter(({entities}) => entities), () => Number(componentBox.value),
            key => filterByComponents(key, NONE));
  costTable("by-archetype", archetypes, () => filters.archetype, key => filterByComponents(NONE, key));
  const longest = components.reduce((most, {name, entities}) => Math.max(most, entities ? name.length : 0), 0);
  byId("bytes-panel").style.setProperty("--longest-name", `${longest}ch`);
}

/** @param {string} kind */
const kindCell = kind => element("span", "kind", glyph(kind), ` ${kind}`);

function showDiagnostics() {
  byId("diagnostics-count").textContent = formatNumber(diagnostics.length);
  return new List("diagnostics", {
    fill(row, index) {
      const {severity, code, message, hint, object, place} = diagnostics[index];
      row.title = [message, hint && `hint: ${hint}`, object !== NONE && pathOf(object), place].filter(Boolean).join("\n");
      const subject = object === NONE ? userText(fileNameOf(place), "subject faint") : userText(nameOf(object), "subject");
      row.append(kindCell(severity), subject, userText(message, "message"), element("small", "", code));
    },
    choose(index) {
      const mark = marks.findIndex(({diagnostic}) => diagnostic === diagnostics[index]);
      return mark === NONE ? goTo(diagnostics[index]) : goToMark(mark);
    },
    empty: "No errors, warnings or notes.",
  }, diagnostics.length);
}

/** @param {Recording} replay */
function showEvents({eventsLeftOut}) {
  byId("events-tab").hidden = false;
  byId("events-count").textContent = formatNumber(marks.length) + (eventsLeftOut ? ` (${formatNumber(eventsLeftOut)} more left out)` : "");
  const list = new List("events", {
    fill(row, index) {
      const {tick, kind, object, words} = marks[index];
      row.title = words;
      row.classList.toggle("future", tick > state.tick);
      row.append(element("span", "when", `tick ${tick}`), kindCell(kind), userText(object === NONE ? "" : pathOf(object), "subject"),
                 userText(words, "message"));
    },
    choose: goToMark,
    empty: "Nothing happened but motion.",
  }, marks.length);
  listen(["tick", "mark"], () =>
    list.point(state.mark === NONE ? Math.min(lastMarkBy(state.tick - 1) + 1, lastMarkBy(state.tick)) : state.mark));
}

/** @param {string} id */
function openTab(id) {
  byId("tabs").querySelectorAll("button").forEach(tab => {
    tab.setAttribute("aria-selected", String(tab.id === id));
    tab.tabIndex = tab.id === id ? 0 : -1;
    byId(String(tab.getAttribute("aria-controls"))).hidden = tab.id !== id;
  });
}

function startTabs() {
  const offered = Array.from(byId("tabs").querySelectorAll("button")).filter(tab => !tab.hidden);
  offered.forEach((tab, index) => {
    tab.addEventListener("click", () => openTab(tab.id));
    tab.addEventListener("keydown", ({key}) => {
      const step = Number(key === "ArrowRight") - Number(key === "ArrowLeft");
      if (step) {
        const next = offered[(index + step + offered.length) % offered.length];
        openTab(next.id);
        next.focus();
      }
    });
  });
  const hasErrors = diagnostics.some(({severity, tick}) => severity === "error" && tick === NONE);
  openTab(data.changes ? "changes-tab" : hasErrors ? "diagnostics-tab" : data.replay ? "events-tab" : "bytes-tab");
}

function startTables() {
  showSavings();
  showCosts();
  showDiagnostics();
  if (data.replay) {
    showEvents(data.replay);
  }
  if (data.changes) {
    showChanges(data.changes);
  }
  startTabs();
}
