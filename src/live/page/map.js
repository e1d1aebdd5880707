// Emitters and listeners from above, centred on the first listener, with straight ahead at the top.
import { beginDrawing, byId, color, drag, element, rebuild } from "./dom.js";
import { clamp, numberText } from "./units.js";

/** @typedef {import("./world.js").Emitter} Emitter */

const NEAREST_FIT_METRES = 12;
const FURTHEST_METRES = 1e6;
const GRAB_PIXELS = 12;
const MOST_LABELS = 40;
const TURN = 2 * Math.PI;

/** @type {Record<string, [number, number]>} */
const KEY_PIXELS = { ArrowLeft: [-8, 0], ArrowRight: [8, 0], ArrowUp: [0, -8], ArrowDown: [0, 8] };

export class SpaceMap {
  rightHanded = false;
  #canvas = byId("map");
  /** @type {Emitter[]} */
  #emitters = [];
  /** @type {import("./protocol.js").ListenerRow[]} */
  #listeners = [];
  /** @type {number[][]} Where 3D voices are, which may be away from any emitter. */
  #places = [];
  /** From the middle to the nearest edge. */
  #metres = NEAREST_FIT_METRES;
  #pan = { x: 0, z: 0 };
  #fitting = true;
  /** @type {Emitter | undefined} */
  #held;
  #connection;
  #audition;

  /** @param {import("./protocol.js").Connection} connection @param {import("./audition.js").Audition} audition */
  constructor(connection, audition) {
    this.#connection = connection;
    this.#audition = audition;
    this.#canvas.addEventListener("pointerdown", (event) => this.#press(event));
    this.#canvas.addEventListener("keydown", (event) => this.#key(event));
    this.#canvas.addEventListener("wheel", (event) => this.#zoom(event), { passive: false });
    byId("fit").addEventListener("click", () => {
      [this.#fitting, this.#metres, this.#pan] = [true, NEAREST_FIT_METRES, { x: 0, z: 0 }];
      this.#draw();
    });
    new ResizeObserver(() => this.#draw()).observe(this.#canvas);
  }

  /** @param {import("./world.js").World} world */
  show(world) {
    const held = this.#held;
    this.#emitters = [...world.emitters.values()].map((emitter) => (emitter.handle === held?.handle ? held : emitter));
    this.#listeners = world.listeners;
    this.#places = world.voices.flatMap((voice) => (voice.place ? [voice.place] : []));
    this.#draw();
  }

  /** Lists what the selected emitter itself holds. @param {import("./protocol.js").Values} values */
  showValues({ parameters, switches }) {
    const name = this.#emitters.find((emitter) => emitter.handle === this.#audition.scope)?.name;
    const pairs = [
      ...parameters.filter((value) => value.set).map((value) => [value.name, numberText(value.heard)]),
      ...switches.filter((value) => value.set).map((value) => [value.name, value.heard]),
    ];
    const cells = () => pairs.flatMap(([key, text]) => [element("dt", "", key), element("dd", "lit", text)]);
    rebuild(byId("card"), [name, pairs], () =>
      name ? [element("b", "", name), element("dl", "levels", ...cells())] : [],
    );
  }

  /** Pixels a metre rightward and, for z, downward. */
  #scale() {
    const x = Math.min(this.#canvas.clientWidth, this.#canvas.clientHeight) / 2 / this.#metres;
    return { x, z: this.rightHanded ? x : -x };
  }

  /** @returns {(x: number, z: number) => [number, number]} */
  #projection() {
    const scale = this.#scale();
    const [centreX = 0, centreZ = 0] = this.#listeners[0] ?? [];
    const left = this.#canvas.clientWidth / 2 - (centreX + this.#pan.x) * scale.x;
    const top = this.#canvas.clientHeight / 2 - (centreZ + this.#pan.z) * scale.z;
    return (x, z) => [left + x * scale.x, top + z * scale.z];
  }

  /** @param {Emitter} emitter @param {number} right @param {number} downward */
  #move(emitter, right, downward) {
    const scale = this.#scale();
    emitter.x += right / scale.x;
    emitter.z += downward / scale.z;
    void this.#connection.send("move", { emitter: emitter.handle, position: [emitter.x, emitter.y, emitter.z] });
    this.#draw();
  }

