// The top bar: totals, the mixer's load, saving, and the errors of a broken edit.
import { beginDrawing, byId, color, setText, toast } from "./dom.js";

const LOAD_SAMPLES = 60;
const LOAD_SAMPLE_MS = 250;

export class Bar {
  /** @type {number[]} */
  #loads = [];
  #sampledAt = 0;
  #path = "";
  #playing = false;
  #connection;

  /** @param {import("./protocol.js").Connection} connection */
  constructor(connection) {
    this.#connection = connection;
    byId("stop-all").addEventListener("click", () => connection.send("stop_all"));
    byId("revert").addEventListener("click", () => connection.send("revert"));
    byId("save").addEventListener("click", () => this.#save());
    byId("playing").addEventListener("click", () => connection.send("playing", { on: !this.#playing }));
    addEventListener("keydown", (event) => {
      if (event.key === "Escape" && !(event.target instanceof HTMLInputElement)) void connection.send("stop_all");
      if (event.key === "s" && (event.ctrlKey || event.metaKey)) {
        event.preventDefault();
        // A number that is still being typed belongs in the save.
        if (event.target instanceof HTMLInputElement) event.target.blur();
        void this.#save();
      }
    });
  }

  async #save() {
    if (await this.#connection.send("save")) toast("Mix saved");
  }

  /** @param {boolean} connected */
  showLink(connected) {
    document.body.dataset.link = connected ? "up" : "down";
    setText(byId("link"), connected ? "Connected" : "Disconnected");
    byId("link").title = connected ? "" : "Earshot has stopped. Each run prints a new address.";
  }

  /** @param {import("./protocol.js").Project} project */
  showProject({ path, sampleRate, channels }) {
    this.#path = path;
    const name = path.split("/").slice(-2).join("/");
    setText(byId("project"), name);
    byId("project").title = path;
    document.title = name ? `${name} – Earshot Live` : "Earshot Live";
    setText(byId("format"), `${sampleRate / 1000} kHz ${{ 1: "mono", 2: "stereo", 6: "5.1", 8: "7.1" }[channels]}`);
    byId("save").title = path
      ? "Write changed volumes, mutes and effects into the project (Ctrl+S)"
      : "The game gave no project to save to";
  }

  /** @param {import("./protocol.js").Mix} mix */
  showMix(mix) {
    setText(byId("real"), `${mix.real} / ${mix.maxReal}`);
    setText(byId("virtual"), `${mix.virtual} / ${mix.maxVirtual}`);
    setText(byId("underruns"), String(mix.underruns));
    byId("real").classList.toggle("warm", mix.real >= mix.maxReal);
    byId("underruns").classList.toggle("warm", mix.underruns > 0);
    setText(byId("load"), mix.load === null ? "–" : `${(100 * mix.load).toFixed(1)}%`);
    byId("load").title = mix.load === null ? "The game does not call ear_live_set_mixer_load()" : "Of real time";
    this.#plot(mix.load);

    this.#playing = mix.playing === true;
    byId("playing").hidden = mix.playing === null;
    setText(byId("playing"), this.#playing ? "Stop scene" : "Play scene");
    setText(byId("save"), mix.edits ? `Save mix (${mix.edits})` : "Save mix");
    byId("save").toggleAttribute("disabled", !mix.edits || !this.#path);
    byId("revert").toggleAttribute("disabled", !mix.edits);
    byId("broken").hidden = !mix.errors;
    setText(byId("errors"), mix.errors);
  }

  /** @param {number | null} load */
  #plot(load) {
    if (load === null || performance.now() - this.#sampledAt < LOAD_SAMPLE_MS) return;
    this.#sampledAt = performance.now();
    this.#loads = [...this.#loads.slice(1 - LOAD_SAMPLES), load];
    const { pen, width, height } = beginDrawing(byId("load-graph"));
    const top = 1.2 * Math.max(0.02, ...this.#loads);
    const step = width / LOAD_SAMPLES;
    pen.fillStyle = color(load > 0.7 ? "hot" : "accent");
    this.#loads.toReversed().forEach((value, age) => {
      pen.fillRect(width - (age + 1) * step, height, step / 2, -Math.max(1, (height * value) / top));
    });
  }
}
