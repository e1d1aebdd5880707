// Requests that no browser would make, to a server that the test starts.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import net from "node:net";
import { test } from "node:test";
import { EARSHOT, Studio, tone } from "./harness.js";

const FILES = { "earshot.yaml": "events: {hum: {play: {clip: a.wav, loop: true}}}\n", "a.wav": tone(400) };

function request(url, { body, ...options } = {}) {
  return new Promise((resolve, reject) => {
    const method = body === undefined ? "GET" : "POST";
    http
      .request(url, { method, agent: false, ...options }, (response) => resolve(response.resume()))
      .on("error", reject)
      .end(body);
  });
}

const status = async (url, options) => (await request(url, options)).statusCode;

test("only the token, with our own Host and Origin, opens anything", async (t) => {
  const { url } = await new Studio(t, FILES).start();
  const { origin, port, pathname } = new URL(url);
  const body = '{"do": "mix"}';
  assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
  assert.equal(await status(`${url}message`, { body, headers: { origin } }), 200);
  assert.equal(await status(url, { headers: { host: `localhost:${port}` } }), 200);
  assert.match((await request(url)).headers["content-security-policy"], /default-src 'none'/);

  const nearMiss = pathname.replace(/.\/$/, (end) => (end === "0/" ? "1/" : "0/"));
  for (const path of ["/", "/main.js", "/message", nearMiss, `${pathname}../main.js`])
    assert.equal(await status(origin, { path }), 403, path);
  assert.equal(await status(`${origin}/message`, { body }), 403);
  for (const foreign of ["http://site.invalid", "null", "http://127.0.0.1:1", `${origin}.site.invalid`])
    assert.equal(await status(`${url}message`, { body, headers: { origin: foreign } }), 403, foreign);
  for (const host of [`site.invalid:${port}`, "localhost.site.invalid", "127.0.0.1:1@site.invalid"])
    assert.equal(await status(url, { headers: { host } }), 403, host);
  assert.equal(await status(`${url}earshot.yaml`), 404);
  assert.equal(await status(`${url}message`), 405);
  assert.equal(await status(url, { method: "OPTIONS" }), 405);
  assert.notEqual(new URL((await new Studio(t, FILES).start()).url).pathname, pathname);
});

test("a message's size is bounded", async (t) => {
  const { url } = await new Studio(t, FILES).start();
  const post = (body, headers) => status(`${url}message`, { body, headers });
  assert.equal(await post('{"do": "mix"}'.padEnd(16384)), 200);
  assert.equal(await post("", { "content-length": 16385 }), 413);
  assert.equal(await post("", { "content-length": 2 ** 40 }), 413);
  assert.equal(await post("{}", { "transfer-encoding": "chunked" }), 411);
});

test("pages that stall or vanish hold up nothing", async (t) => {
  const studio = await new Studio(t, FILES).start();
  const { port, pathname } = new URL(studio.url);
  const head = (length) => `POST ${pathname}message HTTP/1.1\r\nHost: localhost\r\nContent-Length: ${length}\r\n\r\n`;
  const neverRead = `GET ${pathname}map.js HTTP/1.1\r\nHost: localhost\r\n\r\n`.repeat(2000);
  const sockets = [];
  for (const text of ["GET /", `${head(100)}{`, neverRead, neverRead]) {
    const socket = net.connect(Number(port), "127.0.0.1").on("error", () => {});
    await once(socket, "connect");
    socket.pause().write(text);
    sockets.push(socket);
  }
  t.after(() => sockets.forEach((socket) => socket.destroy()));
  sockets[3].resetAndDestroy();
  assert.equal(await status(`${studio.url}message`, { body: '{"do": "post", "name": "hum"}' }), 200);
  await studio.hear({ 400: 0 });
});

test("a port in use, or a broken project, is an error that says so", async (t) => {
  const studio = await new Studio(t, { ...FILES, "bad.yaml": "busses:\n" }).start();
  const env = { ...process.env, SDL_AUDIODRIVER: "dummy" };
  const run = (...words) => spawnSync(EARSHOT, ["live", ...words], { cwd: studio.folder, env, encoding: "utf8" });
  const busy = run("earshot.yaml", "--port", new URL(studio.url).port);
  assert.deepEqual([busy.status, /error: cannot listen on 127.0.0.1/.test(busy.stderr)], [1, true]);
  const broken = run("bad.yaml");
  assert.deepEqual([broken.status, /bad.yaml:1:1: error/.test(broken.stderr)], [1, true]);
});
