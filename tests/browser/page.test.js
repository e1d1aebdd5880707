import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import { after, test } from "node:test";
import { EARSHOT, eventually, launchBrowser, Studio, tone } from "./harness.js";

const PROJECT = `# The test mix
parameters:
  hush: {min: 0, max: 10}
switches:
  note: {values: [low, high], default: low}
attenuations:
  flat: {volume_db: [[0, 0], [50, 0]], max_distance: 50}
buses:
  music:
    volume_db: -6 dB   # agreed with the composer
    effects: [{type: peak, frequency_hz: 400}]
  sfx:
    curves: [{parameter: hush, volume_db: [[0, 0], [10, -10]]}]
events:
  theme: {play: {clip: low.wav, loop: true}, bus: music}
  beep: {play: {clip: high.wav, loop: true}, bus: sfx}
  either: {play: {switch: note, cases: {low: low.wav, high: high.wav}, on_change: restart, loop: true}}
  hum: {play: {clip: low.wav, loop: true, attenuation: flat}, cooldown: 600}
states:
  place:
    cave: {mode: offset, buses: {music: -4}, transition: 0}
  scene:
    menu: {buses: {sfx: -20}, transition: 0}
`;
const FILES = { "earshot.yaml": PROJECT, "low.wav": tone(400), "high.wav": tone(1000) };

const browser = await launchBrowser();
after(() => browser.close());

async function begin(t, files = FILES, file = undefined) {
  const studio = await new Studio(t, files).start(file);
  const page = await studio.open(t, browser);
  const press = (name, options) => page.getByRole("button", { name, exact: true }).click(options);
  const type = async (name, text) => {
    await page.getByRole("textbox", { name, exact: true }).fill(text);
    await page.keyboard.press("Enter");
  };
  return { studio, page, press, type };
}

async function beginWithBothTones(t) {
  const parts = await begin(t);
  await parts.press("Post theme");
  await parts.press("Post beep");
  await parts.studio.hear({ 400: -6, 1000: 0 });
  return parts;
}

async function dragMiddle(page, locator, [fromX, fromY], [right, downward]) {
  const box = await locator.boundingBox();
  const [x, y] = [box.x + box.width / 2 + fromX, box.y + box.height / 2 + fromY];
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + right, y + downward, { steps: 4 });
  await page.mouse.up();
}

test("a fader changes the rendered audio, and the meter follows", async (t) => {
  const { studio, page, press, type } = await beginWithBothTones(t);
  const fader = page.getByRole("slider", { name: "music volume" });
  await dragMiddle(page, fader, [0, 0], [0, 40]);
  const dragged = Number(await fader.getAttribute("aria-valuenow"));
  assert.ok(dragged < -10, `the fader is at ${dragged}`);
  await studio.hear({ 400: dragged, 1000: 0 });

  await type("music volume", "−18 dB");
  await studio.hear({ 400: -18 });
  await page.getByRole("group", { name: "music" }).getByText("−30.0").waitFor();
  await fader.press("ArrowUp");
  await studio.hear({ 400: -17.5 });
  await type("music volume", "-3,5");
  await page.getByText('"-3,5" is not a number').waitFor();
  await press("Revert");
  await studio.hear({ 400: -6 });
});

test("solo and mute change the rendered audio", async (t) => {
  const { studio, press } = await beginWithBothTones(t);
  await press("Solo music");
  await studio.hear({ 400: -6, 1000: null });
  await press("Solo sfx");
  await studio.hear({ 400: -6, 1000: 0 });
  await press("Solo sfx", { modifiers: ["Alt"] });
  await studio.hear({ 400: null, 1000: 0 });
  await press("Clear solos");
  await studio.hear({ 400: -6, 1000: 0 });
  await press("Mute sfx");
  await studio.hear({ 400: -6, 1000: null });
});

test("parameters, switches and states are heard", async (t) => {
  const { studio, page, press, type } = await beginWithBothTones(t);
  await type("hush", "5");
  await press("place: cave");
  await studio.hear({ 400: -10, 1000: -5 });
  await page.getByRole("group", { name: "music" }).getByText("−4.0").waitFor();
  await press("Stop theme");
  await studio.hear({ 400: null, 1000: -5 });
  await press("Stop all");
  await press("Post either");
  await studio.hear({ 400: 0, 1000: null });
  await press("note: high");
  await studio.hear({ 400: null, 1000: 0 });
});

