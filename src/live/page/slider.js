// A value that is dragged, stepped with keys or typed. A press never makes it jump, since that could be loud.
import { drag, element, toast } from "./dom.js";
import { clamp, dbText, faderScale, numberText, parseNumber } from "./units.js";

/**
 * @typedef {object} SliderOptions
 * @property {string} label
 * @property {string} unit
 * @property {import("./units.js").Scale} scale
 * @property {(value: number) => void} onChange
 * @property {() => void} onReset For a double click.
 */

/** @type {Record<string, number>} */
const KEY_STEPS = { ArrowUp: 1, ArrowRight: 1, ArrowDown: -1, ArrowLeft: -1, PageUp: 6, PageDown: -6 };

export class Slider {
  track = element("div", "slider", element("div", "fill"), element("div", "mark"), element("div", "thumb"));
  field = element("input", "number");
  #value = NaN;
  #held = false;
  #typing = false;
  #options;

  /** @param {SliderOptions} options */
  constructor(options) {
    this.#options = options;
    const { track, field } = this;
    track.role = "slider";
    track.tabIndex = 0;
    track.ariaLabel = field.ariaLabel = options.label;
    track.ariaValueMin = String(options.scale.min);
    track.ariaValueMax = String(options.scale.max);
    track.ariaOrientation = this.#isFader ? "vertical" : "horizontal";
    track.title = "Drag, with Shift for fine steps. Double-click to reset.";
    track.addEventListener("pointerdown", (event) => this.#press(event));
    track.addEventListener("keydown", (event) => this.#key(event));
    track.addEventListener("dblclick", options.onReset);
    field.spellcheck = false;
    field.addEventListener("focus", () => field.select());
    field.addEventListener("input", () => (this.#typing = true));
    field.addEventListener("blur", () => this.#endTyping(true));
    field.addEventListener("keydown", (event) => {
      if (event.key === "Enter" || event.key === "Escape") this.#endTyping(event.key === "Enter");
    });
  }

  get #isFader() {
    return this.#options.scale === faderScale;
  }

  /** Takes the engine's value, unless a hand is on it. @param {number} value @param {number} mark A second value. */
  show(value, mark) {
    if (!this.#held && !this.#typing && value !== this.#value) this.#draw(value);
    this.track.style.setProperty("--mark", this.#travel(mark).toFixed(4));
  }

  /** @param {number} value */
  #travel(value) {
    const { scale } = this.#options;
    return scale.travel(clamp(value, scale.min, scale.max));
  }

  /** @param {number} value */
  #draw(value) {
    this.#value = value;
    this.track.style.setProperty("--travel", this.#travel(value).toFixed(4));
    this.track.ariaValueNow = String(value);
    this.field.value = this.#isFader ? dbText(value) : numberText(value);
    if (document.activeElement === this.field) this.field.select();
  }

  /** @param {number} value */
  #change(value) {
    const { scale, onChange } = this.#options;
    this.#draw(clamp(value, scale.min, scale.max));
    onChange(this.#value);
  }

  /** @param {PointerEvent} down */
  #press(down) {
    if (down.button !== 0 || Number.isNaN(this.#value)) return;
    let travel = this.#travel(this.#value);
    this.#held = true;
    drag(
      this.track,
      down,
      (right, downward, event) => {
        const step = this.#isFader ? -downward / this.track.clientHeight : right / this.track.clientWidth;
        travel += event.shiftKey ? step / 8 : step;
        this.#change(this.#options.scale.value(clamp(travel, 0, 1)));
      },
      () => (this.#held = false),
    );
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const steps = KEY_STEPS[event.key];
    if (!steps || Number.isNaN(this.#value)) return;
    event.preventDefault();
    const { scale } = this.#options;
    if (scale.step) this.#change(Number((this.#value + steps * (event.shiftKey ? 0.1 : scale.step)).toFixed(2)));
    else this.#change(scale.value(clamp(this.#travel(this.#value) + steps / 100, 0, 1)));
  }

  /** @param {boolean} keep */
  #endTyping(keep) {
    if (!this.#typing) return;
    this.#typing = false;
    const value = parseNumber(this.field.value, this.#options.unit);
    if (keep && !Number.isNaN(value)) return this.#change(value);
    if (keep) toast(`"${this.field.value}" is not a number such as ${this.#isFader ? "-6.5" : "0.5"}.`, true);
    this.#draw(this.#value);
  }
}

/** A slider under its name and its number. @param {string} name @param {SliderOptions} options */
export function sliderRow(name, options) {
  const slider = new Slider(options);
  const label = element("span", "name", name);
  label.title = name;
  const node = element("div", "control", label, slider.field, element("span", "unit", options.unit), slider.track);
  return { node, slider };
}
