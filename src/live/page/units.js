// Numbers as they are shown and typed, and the scales of sliders.

export const SILENCE_DB = -80;

/** @param {number} value @param {number} low @param {number} high */
export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/** @param {number} gain */
export function dbOfGain(gain) {
  return 20 * Math.log10(gain);
}

/** @param {number} value @param {number} digits */
export function signed(value, digits) {
  const text = Math.abs(value).toFixed(digits);
  return Number(text) === 0 ? text : (value < 0 ? "−" : "+") + text;
}

/** @param {number} db */
export function dbText(db) {
  return db <= SILENCE_DB ? "−∞" : signed(db, 1);
}

/** @param {number} value */
export function numberText(value) {
  return String(Number(value.toPrecision(Math.abs(value) < 1000 ? 4 : 5))).replace("-", "−");
}

/** @param {string} word Such as "too_far". */
export function spaced(word) {
  return word.replaceAll("_", " ");
}

export const byName = new Intl.Collator(undefined, { numeric: true }).compare;

/**
 * Reads "-6", "−6 dB", "50 ms", "2k" or "-inf".
 * @param {string} text @param {string} unit
 * @returns {number} NaN for anything else: a comma could be a decimal point or group thousands.
 */
export function parseNumber(text, unit) {
  const typed = text.trim().toLowerCase().replace("−", "-");
  if (unit === "dB" && /^-(inf|∞)/.test(typed)) return SILENCE_DB;
  const [, digits, suffix] = /^([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)\s*(.*)$/.exec(typed) ?? [];
  if (suffix === "" || suffix === unit.toLowerCase()) return Number(digits);
  if (unit === "s" && suffix === "ms") return Number(digits) / 1000;
  return unit === "Hz" && (suffix === "k" || suffix === "khz") ? Number(digits) * 1000 : NaN;
}

/**
 * Maps values to a slider's travel, 0 to 1, and back to a round value.
 * @typedef {object} Scale
 * @property {number} min
 * @property {number} max
 * @property {(value: number) => number} travel
 * @property {(travel: number) => number} value
 * @property {number} [step] Of an arrow key, if it is not a hundredth of the travel.
 */

/** @param {number} min @param {number} max @returns {Scale} */
export function linearScale(min, max) {
  const span = max - min || 1;
  const digits = clamp(3 - Math.ceil(Math.log10(span / 2)), 0, 20);
  return {
    min,
    max,
    travel: (value) => (value - min) / span,
    value: (travel) => Number((min + travel * span).toFixed(digits)),
  };
}

/** Even in ratios, or for a range from zero, fine at its low end. @param {number} min @param {number} max @returns {Scale} */
export function ratioScale(min, max) {
  const offset = min > 0 ? 0 : max / 1000;
  const span = Math.log((max + offset) / (min + offset));
  return {
    min,
    max,
    travel: (value) => Math.log((value + offset) / (min + offset)) / span,
    value: (travel) => Number(((min + offset) * Math.exp(travel * span) - offset).toPrecision(3)),
  };
}

const FADER_DB = [SILENCE_DB, -60, -40, -24, -12, 0, 6, 12, 24];
const FADER_TRAVEL = [0, 0.06, 0.18, 0.35, 0.54, 0.78, 0.87, 0.93, 1];

/** @param {number} x @param {number[]} from @param {number[]} to */
function interpolate(x, from, to) {
  const next = from.findIndex((key) => key > x);
  if (next <= 0) return to[next === 0 ? 0 : to.length - 1];
  return to[next - 1] + ((x - from[next - 1]) / (from[next] - from[next - 1])) * (to[next] - to[next - 1]);
}

/** A desk's taper, which meters share. @type {Scale} */
export const faderScale = {
  min: SILENCE_DB,
  max: 24,
  travel: (db) => interpolate(db, FADER_DB, FADER_TRAVEL),
  value: (travel) => Number(interpolate(travel, FADER_TRAVEL, FADER_DB).toFixed(1)),
  step: 0.5,
};