test("dragging the emitter pans its sound, and the profiler says why things are not heard", async (t) => {
  const { studio, page, press } = await begin(t);
  await press("Post hum");
  await studio.hear({ 400: -3 });
  const map = page.locator("#map");
  const ahead = (await map.boundingBox()).height / 12;
  await dragMiddle(page, map, [0, -ahead], [100, ahead]);
  await eventually(() => assert.ok(studio.level(400, 1) > studio.level(400, 0) + 30));
  await dragMiddle(page, map, [100, 0], [-900, 0]);
  await page.locator("#voices").getByText("virtual: too far").waitFor();
  await press("Post hum");
  await page.locator("#show-posts").click();
  await page.getByText("refused: cooldown").waitFor();
  await press("Stop all");
  await page.getByText("ended: stopped").waitFor();
});

test("a saved file reloads with no dropout, and a broken one shows its error", async (t) => {
  const { studio, page, press } = await beginWithBothTones(t);
  const from = studio.frames;
  studio.write(
    "earshot.yaml",
    PROJECT.replace("-6 dB", "-12").replace("events:", "events:\n  extra: {play: high.wav}"),
  );
  await studio.hear({ 400: -12, 1000: 0 });
  await page.getByRole("button", { name: "Post extra" }).waitFor();

  studio.write("earshot.yaml", PROJECT.replace("volume_db: -6", "volme_db: -6"));
  await page.getByText(/earshot\.yaml:10:5: error: .*volme_db/).waitFor();
  await studio.hear({ 400: -12, 1000: 0 });
  studio.write("earshot.yaml", PROJECT);
  await page.getByRole("alert").waitFor({ state: "hidden" });
  await studio.hear({ 400: -6, 1000: 0 });

  // Any gap or jump in two sines would stand out in their third difference.
  const s = studio.samples(from, studio.frames);
  const worst = s.reduce(
    (most, x, i) => (i < 3 ? 0 : Math.max(most, Math.abs(x - 3 * s[i - 1] + 3 * s[i - 2] - s[i - 3]))),
    0,
  );
  assert.ok(worst < 0.003, `a step of ${worst}`);

  studio.write("high.wav", tone(2000));
  await eventually(async () => {
    await press("Stop all");
    await press("Post beep");
    await page.waitForTimeout(400);
    assert.ok(studio.level(2000) > -1);
  });
});

test("Save mix writes what the page changed, and not what a state did", async (t) => {
  const { studio, page, press, type } = await beginWithBothTones(t);
  await press("scene: menu");
  await type("music volume", "-9.5");
  await type("music.peak.gain_db", "3");
  await type("master volume", "-1");
  await studio.hear({ 400: -7.5 });
  await press("Save mix (3)");
  await page.getByText("Mix saved").waitFor();
  const expected = PROJECT.replace("-6 dB", "-9.5 dB")
    .replace("frequency_hz: 400", "frequency_hz: 400, gain_db: 3")
    .replace("events:", "  master: {volume_db: -1}\nevents:");
  assert.equal(studio.read("earshot.yaml"), expected);
  await studio.hear({ 400: -7.5 });
  await eventually(async () => assert.ok(await page.getByRole("button", { name: "Save mix" }).isDisabled()));

  await press("Mute music");
  studio.write("earshot.yaml", "buses: {");
  await press("Save mix (1)");
  await page.getByText("the mix is not saved").waitFor();
  assert.equal(studio.read("earshot.yaml"), "buses: {");
});

test("names full of HTML are shown as text", async (t) => {
  const name = `<img src=x onerror="window['injected']=1"><script>alert(1)</script>&amp;'`;
  const project = {
    parameters: { [`${name}p`]: { unit: name } },
    switches: { [name]: { values: [name] } },
    buses: { [name]: { effects: [{ type: "delay", name }] } },
    events: { [name]: { play: { clip: "<b>.wav", loop: true }, bus: name } },
    states: { [name]: { [name]: {} } },
  };
  const { studio, page, press } = await begin(t, { "earshot.yaml": JSON.stringify(project), "<b>.wav": tone(400) });
  await press(`Post ${name}`);
  await press(`Mute ${name}`);
  for (const panel of ["#events", "#values", "#strips", "#bus-effects", "#voices"])
    await page.locator(panel).getByText(name).first().waitFor();
  await page.locator("#voices").getByText("<b>.wav").waitFor();
  await press("Save mix (1)");
  await page.getByText("Mix saved").waitFor();
  assert.equal(JSON.parse(studio.read("earshot.yaml")).buses[name].mute, true);

  studio.write("earshot.yaml", "buses: {a: {parent: '<img src=x>'}}");
  await page.getByRole("alert").getByText("<img src=x>").waitFor();
  assert.equal(await page.locator("img, script").count(), 2);
  assert.equal(await page.evaluate(() => window.injected), undefined);
});

