// Asks for reports, each at its own pace, and hands them to the panels.
import { Audition } from "./audition.js";
import { Bar } from "./bar.js";
import { byId, setPressed, toast } from "./dom.js";
import { Inspector } from "./inspector.js";
import { SpaceMap } from "./map.js";
import { Mixer } from "./mixer.js";
import { Profiler } from "./profiler.js";
import { Connection, OutOfReach } from "./protocol.js";
import { clamp } from "./units.js";
import { World } from "./world.js";

const MIX_MS = 33;
const VALUES_MS = 80;
const RETRY_MS = 1000;

const connection = new Connection((message) => toast(message, true));
const bar = new Bar(connection);
const mixer = new Mixer(connection);
const inspector = new Inspector(connection);
const audition = new Audition(connection);
const profiler = new Profiler(connection, audition);
const map = new SpaceMap(connection, audition);
const world = new World();

/** @type {import("./protocol.js").Project | undefined} */
let project;
let frozen = false;

byId("freeze").addEventListener("click", () => setPressed(byId("freeze"), (frozen = !frozen)));

async function loadProject() {
  const { report } = await connection.ask("project");
  if (project && project.reloads !== report.reloads && byId("toast").hidden) toast("Project reloaded");
  if (project?.audition !== report.audition) audition.select(report.audition, false);
  project = report;
  profiler.sampleRate = report.sampleRate;
  map.rightHanded = report.rightHanded;
  bar.showProject(report);
  audition.showProject(report);
}

async function showMix() {
  const { report, settled } = await connection.ask("mix");
  if (report.reloads !== project?.reloads) await loadProject();
  bar.showLink(true);
  bar.showMix(report);
  mixer.show(report.buses, settled);
  const selected = report.buses.find((bus) => bus.name === mixer.selected);
  if (selected) inspector.showBus(selected);
  return MIX_MS + report.buses.length / 4;
}

async function showValues() {
  const [name, emitter] = [mixer.selected, audition.scope];
  const { report, settled } = await connection.ask("values", { name, emitter });
  if (name !== mixer.selected || emitter !== audition.scope) return 0;
  inspector.showValues(report, settled);
  if (settled) audition.showValues(report);
  map.showValues(report);
  return VALUES_MS;
}

async function showWorld() {
  const known = project;
  if (frozen || !known) return VALUES_MS;
  const { report } = await connection.ask("world", { next: world.next });
  if (frozen) return 0;
  world.update(report);
  if (!world.emitters.has(known.audition)) await loadProject();
  else if (!world.emitters.has(audition.emitter)) audition.select(known.audition, false);
  audition.showWorld(world);
  profiler.show(world);
  map.show(world);
  // Listing voices holds the engine's lock, so a long list is asked for less often.
  return clamp((report.voices.length + report.emitters.length) / 5, 50, 250);
}

/**
 * Runs a step for ever. A hidden tab gets no animation frames, so it asks for nothing.
 * @param {() => Promise<number>} step Gives the milliseconds from its start until the next.
 */
async function repeat(step) {
  for (;;) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    const wait = await step().catch((error) => {
      if (error instanceof OutOfReach) bar.showLink(false);
      else reportError(error);
      return RETRY_MS;
    });
    await new Promise((resume) => setTimeout(resume, start + wait - performance.now() - 8));
  }
}

for (const step of [showMix, showValues, showWorld]) void repeat(step);
