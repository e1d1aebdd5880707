// The world's report as objects, and the story of each post put together from the journal.

/**
 * @typedef {{handle: string, name: string, x: number, y: number, z: number, speed: number, sounds: number,
 *   enabled: boolean, heard: boolean}} Emitter
 * @typedef {{id: number, sound: string, event: string, clip: string, bus: string, emitter: string, status: string,
 *   gain: number, pitch: number, time: number, duration: number, looping: boolean,
 *   place: [x: number, z: number, distance: number] | null}} Voice
 * @typedef {{frame: number, sound: string, event: string, emitter: string, endFrame: number | null, reason: string,
 *   state: "playing" | "stopping" | "ended" | "refused", dropped: string}} Post
 */

const POSTS_KEPT = 5000;

export class World {
  /** @type {Voice[]} */
  voices = [];
  /** @type {Map<string, Emitter>} */
  emitters = new Map();
  /** @type {import("./protocol.js").ListenerRow[]} */
  listeners = [];
  /** @type {Post[]} The oldest first. */
  posts = [];
  /** The journal entry to ask for. */
  next = 0;
  /** @type {Map<string, Post>} Those that have not finished, by sound. */
  #open = new Map();

  /** @param {import("./protocol.js").WorldReport} report */
  update({ names, voices, emitters, listeners, journal, next }) {
    const before = this.emitters;
    this.emitters = new Map();
    for (const [handle, name, x, y, z, speed, sounds, enabled] of emitters)
      this.emitters.set(handle, { handle, name: name || `#${handle}`, x, y, z, speed, sounds, enabled, heard: false });
    /** @param {string} handle */
    const emitterName = (handle) => handle && ((this.emitters.get(handle) ?? before.get(handle))?.name ?? `#${handle}`);

    this.voices = voices.map((row) => {
      const [id, sound, event, clip, bus, handle, status, gain, pitch, time, duration, looping, place] = row;
      const source = this.emitters.get(handle);
      if (source && status === "real") source.heard = true;
      const named = { event: names[event], clip: names[clip], bus: names[bus], emitter: emitterName(handle) };
      return { id, sound, status, gain, pitch, time, duration, looping, place, ...named };
    });
    this.listeners = listeners;

    // The ends of some may be among the entries that the ring has lost.
    if (next - journal.length > this.next) this.#forgetOpenPosts();
    this.next = next;
    for (const row of journal) this.#record(row, names[row[2]], emitterName(row[3]));
    for (const old of this.posts.splice(0, this.posts.length - POSTS_KEPT))
      if (this.#open.get(old.sound) === old) this.#open.delete(old.sound);
  }

  #forgetOpenPosts() {
    const alive = new Set(this.voices.map((voice) => voice.sound));
    for (const post of this.#open.values())
      if (!alive.has(post.sound)) Object.assign(post, { state: "ended", reason: "unknown" });
  }

  /** @param {import("./protocol.js").JournalRow} row @param {string} event @param {string} emitter */
  #record([frame, sound, , , kind, reason, refused], event, emitter) {
    let post = this.#open.get(sound);
    if (kind === "posted") {
      post = { frame, sound, event, emitter, endFrame: null, reason: "", state: "playing", dropped: "" };
      this.posts.push(post);
      this.#open.set(sound, post);
    } else if (post && kind === "dropped") {
      post.dropped = reason;
    } else if (post && kind === "stopping") {
      Object.assign(post, { state: "stopping", reason });
    } else if (post) {
      Object.assign(post, { state: refused ? "refused" : "ended", reason, endFrame: frame });
      this.#open.delete(sound);
    }
  }
}