test("4,000 sounds need only the rows in view, and a scene stops and plays again", async (t) => {
  const scene = `project: earshot.yaml
duration: 600
emitters: {car: {position: [5, 0, 5]}}
steps:
  - {set: hush, value: 7, scope: car}
  - {post: beep, from: car, volume_db: -60, every: 0.0002, count: 3999}
  - {at: 0.9, post: theme}
`;
  const { page, press } = await begin(t, { ...FILES, "many.yaml": scene }, "many.yaml");
  await page.getByRole("button", { name: "Voices 4000" }).waitFor();
  assert.ok((await page.locator("#voices .row").count()) < 30);
  await press("Event");
  await page.locator("#voices .scroller").evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await page.locator("#voices").getByText("theme").waitFor();
  await page.locator("#row-filter").fill("THEME real");
  await eventually(async () => assert.equal(await page.locator("#voices .row").count(), 1));

  await page.locator("#row-filter").fill("");
  await page.locator("#show-emitters").click();
  await page.locator("#emitters").getByText("car").click();
  await eventually(async () => assert.equal(await page.locator("#card").textContent(), "carhush7"));
  await press("Stop scene");
  await page.getByRole("button", { name: "Voices 0" }).waitFor();
  await press("Play scene");
  await page.getByRole("button", { name: "Voices 4000" }).waitFor();
});

test("a scene repeats, and each pass starts afresh", async (t) => {
  const scene = `project: earshot.yaml
duration: 1
steps:
  - {post: beep}
  - {at: 0.8, bus: sfx, paused: true}
  - {at: 0.8, state: menu}
`;
  const { studio, page, type } = await begin(t, { ...FILES, "short.yaml": scene }, "short.yaml");
  await type("master volume", "-2");
  await page.getByRole("button", { name: /^Posts ([3-9]|\d\d)/ }).waitFor();
  await studio.hear({ 1000: -2 });
});

test("a folder of sounds is heard after init and live, and the page says when Earshot has gone", async (t) => {
  const studio = new Studio(t, { "ping.wav": tone(1000) });
  execFileSync(EARSHOT, ["init", "."], { cwd: studio.folder, stdio: "ignore" });
  const page = await (await studio.start(".")).open(t, browser);
  await page.getByRole("button", { name: "Post ping" }).click();
  await eventually(() => assert.ok(studio.samples(0, studio.frames).some((sample) => sample > 0.2)));
  await studio.stop();
  await page.getByText("Disconnected").waitFor();
  assert.deepEqual(fs.readdirSync(studio.folder).sort(), ["earshot.yaml", "ping.wav"]);
});

test("a browser with no token, or on a foreign page, is refused", async (t) => {
  const { studio, page } = await beginWithBothTones(t);
  const other = await browser.newPage();
  t.after(() => other.close());
  assert.equal((await other.goto(new URL("/", studio.url).href)).status(), 403);

  // Even with the token: this page's origin is another port of this machine.
  const foreign = http.createServer((_, response) => response.end("elsewhere"));
  await new Promise((listening) => foreign.listen(0, "127.0.0.1", listening));
  t.after(() => foreign.close().closeAllConnections());
  await other.goto(`http://127.0.0.1:${foreign.address().port}/`);
  const network = await other.context().newCDPSession(other);
  const statuses = [];
  network.on("Network.responseReceivedExtraInfo", ({ statusCode }) => statuses.push(statusCode));
  await network.send("Network.enable");
  const body = JSON.stringify({ do: "mute", name: "master", on: true });
  await other.evaluate(
    (request) => fetch(request.url, { method: "POST", mode: "no-cors", body: request.body }).catch(() => {}),
    { url: `${studio.url}message`, body },
  );
  await eventually(() => assert.ok(statuses.includes(403), `${statuses}`));
  await page.bringToFront();
  await page.getByRole("button", { name: "Mute sfx" }).click();
  await studio.hear({ 400: -6, 1000: null });
});
