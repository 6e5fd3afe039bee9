// Starts the panes, and handles what belongs to the whole page: its heading, theme, address and
// keys.
"use strict";

function showHeading() {
  const entities = data.census.reduce((sum, [, count]) => sum + count, 0);
  document.title = `${data.scene} - bake view`;
  byId("scene").replaceChildren(userText(data.scene));
  byId("summary").replaceChildren(
    element("b", "", formatCount(objectCount, "object")), " baked into ", element("b", "", formatCount(entities, "entity", "entities")),
    ` · ${formatCount(data.census.length, "archetype")} · ${formatBytes(data.blobBytes)} · ${data.rules} rules`);
  for (const severity of ["error", "warning"]) {
    const count = diagnostics.filter(diagnostic => diagnostic.severity === severity).length;
    if (count) {
      byId("summary").append(" · ", glyph(severity), " ", element("b", "", formatCount(count, severity)));
    }
  }
}

function startTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  /** @param {boolean} [dark] if not given, the theme is switched */
  const use = dark => {
    document.documentElement.classList.toggle("dark", dark);
    announce("theme");
  };
  system.addEventListener("change", () => use(system.matches));
  byId("theme").addEventListener("click", () => use());
  use(system.matches);
}

/** The address ends in the selection's path and the tick, so that either can be sent to someone. */
function startAddress() {
  const read = () => {
    const given = new URLSearchParams(location.hash.slice(1));
    const path = given.get("object") || "";
    const named = Array.from({length: path ? allObjectCount : 0}, (_, object) => object)
      .find(object => path.endsWith(nameOf(object)) && pathOf(object) === path);
    goTo({object: named === undefined ? NONE : named, tick: Math.floor(Number(given.get("tick"))) || 0});
  };
  const write = () => {
    const parts = [state.selected !== NONE && `object=${encodeURIComponent(pathOf(state.selected)).replace(/%2F/g, "/")}`,
                   state.tick && `tick=${state.tick}`];
    history.replaceState(null, "", `#${parts.filter(Boolean).join("&")}`);
  };
  let timer = 0;
  read();
  addEventListener("hashchange", read);
  listen(["selection", "tick"], () => { // browsers limit how often the address may change
    clearTimeout(timer);
    timer = setTimeout(write, 200);
  });
}

function startKeys() {
  const help = /** @type {HTMLDialogElement} */ (byId("keys"));
  /** @type {Record<string, () => unknown>} */
  const actions = {
    "/": () => searchBox.select(),
    "?": () => help.showModal(),
    "Escape": clearFilters,
    "+": () => byId("zoom-in").click(),
    "=": () => byId("zoom-in").click(),
    "-": () => byId("zoom-out").click(),
    "0": () => plan.fit(),
    "f": () => plan.frameSelection(),
    "1": () => plan.setSide(0),
    "2": () => plan.setSide(1),
    "3": () => plan.setSide(2),
    "p": () => timeline && timeline.toggle(),
    ",": () => seek(state.tick - 1),
    ".": () => seek(state.tick + 1),
    "[": () => timeline && timeline.skip(true),
    "]": () => timeline && timeline.skip(false),
  };
  addEventListener("keydown", event => {
    const isTyping = (event.target === searchBox || event.target === componentBox) && event.key !== "Escape";
    const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
    if (event.key in actions && !isTyping && !isShortcut && !help.open) {
      event.preventDefault();
      actions[event.key]();
    }
  });
  byId("show-keys").addEventListener("click", () => help.showModal());
  byId("hide-keys").addEventListener("click", () => help.close());
}

startTickState();
const plan = new Plan();
const timeline = data.replay && new Timeline(data.replay);
showHeading();
startTheme();
startFilters();
startTrees();
startInspector();
startTables();
startKeys();
startAddress();
