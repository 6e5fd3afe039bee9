// A list of any length, of which only the rows in sight exist. It is one stop for the Tab key.
"use strict";

const ROW_HEIGHT = 22;
const MOST_HEIGHT = 8e6; // browsers cut taller elements short, so longer lists scroll faster

/**
 * @typedef {object} ListSource
 * @property {(row: HTMLElement, index: number) => void} fill
 * @property {string} empty what to say when there are no rows
 * @property {(index: number) => void} [choose] the cursor has been put on a row
 * @property {(index: number) => void} [activate] Enter, or a click if there is no `choose`
 */

class List {
  /** @param {string} id @param {ListSource} source */
  constructor(id, source, length = 0) {
    this.box = byId(id);
    this.source = source;
    this.length = length;
    this.cursor = NONE;
    this.rows = element("div", "rows");
    this.box.append(this.rows);
    this.box.classList.add("list");
    this.box.tabIndex = 0;
    this.box.addEventListener("scroll", () => this.draw());
    this.box.addEventListener("keydown", event => this.press(event));
    this.box.addEventListener("mousedown", event => this.click(event));
    new ResizeObserver(() => this.point(this.cursor)).observe(this.box);
  }

  /** Pixels of rows for each pixel of scrolling. */
  get scrollRatio() {
    const viewHeight = this.box.clientHeight;
    return Math.max(1, (this.length * ROW_HEIGHT - viewHeight) / (MOST_HEIGHT - viewHeight));
  }

  resize() {
    this.rows.style.height = this.length ? `${Math.min(this.length * ROW_HEIGHT, MOST_HEIGHT)}px` : "auto";
  }

  draw() {
    this.resize();
    const top = this.box.scrollTop * this.scrollRatio;
    const end = Math.min(this.length, Math.ceil((top + this.box.clientHeight) / ROW_HEIGHT) + 4);
    const rows = [];
    this.box.removeAttribute("aria-activedescendant");
    for (let index = Math.max(0, Math.floor(top / ROW_HEIGHT) - 4); index < end; index++) {
      const row = element("div", index === this.cursor ? "row current" : "row");
      row.id = `${this.box.id}-${index}`;
      row.dataset.index = String(index);
      row.style.top = `${this.box.scrollTop + index * ROW_HEIGHT - top}px`;
      row.setAttribute("role", "option");
      row.setAttribute("aria-selected", String(index === this.cursor));
      this.source.fill(row, index);
      rows.push(row);
      if (index === this.cursor) {
        this.box.setAttribute("aria-activedescendant", row.id);
      }
    }
    this.rows.replaceChildren(...(this.length ? rows : [element("p", "empty", this.source.empty)]));
  }

  /**
   * Puts the cursor on a row and scrolls the row into view. NONE removes the cursor.
   * @param {number} index
   */
  point(index) {
    this.cursor = index;
    this.resize();
    const viewHeight = this.box.clientHeight;
    const top = this.box.scrollTop * this.scrollRatio;
    const y = index * ROW_HEIGHT;
    const nearest = Math.max(y + ROW_HEIGHT - viewHeight, Math.min(top, y));
    if (index !== NONE && nearest !== top) {
      const isFar = Math.abs(nearest - top) > 2 * ROW_HEIGHT;
      this.box.scrollTop = (isFar ? y - viewHeight / 2 : nearest) / this.scrollRatio;
    }
    this.draw();
  }

  /** @param {number} index */
  go(index) {
    this.point(Math.max(0, Math.min(index, this.length - 1)));
    if (this.source.choose) {
      this.source.choose(this.cursor);
    }
  }

  /** @param {MouseEvent} event */
  click(event) {
    const row = /** @type {Element} */ (event.target).closest(".row");
    if (!(row instanceof HTMLElement) || event.button !== 0 || event.defaultPrevented) {
      return;
    }
    event.preventDefault(); // the row is about to be replaced, and the focus would go with it
    this.box.focus({preventScroll: true});
    this.go(Number(row.dataset.index));
    if (this.source.activate && (!this.source.choose || event.detail === 2)) {
      this.source.activate(this.cursor);
    }
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const page = Math.max(1, Math.floor(this.box.clientHeight / ROW_HEIGHT) - 1);
    /** @type {Record<string, number>} */
    const steps = {ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity, Enter: 0};
    if (!(event.key in steps) || !this.length) {
      return;
    }
    event.preventDefault();
    this.go(this.cursor + steps[event.key]);
    if (event.key === "Enter" && this.source.activate) {
      this.source.activate(this.cursor);
    }
  }
}
