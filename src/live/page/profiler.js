// The tables of voices, posts and emitters.
import { byId, setPressed, setText } from "./dom.js";
import { Table } from "./table.js";
import { dbOfGain, dbText, faderScale, signed, spaced } from "./units.js";

/** @typedef {import("./world.js").Voice} Voice */
/** @typedef {import("./world.js").Post} Post */
/** @typedef {import("./world.js").Emitter} Emitter */
/**
 * @template Row
 * @typedef {import("./table.js").Column<Row>} Column
 */

/** @type {Record<string, string>} */
const EXPLANATIONS = {
  too_far: "too far",
  engine_cap: "engine's cap",
  bus_cap: "bus's cap",
  limit: "at its instance limit",
  stolen_by_limit: "stolen by its instance limit",
  stolen_by_pool: "stolen from a full pool",
};

/** @param {string} word */
const explain = (word) => EXPLANATIONS[word] ?? spaced(word);

/** @param {Voice} voice */
const statusText = ({ status }) => (status === "real" ? "real" : `virtual: ${explain(status)}`);

/** @param {Post} post */
function outcomeText({ state, reason, dropped }) {
  const outcome = reason ? `${state}: ${explain(reason)}` : state;
  return dropped && dropped !== reason ? `${outcome} (lost a play: ${explain(dropped)})` : outcome;
}

/**
 * @template Row
 * @param {string} title @param {number} pixels @param {(row: Row) => number} order @param {(row: Row) => string} text
 * @returns {Column<Row>}
 */
const figure = (title, pixels, order, text) => ({ title, width: `${pixels}px`, className: "figure", order, text });

