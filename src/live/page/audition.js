// Posting events, and setting parameters, switches and states.
import { button, byId, element, rebuild, setPressed, setText } from "./dom.js";
import { sliderRow } from "./slider.js";
import { Table } from "./table.js";
import { byName, linearScale } from "./units.js";

/** @typedef {import("./protocol.js").Project} Project */

/** A name and its values, of which one is lit. Pressing the one that is set clears it. */
class Choice {
  /** @type {Map<string, HTMLButtonElement>} */
  #buttons = new Map();
  #set = "";

  /** @param {string} name @param {string[]} values @param {(value: string) => void} onSet @param {() => void} onClear */
  constructor(name, values, onSet, onClear) {
    for (const value of values)
      this.#buttons.set(
        value,
        button("", value, `${name}: ${value}`, () => (value === this.#set ? onClear() : onSet(value))),
      );
    this.label = element("span", "name", name);
    this.node = element("fieldset", "choice", this.label, element("div", "chips", ...this.#buttons.values()));
  }

  /** @param {(value: string) => boolean} isHeard @param {boolean} set Whether this scope holds it. */
  show(isHeard, set) {
    this.#set = "";
    for (const [value, node] of this.#buttons) {
      setPressed(node, isHeard(value));
      if (set && isHeard(value)) this.#set = value;
    }
    this.node.classList.toggle("set", this.#set !== "");
  }
}

export class Audition {
  /** The emitter that posts come from. */
  emitter = "";
  #onEmitter = false;
  /** @type {string[]} */
  #events = [];
  /** @type {string[]} */
  #matches = [];
  /** @type {Map<string, number>} */
  #voiceCounts = new Map();
  /** @type {Map<string, ReturnType<typeof sliderRow>>} */
  #parameters = new Map();
  /** @type {Map<string, Choice>} */
  #switches = new Map();
  /** @type {Choice[]} */
  #groups = [];
  #filter = /** @type {HTMLInputElement} */ (byId("event-filter"));
  #connection;
  #table;

  /** @param {import("./protocol.js").Connection} connection */
  constructor(connection) {
    this.#connection = connection;
    /** @param {string} name */
    const post = (name) => connection.send("post", { name, emitter: this.emitter });
    /** @param {string} name */
    const tone = (name) => (this.#voiceCounts.has(name) ? "playing" : "");
    /** @type {import("./table.js").Column<string>[]} */
    const columns = [
      {
        title: "",
        width: "1fr",
        className: "post",
        text: (name) => name,
        label: (name) => `Post ${name}`,
        action: post,
      },
      { title: "", width: "36px", className: "figure", text: (name) => String(this.#voiceCounts.get(name) ?? "") },
      {
        title: "",
        width: "26px",
        className: "stop",
        text: () => "",
        label: (name) => `Stop ${name}`,
        action: (name) => connection.send("stop_event", { name }),
      },
    ];
    this.#table = new Table(byId("events"), columns, { empty: "No events", headless: true, tone });
    this.#filter.addEventListener("input", () => this.#listEvents());
    this.#filter.addEventListener("keydown", (event) => {
      const [first] = event.key === "Enter" ? this.#matches : [];
      if (first) void post(first);
    });
    byId("scope-global").addEventListener("click", () => this.select(this.emitter, false));
    byId("scope-emitter").addEventListener("click", () => this.select(this.emitter, true));
  }

  /** The emitter whose values are shown and set, or "" for the global ones. */
  get scope() {
    return this.#onEmitter ? this.emitter : "";
  }

  /** @param {string} emitter @param {boolean} asScope */
  select(emitter, asScope) {
    this.emitter = emitter;
    this.#onEmitter = asScope;
    setPressed(byId("scope-global"), !asScope);
    setPressed(byId("scope-emitter"), asScope);
  }

  /** @param {Project} project */
  showProject(project) {
    this.#events = project.events.toSorted(byName);
    this.#listEvents();
    rebuild(byId("values"), [project.parameters, project.switches, project.states], () => {
      const sections = Object.entries({
        Parameters: this.#buildParameters(project),
        Switches: this.#buildSwitches(project),
        States: this.#buildStates(project),
      }).flatMap(([title, nodes]) => (nodes.length > 0 ? [element("h3", "", title), ...nodes] : []));
      return sections.length > 0 ? sections : [element("p", "empty", "No parameters, switches or states")];
    });
  }

  /** @param {import("./world.js").World} world */
  showWorld(world) {
    this.#voiceCounts.clear();
    for (const { event } of world.voices) this.#voiceCounts.set(event, (this.#voiceCounts.get(event) ?? 0) + 1);
    this.#table.show(this.#matches);
    setText(byId("scope-emitter"), world.emitters.get(this.emitter)?.name ?? "");
  }

  /** @param {import("./protocol.js").Values} values */
  showValues({ parameters, switches, states }) {
    for (const { name, written, heard, set } of parameters) {
      const control = this.#parameters.get(name);
      control?.slider.show(written, heard);
      control?.node.classList.toggle("set", set);
    }
    for (const { name, heard, set } of switches) this.#switches.get(name)?.show((value) => value === heard, set);
    for (const group of this.#groups) group.show((state) => states.includes(state), true);
  }

  #listEvents() {
    const wanted = this.#filter.value.trim().toLowerCase();
    this.#matches = this.#events.filter((name) => name.toLowerCase().includes(wanted));
    this.#table.show(this.#matches);
  }

  /** @param {string} verb @param {import("./protocol.js").Fields} fields */
  #send(verb, fields) {
    void this.#connection.send(verb, { ...fields, emitter: this.scope });
  }

  /** @param {Project} project */
  #buildParameters({ parameters }) {
    this.#parameters.clear();
    return parameters.map(({ name, unit, min, max }) => {
      const control = sliderRow(name, {
        label: name,
        unit,
        scale: linearScale(min, max),
        onChange: (number) => this.#send("parameter", { name, number }),
        onReset: () => this.#send("clear_parameter", { name }),
      });
      this.#parameters.set(name, control);
      return control.node;
    });
  }

  /** @param {Project} project */
  #buildSwitches({ switches }) {
    this.#switches.clear();
    return switches.map(({ name, values, drivenBy }) => {
      const choice = new Choice(
        name,
        values,
        (value) => this.#send("switch", { name, value }),
        () => this.#send("clear_switch", { name }),
      );
      choice.node.disabled = drivenBy !== "";
      if (drivenBy) choice.label.append(element("small", "", `follows ${drivenBy}`));
      this.#switches.set(name, choice);
      return choice.node;
    });
  }

  /** @param {Project} project */
  #buildStates({ states }) {
    this.#groups = [...new Set(states.map((state) => state.group))].map(
      (group) =>
        new Choice(
          group,
          states.filter((state) => state.group === group).map((state) => state.name),
          (name) => this.#send("state", { name }),
          () => this.#send("clear_state", { name: group }),
        ),
    );
    return this.#groups.map((group) => group.node);
  }
}
