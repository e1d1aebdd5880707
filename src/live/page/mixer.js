// The bus tree, as a row of channel strips.
import { button, byId, element, rebuild, setPressed, setText } from "./dom.js";
import { Slider } from "./slider.js";
import { dbOfGain, dbText, faderScale, SILENCE_DB } from "./units.js";

/** @typedef {import("./protocol.js").Bus} Bus */
/** @typedef {import("./protocol.js").Connection} Connection */

const TICKS_DB = [12, 6, 0, -6, -12, -24, -40, -60];
const HUES = [168, 212, 32, 275, 340, 95, 190, 52];
const PEAK_HOLD_MS = 1500;
const FALL_DB_PER_MS = 0.04;

/** @param {number} db */
function tick(db) {
  const node = element("span", db === 0 ? "unity" : "", db > 0 ? `+${db}` : String(Math.abs(db)));
  node.style.setProperty("--travel", String(faderScale.travel(db)));
  return node;
}

class Meter {
  node = element("div", "meter", element("div", "peak"), element("div", "rms"), element("div", "hold"));
  readout = element("span", "readout");
  #peakDb = SILENCE_DB;
  #holdDb = SILENCE_DB;
  #heldAt = 0;
  #shownAt = 0;

  /** @param {Bus} bus @param {number} now */
  show(bus, now) {
    this.#peakDb = Math.max(dbOfGain(bus.peak), this.#peakDb - (now - this.#shownAt) * FALL_DB_PER_MS);
    this.#shownAt = now;
    if (this.#peakDb >= this.#holdDb || now - this.#heldAt > PEAK_HOLD_MS)
      [this.#holdDb, this.#heldAt] = [this.#peakDb, now];
    for (const [name, db] of Object.entries({ peak: this.#peakDb, rms: dbOfGain(bus.rms), hold: this.#holdDb }))
      this.node.style.setProperty(`--${name}`, faderScale.travel(db).toFixed(3));
    setText(this.readout, dbText(this.#holdDb));
    this.readout.classList.toggle("over", this.#holdDb > 0);
  }
}

class Strip {
  #meter = new Meter();
  #voices = element("dd");
  #state = element("dd");
  #duck = element("dd");
  #authored = 0;
  #fader;
  #mute;
  #solo;

  /** @param {Bus} bus @param {number} depth @param {Connection} connection @param {() => void} onSelect */
  constructor({ name, parent }, depth, connection, onSelect) {
    this.#fader = new Slider({
      label: `${name} volume`,
      unit: "dB",
      scale: faderScale,
      onChange: (number) => connection.send("volume", { name, number }),
      onReset: () => connection.send("volume", { name, number: this.#authored }),
    });
    /** @param {HTMLElement} node */
    const toggle = (node) => {
      setPressed(node, node.ariaPressed !== "true");
      return node.ariaPressed === "true";
    };
    this.#mute = button("mute", "M", `Mute ${name}`, () => connection.send("mute", { name, on: toggle(this.#mute) }));
    this.#solo = button("solo", "S", `Solo ${name}`, (event) => {
      // Some desktops keep Alt-click for themselves.
      const exclusive = event.altKey || event.ctrlKey || event.metaKey;
      void connection.send("solo", { name, on: exclusive || toggle(this.#solo), exclusive });
    });
    this.#solo.title += ". Alt-click or Ctrl-click solos it alone.";
    this.#meter.readout.title = "Peak, in dB";

    const title = element(
      "button",
      "title",
      element("b", "", name),
      element("small", "", parent ? `→ ${parent}` : "output"),
    );
    title.title = name;
    title.style.setProperty("--depth", String(Math.min(depth, 5)));
    const facts = Object.entries({ voices: this.#voices, state: this.#state, duck: this.#duck });
    this.node = element(
      "div",
      "strip",
      title,
      element("dl", "", ...facts.flatMap(([label, value]) => [element("dt", "", label), value])),
      element("div", "numbers", this.#fader.field, this.#meter.readout),
      element("div", "throw", this.#fader.track, element("div", "ticks", ...TICKS_DB.map(tick)), this.#meter.node),
      element("div", "keys", this.#mute, this.#solo),
    );
    this.node.role = "group";
    this.node.ariaLabel = name;
    this.node.addEventListener("pointerdown", onSelect);
    this.node.addEventListener("focusin", onSelect);
  }

  /** @param {Bus} bus @param {boolean} settled @param {boolean} selected */
  show(bus, settled, selected) {
    this.#meter.show(bus, performance.now());
    this.#authored = bus.authored;
    setText(this.#voices, bus.paused ? "paused" : `${bus.voices}${bus.cap ? `/${bus.cap}` : ""}`);
    this.#voices.className = bus.paused || (bus.cap && bus.voices >= bus.cap) ? "warm" : bus.voices ? "lit" : "";
    for (const [node, db] of /** @type {const} */ ([
      [this.#state, bus.state],
      [this.#duck, bus.duck],
    ])) {
      const moved = Math.abs(db) >= 0.05;
      setText(node, moved ? dbText(db) : "–");
      node.className = moved ? "warm" : "";
    }
    for (const [name, on] of Object.entries({ selected, edited: bus.edited, silent: bus.gain === 0 && bus.peak === 0 }))
      this.node.classList.toggle(name, on);
    if (!settled) return;
    this.#fader.show(bus.volume, bus.authored);
    setPressed(this.#mute, bus.mute);
    setPressed(this.#solo, bus.solo);
  }
}

export class Mixer {
  selected = "";
  /** @type {Map<string, Strip>} */
  #strips = new Map();
  /** @type {Set<Element>} */
  #outOfView = new Set();
  #root = byId("strips");
  #clearSolos = byId("clear-solos");
  #connection;
  #viewer = new IntersectionObserver(
    (entries) => entries.forEach((entry) => this.#outOfView[entry.isIntersecting ? "delete" : "add"](entry.target)),
    { root: this.#root, rootMargin: "0px 200px" },
  );

  /** @param {Connection} connection */
  constructor(connection) {
    this.#connection = connection;
    this.#clearSolos.addEventListener("click", () => connection.send("clear_solos"));
  }

  /** @param {Bus[]} buses @param {boolean} settled */
  show(buses, settled) {
    const tree = buses.map((bus) => [bus.name, bus.parent]);
    rebuild(this.#root, tree, () => this.#build(buses));
    for (const bus of buses) {
      const strip = this.#strips.get(bus.name);
      if (strip && !this.#outOfView.has(strip.node)) strip.show(bus, settled, bus.name === this.selected);
    }
    this.#clearSolos.toggleAttribute("disabled", !buses.some((bus) => bus.solo));
  }

  /** Puts each bus before its children, and gives each branch of the master a colour. @param {Bus[]} buses */
  #build(buses) {
    this.#strips.clear();
    this.#outOfView.clear();
    this.#viewer.disconnect();
    /** @type {Map<string, Bus[]>} */
    const children = new Map([["", []]]);
    for (const bus of buses) children.set(bus.name, []).get(bus.parent)?.push(bus);
    /** @param {string} parent @param {number} depth @param {number} branch */
    const add = (parent, depth, branch) =>
      children.get(parent)?.forEach((bus, index) => {
        const strip = new Strip(bus, depth, this.#connection, () => (this.selected = bus.name));
        const own = depth === 1 ? index : branch;
        if (depth > 0) strip.node.style.setProperty("--tint", `hsl(${HUES[own % HUES.length]} 55% 58%)`);
        this.#strips.set(bus.name, strip);
        this.#viewer.observe(strip.node);
        add(bus.name, depth + 1, own);
      });
    add("", 0, 0);
    if (!this.#strips.has(this.selected)) this.selected = buses[0]?.name ?? "";
    return [...this.#strips.values()].map((strip) => strip.node);
  }
}