/** @param {(voice: Voice) => void} stop @returns {Column<Voice>[]} */
const voiceColumns = (stop) => [
  { title: "Event", width: "2fr", className: "lit", text: (voice) => voice.event },
  { title: "Clip", width: "3fr", text: (voice) => voice.clip.replace(/.*\//, ""), label: (voice) => voice.clip },
  { title: "Bus", width: "1.5fr", text: (voice) => voice.bus },
  { title: "Emitter", width: "1.5fr", text: (voice) => voice.emitter },
  { title: "Status", width: "148px", className: "status", text: statusText, tone: (voice) => voice.status },
  {
    title: "Level dB",
    width: "78px",
    className: "figure bar",
    text: (voice) => dbText(dbOfGain(voice.gain)),
    order: (voice) => -voice.gain,
    bar: (voice) => faderScale.travel(dbOfGain(voice.gain)) / faderScale.travel(0),
  },
  figure(
    "Cents",
    56,
    (voice) => voice.pitch,
    (voice) => signed(1200 * Math.log2(voice.pitch || 1), 0),
  ),
  figure(
    "Metres",
    58,
    (voice) => voice.place?.[2] ?? -1,
    (voice) => voice.place?.[2].toFixed(1) ?? "2D",
  ),
  figure(
    "Time",
    76,
    (voice) => voice.time,
    (voice) => `${voice.time.toFixed(1)} / ${voice.looping ? "∞" : voice.duration.toFixed(1)}`,
  ),
  { title: "", width: "26px", className: "stop", text: () => "", label: () => "Stop this sound", action: stop },
];

/** @param {(frames: number) => number} secondsOf @returns {Column<Post>[]} */
function postColumns(secondsOf) {
  /** @param {Post} post */
  const length = (post) => secondsOf((post.endFrame ?? post.frame) - post.frame);
  return [
    figure(
      "Time",
      80,
      (post) => post.frame,
      (post) => secondsOf(post.frame).toFixed(3),
    ),
    { title: "Event", width: "2fr", className: "lit", text: (post) => post.event },
    { title: "Emitter", width: "2fr", text: (post) => post.emitter },
    { title: "Outcome", width: "4fr", className: "status", text: outcomeText, tone: (post) => post.state },
    figure("Lasted", 80, length, (post) =>
      post.state === "ended" && post.endFrame ? `${length(post).toFixed(2)} s` : "",
    ),
  ];
}

/** @type {Column<Emitter>[]} */
const emitterColumns = [
  { title: "Emitter", width: "1fr", className: "lit", text: (emitter) => emitter.name },
  {
    title: "Status",
    width: "120px",
    className: "status",
    text: (emitter) => (!emitter.enabled ? "disabled" : emitter.heard ? "heard" : emitter.sounds ? "virtual" : "idle"),
    tone: (emitter) => (emitter.heard ? "real" : emitter.sounds ? "too_far" : "silent"),
  },
  figure(
    "Sounds",
    70,
    (emitter) => -emitter.sounds,
    (emitter) => String(emitter.sounds),
  ),
  .../** @type {const} */ (["x", "y", "z", "speed"]).map((key) => {
    /** @param {Emitter} emitter */
    const value = (emitter) => emitter[key];
    return figure(key === "speed" ? "m/s" : key, 80, value, (emitter) => value(emitter).toFixed(1).replace("-", "−"));
  }),
];

export class Profiler {
  sampleRate = 48000;
  /** @type {{voices: Voice[], posts: Post[], emitters: Emitter[]}} */
  #rows = { voices: [], posts: [], emitters: [] };
  #tab = "voices";
  #filter = /** @type {HTMLInputElement} */ (byId("row-filter"));
  #voices;
  #posts;
  #emitters;

  /** @param {import("./protocol.js").Connection} connection @param {import("./audition.js").Audition} audition */
  constructor(connection, audition) {
    const stop = (/** @type {Voice} */ { sound }) => connection.send("stop", { sound });
    this.#voices = new Table(byId("voices"), voiceColumns(stop), {
      empty: "No voices. Post an event from the list on the left.",
      tone: (voice) => (voice.status === "real" ? "" : "faint"),
    });
    const secondsOf = (/** @type {number} */ frames) => frames / this.sampleRate;
    this.#posts = new Table(byId("posts"), postColumns(secondsOf), { empty: "No posts" });
    this.#emitters = new Table(byId("emitters"), emitterColumns, {
      empty: "No emitters",
      tone: (emitter) => (emitter.handle === audition.emitter ? "selected" : ""),
      onClick: (emitter) => audition.select(emitter.handle, true),
    });
    for (const tab of Object.keys(this.#rows)) byId(`show-${tab}`).addEventListener("click", () => this.#open(tab));
    this.#filter.addEventListener("input", () => this.#draw());
    this.#open("voices");
  }

  /** @param {import("./world.js").World} world */
  show(world) {
    this.#rows = { voices: world.voices, posts: world.posts.toReversed(), emitters: [...world.emitters.values()] };
    for (const [tab, rows] of Object.entries(this.#rows))
      setText(byId(`show-${tab}`), `${tab[0].toUpperCase()}${tab.slice(1)} ${rows.length}`);
    this.#draw();
  }

  /** @param {string} tab */
  #open(tab) {
    this.#tab = tab;
    for (const other of Object.keys(this.#rows)) {
      byId(other).hidden = other !== tab;
      setPressed(byId(`show-${other}`), other === tab);
    }
    this.#draw();
  }

  /**
   * The rows that have every word of the filter.
   * @template Row
   * @param {Row[]} rows @param {(row: Row) => string} textOf
   */
  #matching(rows, textOf) {
    const words = this.#filter.value.toLowerCase().match(/\S+/g);
    return words ? rows.filter((row) => words.every((word) => textOf(row).toLowerCase().includes(word))) : rows;
  }

  #draw() {
    const { voices, posts, emitters } = this.#rows;
    if (this.#tab === "voices") {
      const text = (/** @type {Voice} */ voice) =>
        [voice.event, voice.clip, voice.bus, voice.emitter, statusText(voice)].join(" ");
      this.#voices.show(this.#matching(voices, text));
    } else if (this.#tab === "posts") {
      this.#posts.show(this.#matching(posts, (post) => `${post.event} ${post.emitter} ${outcomeText(post)}`));
    } else {
      this.#emitters.show(this.#matching(emitters, (emitter) => emitter.name));
    }
  }
}
