// Starts the panes, and handles what belongs to the whole page: its heading, theme and keys.
"use strict";

const THEME_KEY = "bake-view-theme";

function showHeading() {
  document.title = `${data.scene} - bake view`;
  byId("scene").replaceChildren(userText(data.scene));
  byId("summary").replaceChildren(
    element("b", "", formatCount(objectCount, "object")), " baked into ",
    element("b", "", formatCount(entityCount, "entity", "entities")),
    ` · ${formatCount(data.census.length, "archetype")} · ${formatBytes(data.blobBytes)} · ${data.rules} rules`);
  if (data.changes) {
    byId("summary").append(" · ", element("b", "", formatCount(changes.causes.length, "cause")),
                           " of change against ", userText(data.changes.against));
  }
  for (const severity of ["error", "warning"]) {
    const count = diagnostics.filter(diagnostic => diagnostic.severity === severity).length;
    if (count) {
      byId("summary").append(" · ", glyph(severity), " ", element("b", "", formatCount(count, severity)));
    }
  }
}

/** A browser may refuse storage, as in a sandboxed frame. The choice then lasts as long as the page. */
function startTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  /** @param {(storage: Storage) => string|null|void} action */
  const withStorage = action => {
    try {
      return action(localStorage);
    } catch {
      return null;
    }
  };
  /** @param {boolean} dark */
  const use = dark => {
    document.documentElement.classList.toggle("dark", dark);
    announce("theme");
  };
  const useChosen = () => use((withStorage(storage => storage.getItem(THEME_KEY)) || (system.matches && "dark")) === "dark");
  system.addEventListener("change", useChosen);
  byId("theme").addEventListener("click", () => {
    const dark = !document.documentElement.classList.contains("dark");
    // Going back to the system's theme means following it again.
    withStorage(storage => (dark === system.matches ? storage.removeItem(THEME_KEY) : storage.setItem(THEME_KEY, dark ? "dark" : "light")));
    use(dark);
  });
  useChosen();
}

function startKeys() {
  const help = /** @type {HTMLDialogElement} */ (byId("keys"));
  /** @type {Record<string, () => unknown>} */
  const actions = {
    "/": () => searchBox.select(),
    "?": () => help.showModal(),
    "Escape": () => clearFilters(),
    "+": () => byId("zoom-in").click(),
    "=": () => byId("zoom-in").click(),
    "-": () => byId("zoom-out").click(),
    "0": () => plan.fit(),
    "f": () => plan.frameSelection(),
    "1": () => plan.setSide(0),
    "2": () => plan.setSide(1),
    "3": () => plan.setSide(2),
    "4": () => plan.setSide(3),
    "e": () => byId("enlarge").click(),
    "m": () => plan.mirror(),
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

if (data.changes) {
  readChanges(data.changes);
}
startTickState();
startShapes();
startColours();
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