  /** @param {PointerEvent} down */
  #press(down) {
    if (down.button !== 0) return;
    const project = this.#projection();
    let nearest = GRAB_PIXELS;
    for (const emitter of this.#emitters) {
      const [left, top] = project(emitter.x, emitter.z);
      // The selected one wins where several overlap.
      const bias = emitter.handle === this.#audition.emitter ? 4 : 0;
      const distance = Math.hypot(left - down.offsetX, top - down.offsetY) - bias;
      if (distance < nearest) [nearest, this.#held] = [distance, emitter];
    }
    const held = this.#held;
    if (held && held.handle !== this.#audition.emitter) this.#audition.select(held.handle, true);
    /** @param {number} right @param {number} downward */
    const onMove = (right, downward) => {
      this.#fitting = false;
      if (held) return this.#move(held, right, downward);
      const scale = this.#scale();
      this.#pan = { x: this.#pan.x - right / scale.x, z: this.#pan.z - downward / scale.z };
      this.#draw();
    };
    drag(this.#canvas, down, onMove, () => (this.#held = undefined));
    this.#draw();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const selected = this.#emitters.find((emitter) => emitter.handle === this.#audition.emitter);
    if (!selected || !KEY_PIXELS[event.key]) return;
    event.preventDefault();
    this.#move(selected, ...KEY_PIXELS[event.key]);
  }

  /** @param {WheelEvent} event */
  #zoom(event) {
    event.preventDefault();
    this.#fitting = false;
    this.#metres = clamp(this.#metres * Math.exp(clamp(event.deltaY, -100, 100) / 400), 0.5, FURTHEST_METRES);
    this.#draw();
  }

  /** Frames what is heard. It widens at once, and narrows only when there is much to gain, so that it holds still. */
  #fit() {
    const [centreX = 0, centreZ = 0] = this.#listeners[0] ?? [];
    const wide = Math.max(1, this.#canvas.clientWidth / this.#canvas.clientHeight || 1);
    const anyHeard = this.#emitters.some((emitter) => emitter.heard);
    let needed = NEAREST_FIT_METRES;
    for (const { x, z, heard, handle } of this.#emitters)
      if (heard || !anyHeard || handle === this.#audition.emitter)
        needed = clamp(1.15 * Math.max(Math.abs(x - centreX) / wide, Math.abs(z - centreZ)), needed, FURTHEST_METRES);
    this.#metres = this.#metres > 1.4 * needed && anyHeard ? 0.95 * this.#metres : Math.max(this.#metres, needed);
  }

  #draw() {
    if (this.#fitting) this.#fit();
    const { pen, width, height } = beginDrawing(this.#canvas);
    if (width === 0 || height === 0) return;
    const project = this.#projection();
    pen.font = `10px ${color("font")}`;
    this.#drawRings(pen, project, width, height);

    pen.fillStyle = color("faint");
    for (const [x, z] of this.#places) {
      const [left, top] = project(x, z);
      pen.fillRect(left - 1, top - 1, 2, 2);
    }
    const dots = this.#emitters
      .map((emitter) => ({ emitter, at: project(emitter.x, emitter.z) }))
      .filter(({ at }) => at[0] > -8 && at[0] < width + 8 && at[1] > -8 && at[1] < height + 8);
    const few = dots.length <= MOST_LABELS;
    const [heard, virtual, idle] = ["accent", "warm", "dim"].map(color);
    // Those that are heard go on top.
    for (const { emitter, at } of dots.sort((a, b) => Number(a.emitter.heard) - Number(b.emitter.heard))) {
      pen.fillStyle = emitter.heard ? heard : emitter.sounds > 0 ? virtual : idle;
      if (few) {
        pen.beginPath();
        pen.arc(...at, 4, 0, TURN);
        pen.fill();
      } else {
        pen.fillRect(at[0] - 1.5, at[1] - 1.5, 3, 3);
      }
    }
    this.#drawListeners(pen, project);
    this.#drawLabels(pen, dots, few);
  }

  /**
   * @param {CanvasRenderingContext2D} pen @param {(x: number, z: number) => [number, number]} project
   * @param {number} width @param {number} height
   */
  #drawRings(pen, project, width, height) {
    const [x = 0, z = 0] = this.#listeners[0] ?? [];
    const [left, top] = project(x, z);
    const decade = 10 ** Math.floor(Math.log10(this.#metres / 2));
    const step = decade * ([5, 2].find((multiple) => multiple * decade <= this.#metres / 2) ?? 1);
    pen.strokeStyle = color("line");
    pen.fillStyle = color("faint");
    pen.lineWidth = 1;
    pen.strokeRect(-1, Math.round(top) + 0.5, width + 2, 0);
    pen.strokeRect(Math.round(left) + 0.5, -1, 0, height + 2);
    for (let ring = 1; ring <= 12; ring++) {
      const radius = ring * step * this.#scale().x;
      pen.beginPath();
      pen.arc(left, top, radius, 0, TURN);
      pen.stroke();
      if (ring % 2 === 0 || radius / ring > 56)
        pen.fillText(`${numberText(ring * step)} m`, left - radius + 4, top + 12);
    }
  }

  /** @param {CanvasRenderingContext2D} pen @param {(x: number, z: number) => [number, number]} project */
  #drawListeners(pen, project) {
    pen.fillStyle = color("text");
    for (const [x, z, forwardX, forwardZ] of this.#listeners) {
      pen.save();
      pen.translate(...project(x, z));
      pen.rotate(Math.atan2(forwardX, this.rightHanded ? -forwardZ : forwardZ));
      pen.fill(new Path2D("M0 -8L6 6L0 3L-6 6Z"));
      pen.restore();
    }
  }

  /**
   * Rings the selected emitter, and names as many as have room.
   * @param {CanvasRenderingContext2D} pen @param {{emitter: Emitter, at: [number, number]}[]} dots @param {boolean} few
   */
  #drawLabels(pen, dots, few) {
    const selected = dots.filter(({ emitter }) => emitter.handle === this.#audition.emitter);
    pen.strokeStyle = pen.fillStyle = color("text");
    for (const { at } of selected) {
      pen.beginPath();
      pen.arc(...at, 7.5, 0, TURN);
      pen.stroke();
    }
    /** @type {[number, number][]} */
    const taken = [];
    for (const { emitter, at } of few ? [...selected, ...dots] : selected) {
      if (taken.some(([left, top]) => Math.abs(left - at[0]) < 50 && Math.abs(top - at[1]) < 12)) continue;
      taken.push(at);
      pen.fillText(emitter.name, at[0] + 11, at[1] + 3.5);
    }
  }
}
