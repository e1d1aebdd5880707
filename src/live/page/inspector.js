// The selected bus: its effects, its sends and ducks, and what makes up its level.
import { byId, element, rebuild, setText } from "./dom.js";
import { sliderRow } from "./slider.js";
import { dbOfGain, dbText, linearScale, ratioScale, spaced } from "./units.js";

/** @typedef {import("./protocol.js").Effect} Effect */

/** @param {string} title @param {[string, number][]} rows Names and dB. */
function levelList(title, rows) {
  const pairs = rows.flatMap(([name, db]) => [
    element("dt", "", name),
    element("dd", Math.abs(db) < 0.05 ? "" : "lit", `${dbText(db)} dB`),
  ]);
  return rows.length > 0 ? [element("h3", "", title), element("dl", "levels", ...pairs)] : [];
}

/** @param {Effect} effect */
function scaleOf({ unit, min, max }) {
  return unit === "dB" || (unit === "" && max <= 1) ? linearScale(min, max) : ratioScale(min, max);
}

export class Inspector {
  /** @type {Map<string, ReturnType<typeof sliderRow>>} */
  #controls = new Map();
  /** @type {Effect[]} */
  #effects = [];
  #connection;

  /** @param {import("./protocol.js").Connection} connection */
  constructor(connection) {
    this.#connection = connection;
  }

  /** @param {import("./protocol.js").Bus} bus */
  showBus(bus) {
    setText(byId("bus-name"), bus.name);
    const rows = Object.entries({
      Volume: bus.volume,
      States: bus.state,
      Ducks: bus.duck,
      Curves: dbOfGain(bus.curves),
      Player: bus.player,
      Multiplier: dbOfGain(bus.multiplier),
      "With its parents": dbOfGain(bus.gain),
    });
    const texts = rows.map(([, db]) => dbText(db));
    rebuild(byId("bus-levels"), texts, () => levelList("Level", rows));
  }

  /** @param {import("./protocol.js").Values} values @param {boolean} settled */
  showValues({ effects, sends, ducks }, settled) {
    rebuild(byId("bus-links"), [sends, ducks], () => [
      ...levelList(
        "Sends to",
        sends.map((send) => [send.to + (send.preFader ? " (pre-fader)" : ""), send.db]),
      ),
      ...levelList(
        "Ducks",
        ducks.map((duck) => [duck.to, duck.db]),
      ),
    ]);
    this.#effects = effects;
    const shape = effects.map((effect) => [effect.name, effect.type]);
    rebuild(byId("bus-effects"), shape, () => this.#build());
    if (settled)
      for (const effect of effects) this.#controls.get(effect.name)?.slider.show(effect.value, effect.authored);
  }

  #build() {
    this.#controls.clear();
    /** @type {Map<string, HTMLElement>} */
    const cards = new Map();
    this.#effects.forEach((effect, index) => {
      const { name, type, unit } = effect;
      const [, owner, property] = name.split(".");
      const control = sliderRow(spaced(property.replace(/_(hz|db)$/, "")), {
        label: name,
        unit,
        scale: scaleOf(effect),
        onChange: (number) => this.#connection.send("effect", { name, number }),
        onReset: () => this.#connection.send("effect", { name, number: this.#effects[index].authored }),
      });
      this.#controls.set(name, control);
      const title = element("h4", "", owner, element("small", "", owner === type ? "" : spaced(type)));
      if (!cards.has(owner)) cards.set(owner, element("section", "effect", title));
      cards.get(owner)?.append(control.node);
    });
    return [
      element("h3", "", "Effects"),
      ...(cards.size > 0 ? cards.values() : [element("p", "hint", "None on this bus")]),
    ];
  }
}
