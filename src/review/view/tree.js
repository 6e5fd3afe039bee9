// The two tree panes: the objects as they were authored, and the entities as they were baked.
"use strict";

const OPEN_ROWS = 300; // levels start open while they add up to no more than this

/**
 * Lays objects out depth first. `ends` has the place in `order` after each one's last descendant.
 * @param {number[]} parents @param {(object: number) => boolean} includes
 */
function layOut(parents, includes) {
  const firstChild = new Int32Array(objectCount + 1).fill(NONE); // by parent plus one
  const nextSibling = new Int32Array(objectCount);
  for (let object = objectCount - 1; object >= 0; object--) {
    if (includes(object)) {
      nextSibling[object] = firstChild[parents[object] + 1];
      firstChild[parents[object] + 1] = object;
    }
  }
  const order = [];
  const depths = new Uint32Array(objectCount);
  const ends = new Uint32Array(objectCount);
  for (let at = firstChild[0]; at !== NONE;) {
    order.push(at);
    depths[at] = parents[at] === NONE ? 0 : depths[parents[at]] + 1;
    let next = firstChild[at + 1];
    for (; next === NONE && at !== NONE; at = parents[at]) {
      ends[at] = order.length;
      next = nextSibling[at];
    }
    at = next;
  }
  return {order, depths, ends};
}

class Tree {
  /**
   * @param {string} id @param {number[]} parents @param {(object: number) => boolean} includes
   * @param {(object: number) => string} remark what follows the name
   */
  constructor(id, parents, includes, remark) {
    this.parents = parents;
    this.remark = remark;
    this.layout = layOut(parents, includes);
    this.unfiltered = this.openTopLevels();
    this.open = this.unfiltered;
    /** How many children each has that match, or lead to a match. */
    this.branches = new Uint32Array(objectCount);
    /** @type {number[]} */
    this.shown = [];
    this.list = new List(id, {
      fill: (row, index) => this.fill(row, this.shown[index]),
      choose: index => select(this.shown[index]),
      activate: () => plan.frameSelection(),
      empty: "Nothing to show.",
    });
    this.list.box.addEventListener("keydown", event => this.press(event));
    listen(["filter"], () => this.filter());
    listen(["selection"], () => this.reveal());
    this.filter();
  }

  openTopLevels() {
    const {order, depths} = this.layout;
    const widths = new Uint32Array(objectCount + 2);
    order.forEach(object => widths[depths[object]]++);
    let levels = 0;
    for (let rows = widths[0] + widths[1]; widths[levels + 1] && rows <= OPEN_ROWS; rows += widths[levels + 1]) {
      levels++;
    }
    return new Uint8Array(objectCount).map((_, object) => Number(depths[object] < levels));
  }

  /** @param {number} object */
  passes(object) {
    return !state.matches || state.matches[object] === 1 || this.branches[object] > 0;
  }

  filter() {
    const {order} = this.layout;
    this.branches.fill(0);
    for (let at = order.length - 1; at >= 0; at--) {
      if (this.parents[order[at]] !== NONE && this.passes(order[at])) {
        this.branches[this.parents[order[at]]]++;
      }
    }
    this.open = state.matches ? new Uint8Array(objectCount).fill(1) : this.unfiltered;
    this.list.box.scrollTop = 0;
    this.reveal();
  }

  /**
   * Works out again which rows are shown, and puts the cursor on the row of the object `current`.
   * @param {number} current
   */
  refresh(current) {
    const {order, ends} = this.layout;
    this.shown = [];
    for (let at = 0; at < order.length;) {
      const passes = this.passes(order[at]);
      if (passes) {
        this.shown.push(order[at]);
      }
      at = passes && this.open[order[at]] ? at + 1 : ends[order[at]];
    }
    this.list.length = this.shown.length;
    this.list.point(this.shown.indexOf(current));
  }

  reveal() {
    if (this.layout.ends[state.selected]) {
      for (let at = this.parents[state.selected]; at !== NONE; at = this.parents[at]) {
        this.open[at] = 1;
      }
    }
    this.refresh(state.selected);
  }

  /** @param {number} object @param {boolean} open @param {boolean} deeply */
  setOpen(object, open, deeply) {
    const {order, ends} = this.layout;
    (deeply ? order.slice(order.indexOf(object), ends[object]) : [object]).forEach(each => {
      this.open[each] = Number(open);
    });
    this.refresh(object);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const object = this.shown[this.list.cursor];
    const opens = event.key === "ArrowRight";
    if (object === undefined || event.altKey || (!opens && event.key !== "ArrowLeft")) {
      return;
    }
    event.preventDefault();
    if (this.branches[object] && (event.shiftKey || Boolean(this.open[object]) !== opens)) {
      this.setOpen(object, opens, event.shiftKey);
    } else if (opens && this.branches[object]) {
      this.list.go(this.list.cursor + 1);
    } else if (!opens && this.parents[object] !== NONE) {
      select(this.parents[object]);
    }
  }

  /** @param {HTMLElement} row @param {number} object */
  fill(row, object) {
    const depth = this.layout.depths[object];
    const expander = element("span", "expander");
    const [mostSevere] = diagnosticsByObject.get(object) || [];
    if (this.branches[object]) {
      row.setAttribute("aria-expanded", String(Boolean(this.open[object])));
      expander.append(glyph("expander"));
      expander.addEventListener("mousedown", event => {
        event.preventDefault();
        this.setOpen(object, !this.open[object], event.shiftKey);
      });
    }
    row.setAttribute("role", "treeitem");
    row.setAttribute("aria-level", String(depth + 1));
    row.setAttribute("aria-selected", String(object === state.selected));
    row.setAttribute("aria-label", [nameOf(object), outcomeOf(object), ...(mostSevere ? [mostSevere.severity] : [])].join(", "));
    row.title = `${pathOf(object)}\n${outcomeOf(object)}`;
    row.classList.toggle("gone", !isInBlob(object));
    row.classList.toggle("context", Boolean(state.matches && !state.matches[object]));
    row.style.paddingLeft = `min(${6 + 11 * depth}px, 55%)`;
    row.append(expander, glyph(outcomeOf(object)), userText(nameOf(object)), mostSevere ? glyph(mostSevere.severity) : "",
               element("small", "remark", userText(this.remark(object))));
  }
}

function startTrees() {
  /** @param {number} object */
  const formerParent = object =>
    parentOf(object) === NONE || parentOf(object) === data.bakedParents[object] ? "" : nameOf(parentOf(object));
  const authored = new Tree("authored", data.parents, () => true, outcomeOf);
  const baked = new Tree("baked", data.bakedParents, isInBlob, object => formerParent(object) && `from ${formerParent(object)}`);
  byId("authored-count").textContent = formatCount(authored.layout.order.length, "object");
  byId("baked-count").textContent = formatCount(baked.layout.order.length, "entity", "entities");
}
