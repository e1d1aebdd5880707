// A table that has elements only for the rows in view, so its cost does not depend on its length.
import { element, setText } from "./dom.js";
import { byName } from "./units.js";

const ROW_PIXELS = 24;
const SPARE_ROWS = 3;

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {string} width A grid track.
 * @property {string} [className]
 * @property {(row: Row) => string} text
 * @property {(row: Row) => number} [order] What sorts it, if not its text.
 * @property {(row: Row) => string} [tone] For the style sheet.
 * @property {(row: Row) => number} [bar] How much of the cell to fill, 0 to 1.
 * @property {(row: Row) => void} [action] Makes the cell a button.
 * @property {(row: Row) => string} [label] The cell's full name, for its tooltip and for screen readers.
 */

/** @template Row */
export class Table {
  /** @type {Row[]} */
  #rows = [];
  /** @type {Row[]} */
  #shown = [];
  #body = element("div", "rows");
  #spacer = element("div", "spacer", this.#body);
  #scroller = element("div", "scroller", this.#spacer);
  #empty = element("p", "empty");
  #first = 0;
  #sortBy = -1;
  #direction = 1;
  #pressed = false;
  #columns;
  #options;

  /**
   * @param {HTMLElement} root @param {Column<Row>[]} columns
   * @param {{empty: string, headless?: boolean, tone?: (row: Row) => string, onClick?: (row: Row) => void}} options
   */
  constructor(root, columns, options) {
    this.#columns = columns;
    this.#options = options;
    root.classList.add("table");
    root.style.setProperty("--columns", columns.map((column) => column.width).join(" "));
    root.style.setProperty("--row", `${ROW_PIXELS}px`);
    if (!options.headless) root.append(this.#makeHead());
    this.#empty.textContent = options.empty;
    this.#scroller.append(this.#empty);
    root.append(this.#scroller);
    this.#scroller.addEventListener("scroll", () => this.#firstInView !== this.#first && this.#draw());
    new ResizeObserver(() => this.#draw()).observe(this.#scroller);
    // Rows hold still under a press, so that a click lands on what was aimed at.
    this.#body.addEventListener("pointerdown", () => (this.#pressed = true));
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => (this.#pressed = false));
  }

  /** @param {Row[]} rows */
  show(rows) {
    this.#rows = rows;
    if (this.#pressed) return;
    this.#shown = this.#sortBy < 0 ? rows : rows.toSorted(this.#comparison());
    this.#empty.hidden = rows.length > 0;
    this.#spacer.style.height = `${rows.length * ROW_PIXELS}px`;
    this.#draw();
  }

  /** @returns {(a: Row, b: Row) => number} */
  #comparison() {
    const { order, text } = this.#columns[this.#sortBy];
    return (a, b) => this.#direction * (order ? order(a) - order(b) : byName(text(a), text(b)));
  }

  #makeHead() {
    const titles = this.#columns.map((column, index) => {
      if (!column.title) return element("span");
      const title = element("button", column.className, column.title);
      title.addEventListener("click", () => {
        this.#direction = this.#sortBy === index ? -this.#direction : 1;
        this.#sortBy = index;
        for (const other of titles) delete other.dataset.sorted;
        title.dataset.sorted = this.#direction > 0 ? "up" : "down";
        this.show(this.#rows);
      });
      return title;
    });
    return element("div", "head", ...titles);
  }

  /** With a few to spare, and in steps, so that most frames of a scroll draw nothing. */
  get #firstInView() {
    return SPARE_ROWS * Math.max(0, Math.floor(this.#scroller.scrollTop / ROW_PIXELS / SPARE_ROWS) - 1);
  }

  #draw() {
    const body = this.#body;
    const first = (this.#first = this.#firstInView);
    const rows = this.#shown.slice(first, first + Math.ceil(this.#scroller.clientHeight / ROW_PIXELS) + 3 * SPARE_ROWS);
    while (body.children.length > rows.length) body.lastChild?.remove();
    while (body.children.length < rows.length) {
      const cells = this.#columns.map((column) => element(column.action ? "button" : "span", column.className));
      body.append(element("div", "row", ...cells));
    }
    body.style.top = `${first * ROW_PIXELS}px`;
    rows.forEach((row, index) => this.#fill(/** @type {HTMLElement} */ (body.children[index]), row));
  }

  /** @param {HTMLElement} node @param {Row} row */
  #fill(node, row) {
    node.dataset.tone = this.#options.tone?.(row) ?? "";
    node.onclick = () => this.#options.onClick?.(row);
    this.#columns.forEach(({ text, tone, bar, action, label }, index) => {
      const cell = /** @type {HTMLElement} */ (node.children[index]);
      setText(cell, text(row));
      cell.title = (label ?? text)(row);
      if (label) cell.ariaLabel = cell.title;
      if (tone) cell.dataset.tone = tone(row);
      if (bar) cell.style.setProperty("--bar", bar(row).toFixed(3));
      if (action) cell.onclick = () => action(row);
    });
  }
}
