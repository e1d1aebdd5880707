// The server's messages and reports. Things go by name; a handle is "SLOT.GENERATION", or "" for none.

/**
 * @typedef {object} Project
 * @property {string} path Empty if the game gave none.
 * @property {number} reloads
 * @property {number} sampleRate
 * @property {number} channels
 * @property {boolean} rightHanded
 * @property {string} audition The page's own emitter.
 * @property {string[]} events
 * @property {{name: string, unit: string, min: number, max: number}[]} parameters
 * @property {{name: string, values: string[], drivenBy: string}[]} switches
 * @property {{name: string, group: string}[]} states
 */

/**
 * @typedef {object} Bus
 * @property {string} name
 * @property {string} parent
 * @property {number} voices
 * @property {number} cap
 * @property {number} volume In dB, as are the next four.
 * @property {number} authored
 * @property {number} state
 * @property {number} player
 * @property {number} duck
 * @property {number} multiplier A linear gain, as are the next four.
 * @property {number} curves
 * @property {number} gain
 * @property {number} peak
 * @property {number} rms
 * @property {boolean} mute
 * @property {boolean} solo
 * @property {boolean} paused
 * @property {boolean} edited
 */

/**
 * @typedef {object} Mix
 * @property {Bus[]} buses Parents come first.
 * @property {string} errors
 * @property {number | null} load
 * @property {boolean | null} playing Null if there is no scene.
 * @property {number} edits
 * @property {number} reloads
 * @property {number} real
 * @property {number} maxReal
 * @property {number} virtual
 * @property {number} maxVirtual
 * @property {number} underruns
 */

/**
 * @typedef {{name: string, type: string, unit: string, value: number, authored: number, min: number, max: number}} Effect
 * @typedef {{to: string, db: number, preFader: boolean}} Link
 * @typedef {object} Values
 * @property {Effect[]} effects
 * @property {Link[]} sends
 * @property {Link[]} ducks
 * @property {{name: string, written: number, heard: number, set: boolean}[]} parameters
 * @property {{name: string, heard: string, set: boolean}[]} switches
 * @property {string[]} states The active ones.
 */

/**
 * A world has thousands of rows, so they are arrays, and events, clips and buses are indices in `names`.
 * @typedef {[id: number, sound: string, event: number, clip: number, bus: number, emitter: string, status: string,
 *   gain: number, pitch: number, time: number, duration: number, looping: boolean,
 *   place: [x: number, z: number, distance: number] | null]} VoiceRow
 * @typedef {[handle: string, name: string, x: number, y: number, z: number, speed: number, sounds: number,
 *   enabled: boolean]} EmitterRow
 * @typedef {[frame: number, sound: string, event: number, emitter: string,
 *   kind: "posted" | "dropped" | "stopping" | "finished", reason: string, refused: boolean]} JournalRow
 * @typedef {[x: number, z: number, forwardX: number, forwardZ: number]} ListenerRow
 * @typedef {{names: string[], voices: VoiceRow[], emitters: EmitterRow[], listeners: ListenerRow[],
 *   journal: JournalRow[], next: number}} WorldReport
 */

/**
 * @typedef {{project: Project, mix: Mix, values: Values, world: WorldReport}} Reports
 * @typedef {{name?: string, value?: string, emitter?: string, sound?: string, number?: number, position?: number[],
 *   on?: boolean, exclusive?: boolean, next?: number}} Fields
 */

/** The server has gone, or is another run's. */
export class OutOfReach extends Error {}

/** @param {string} verb @param {Fields} fields */
async function exchange(verb, fields) {
  const reply = await fetch("message", { method: "POST", body: JSON.stringify({ do: verb, ...fields }) })
    .then((response) => response.json())
    .catch((cause) => Promise.reject(new OutOfReach("Earshot is out of reach.", { cause })));
  if (reply.error) throw new Error(reply.error);
  return reply;
}

/** Commands where only the latest matters, as while a fader is dragged. */
const CONTINUOUS = new Set(["volume", "effect", "parameter", "move"]);

export class Connection {
  /** @type {{verb: string, fields: Fields, done: (ok: boolean) => void}[]} The first is under way. */
  #queue = [];
  #finished = 0;
  #onError;

  /** @param {(message: string) => void} onError Told why a command failed. */
  constructor(onError) {
    this.#onError = onError;
  }

  /**
   * Gives a report, and whether it is `settled`: it has seen every command, so controls may take its values.
   * @template {keyof Reports} Kind
   * @param {Kind} kind @param {Fields} [fields]
   * @returns {Promise<{report: Reports[Kind], settled: boolean}>}
   */
  async ask(kind, fields = {}) {
    const before = this.#finished;
    const report = await exchange(kind, fields);
    return { report, settled: this.#queue.length === 0 && this.#finished === before };
  }

  /**
   * Sends commands one at a time, in order.
   * @param {string} verb @param {Fields} [fields]
   * @returns {Promise<boolean>} Whether it was carried out.
   */
  send(verb, fields = {}) {
    const last = this.#queue.at(-1);
    const same = last?.verb === verb && last.fields.name === fields.name && last.fields.emitter === fields.emitter;
    if (same && this.#queue.length > 1 && CONTINUOUS.has(verb)) this.#queue.pop()?.done(false);
    return new Promise((done) => {
      if (this.#queue.push({ verb, fields, done }) === 1) void this.#drain();
    });
  }

  async #drain() {
    for (; this.#queue.length > 0; this.#queue.shift()) {
      const { verb, fields, done } = this.#queue[0];
      try {
        await exchange(verb, fields);
        done(true);
      } catch (error) {
        this.#onError(/** @type {Error} */ (error).message);
        done(false);
      }
      this.#finished++;
    }
  }
}
