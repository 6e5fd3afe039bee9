// The two tree panes: the objects as they were authored, and the entities as they were baked.
"use strict";

const OPEN_ROWS = 300; // levels start open while they add up to no more than this
// A branch is closed, or shows all its children, or shows only those that match or lead to a match.
const [CLOSED, OPEN, OPEN_TO_MATCHES] = [0, 1, 2];

/**
 * Lays objects out depth first. `ends` has the place in `order` after each one's last descendant.
 * @param {number[]} parents @param {(object: number) => boolean} includes
 */
function layOut(parents, includes) {
  const firstChild = new Int32Array(allObjectCount + 1).fill(NONE); // by parent plus one
  const nextSibling = new Int32Array(allObjectCount);
  const childCounts = new Uint32Array(allObjectCount);
  for (let object = allObjectCount - 1; object >= 0; object--) {
    if (includes(object)) {
      nextSibling[object] = firstChild[parents[object] + 1];
      firstChild[parents[object] + 1] = object;
      childCounts[parents[object]]++;
    }
  }
  const order = [];
  const depths = new Uint32Array(allObjectCount);
  const ends = new Uint32Array(allObjectCount);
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
  return {order, depths, ends, childCounts};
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
    this.branches = new Uint32Array(allObjectCount);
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
    const widths = new Uint32Array(allObjectCount + 2);
    order.forEach(object => widths[depths[object]]++);
    let levels = 0;
    for (let rows = widths[0] + widths[1]; widths[levels + 1] && rows <= OPEN_ROWS; rows += widths[levels + 1]) {
      levels++;
    }
    return new Uint8Array(allObjectCount).map((_, object) => Number(depths[object] < levels));
  }

  /** @param {number} object */
  passes(object) {
    return isMatch(object) || this.branches[object] > 0;
  }

  /**
   * Whether it has a row, provided that its parent has one and is not closed.
   * @param {number} object
   */
  isListed(object) {
    return this.passes(object) || this.open[this.parents[object]] === OPEN;
  }

  filter() {
    const {order} = this.layout;
    this.branches.fill(0);
    for (let at = order.length - 1; at >= 0; at--) {
      if (this.parents[order[at]] !== NONE && this.passes(order[at])) {
        this.branches[this.parents[order[at]]]++;
      }
    }
    this.open = state.matches ? Uint8Array.from(this.branches, count => (count ? OPEN_TO_MATCHES : CLOSED)) : this.unfiltered;
    this.list.box.scrollTop = 0;
    if (isMatch(state.selected)) {
      this.reveal();
    } else {
      this.refresh(state.selected);
    }
  }

  /**
   * Works out again which rows are shown, and puts the cursor on the row of the object `current`.
   * @param {number} current
   */
  refresh(current) {
    const {order, ends} = this.layout;
    this.shown = [];
    for (let at = 0; at < order.length;) {
      const isListed = this.isListed(order[at]);
      if (isListed) {
        this.shown.push(order[at]);
      }
      at = isListed && this.open[order[at]] ? at + 1 : ends[order[at]];
    }
    this.list.length = this.shown.length;
    this.list.point(this.shown.indexOf(current));
  }

  reveal() {
    if (this.layout.ends[state.selected]) {
      for (let at = state.selected; this.parents[at] !== NONE; at = this.parents[at]) {
        const parent = this.parents[at];
        this.open[parent] = this.open[parent] !== OPEN && state.matches && this.passes(at) ? OPEN_TO_MATCHES : OPEN;
      }
    }
    this.refresh(state.selected);
  }

  /** @param {number} object @param {boolean} open @param {boolean} deeply */
  setOpen(object, open, deeply) {
    const {order, ends} = this.layout;
    (deeply ? order.slice(order.indexOf(object), ends[object]) : [object]).forEach(each => {
      this.open[each] = open ? OPEN : CLOSED;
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
    const children = this.layout.childCounts[object];
    const hidesSome = !this.open[object] || (this.open[object] === OPEN_TO_MATCHES && this.branches[object] < children);
    if (children && (event.shiftKey || (opens ? hidesSome : this.open[object]))) {
      this.setOpen(object, opens, event.shiftKey);
    } else if (opens && children) {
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
    const signs = [...(isRemoved(object) ? [] : changesOf(object)), ...(mostSevere ? [mostSevere.severity] : [])];
    if (this.layout.childCounts[object]) {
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
    row.setAttribute("aria-label", [...new Set([nameOf(object), outcomeOf(object), ...signs])].join(", "));
    row.title = `${pathOf(object)}\n${outcomeOf(object)}`;
    row.classList.toggle("gone", !isInBlob(object));
    row.classList.toggle("context", !isMatch(object));
    row.classList.toggle("removed", isRemoved(object));
    row.style.paddingLeft = `min(${6 + 11 * depth}px, 55%)`;
    row.append(expander, glyph(outcomeOf(object)), userText(nameOf(object)), ...signs.map(glyph),
               element("small", "remark", userText(this.remark(object))));
  }
}

function startTrees() {
  /** @param {number} object */
  const formerParent = object =>
    parentOf(object) === NONE || parentOf(object) === data.bakedParents[object] ? "" : nameOf(parentOf(object));
  /** @param {number[]} given @param {(object: number) => number} ofOthers */
  const forAll = (given, ofOthers) =>
    Array.from({length: allObjectCount}, (_, object) => (object < objectCount ? given[object] : ofOthers(object)));
  new Tree("authored", forAll(data.parents, parentOf), object => object < objectCount || isRemoved(object),
           object => changeOf(object) || (changes.below[object] ? "changes below" : outcomeOf(object)));
  new Tree("baked", forAll(data.bakedParents, () => NONE), isInBlob,
           object => (object >= objectCount ? "spawned" : formerParent(object) && `from ${formerParent(object)}`));
  byId("authored-count").textContent = formatCount(objectCount, "object");
  byId("baked-count").textContent = formatCount(entityCount, "entity", "entities");
}
