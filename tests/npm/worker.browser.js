// The worker and the example page, in the browser that `TEST_BROWSER` names.

import assert from "node:assert/strict";
import test from "node:test";
import { sees, visit } from "./browser.js";
import { serve, startWorker } from "./site.js";
import { SEARCHES, checkSignals, native, withoutTimes, words } from "./support.js";

const START = `W${"b".repeat(20)}${"e".repeat(10)}${"w".repeat(20)}`;
/** Lidraughts' page reads only the lines that have these fields, in this order. */
const INFO = /^info depth=\d+ mean-depth=\S+ score=\S+ nodes=\d+ (time=\S+ )?(nps=\S+ )?pv="?[\dx -]+"?$/;

/** What that page sends as soon as it has made the worker. */
const greeting = (variant, pieces) => [
  "hub",
  "set-param name=tt-size value=22",
  `set-param name=variant value=${variant}`,
  `set-param name=bb-size value=${pieces}`,
  "init",
];
const analysis = (position, depth) => [`pos pos=${position}`, "level move-time=90", `level depth=${depth}`, "go analyze"];

/** The names of the files of data that a site has served, without their hashes. */
const dataOf = (site) => site.requests.flatMap((path) => /^\/data\/(?!.*wasm)/.test(path) ? [path.slice(6).replace(/-\w+\./, ".")] : []).sort();

for (const script of ["worker.js", "old-worker.js"]) {
  test(`${script} follows lidraughts' order of lines, and searches as the native program does`, async (t) => {
    const site = await serve(t);
    const { page, output, post, send } = await startWorker(t, site, script);
    const lines = [...greeting("normal", 3), ...analysis(`${START} moves="32-28 18-23 37-32"`, 12)];
    await post(...lines);
    assert.equal(await page.evaluate(() => crossOriginIsolated), false);
    assert.match((await output.until("wait"))[0], /^id name=damka version=\S+ author=/);
    assert.deepEqual(await output.until("ready"), ["ready"]);
    const search = await output.until("done");
    assert.match(search.at(-1), /^done move=23-29/);
    assert.equal(search.filter((line) => INFO.test(line)).length, 12);
    assert.deepEqual(dataOf(site), ["international.tables", "international.weights"]);
    if (script === "old-worker.js") assert.ok(site.requests.some((path) => path.startsWith("/data/asyncify")));

    await post(...SEARCHES, "init");
    const all = [...search, ...(await output.until("ready"))];
    assert.deepEqual(withoutTimes(all), withoutTimes(native([...lines, ...SEARCHES, "init"])).slice(-all.length));
    await checkSignals(send, output);
  });
}

test("lidraughts' other variants load only their own data", async (t) => {
  const site = await serve(t);
  const { output, post } = await startWorker(t, site);
  const kings = `WeeeeB${"e".repeat(6)}b${"e".repeat(33)}Weeew`;
  await post(...greeting("frisian", 3), ...analysis(`${kings} wolf="W46=3 B05=1"`, 6), "legal");
  assert.equal((await output.until("legal")).at(-1), 'legal moves="50-44 50-45"');
  assert.deepEqual(dataOf(site), ["frisian.tables", "frisian.weights"]);

  // On 8x8 boards its squares are numbered as the string runs.
  const russian = `W${"b".repeat(12)}${"e".repeat(8)}${"w".repeat(12)} moves="22-18 11-15"`;
  await post("set-param name=numbering value=pydraughts-0.5");
  for (const [variant, position, move] of [
    ["bt", START, /move=3/],
    ["losing", START, /move=3/],
    ["russian", russian, /move=18x11x15/],
    ["brazilian", russian, /move=18x11x15/],
  ]) {
    await post("pos start", ...greeting(variant, 4), ...analysis(position, 6));
    assert.equal(words(await output.until("ready")).includes("error"), false);
    const search = await output.until("done");
    assert.match(search.pop(), move);
    assert.equal(search.filter((line) => INFO.test(line)).length, 6);
  }
});

test("bad messages and a table that is too large get one error each", async (t) => {
  const { output, post } = await startWorker(t, await serve(t));
  const bad = [7, null, { line: "go" }, "pos pos=Wxyz", `level ${"x".repeat(2 << 20)}`, "set-param name=tt-size value=27"];
  await post(...bad.flatMap((message) => [message, "ping"]), "pos start\r\nlevel depth=2\r\ngo\r\n");
  const lines = await output.until("done");
  assert.equal(words(lines), `${"error pong ".repeat(bad.length)}done`);
  assert.match(lines.at(-1), /^done move=/);
});

test("data that fails to load is an error, and is asked for again", async (t) => {
  const site = await serve(t);
  site.alter = (path, contents) => (path.endsWith(".weights") ? undefined : contents);
  const { output, post } = await startWorker(t, site);
  await post("init");
  assert.match((await output.until("ready"))[0], /^error message="cannot load international.weights/);

  site.alter = (path, contents) => (path.endsWith(".book") ? contents.subarray(0, 500) : contents);
  await post("level move-time=0.01", "go think");
  assert.match((await output.until("done")).join("\n"), /^error message="cannot load international.book.*\ndone$/);

  site.alter = undefined;
  await post("go think");
  assert.match((await output.until("done")).at(-1), /^done move=/);
});

for (const missing of [".wasm", "engine.js"]) {
  test(`without its ${missing} the worker answers each go with an error and done`, async (t) => {
    const site = await serve(t);
    site.alter = (path, contents) => (path.endsWith(missing) ? undefined : contents);
    const { output, post } = await startWorker(t, site);
    for (let round = 0; round < 2; round += 1) {
      await post("go think");
      assert.match((await output.until("done")).join("\n"), /^(error message="the engine has failed: .*out of reach"\n)+done$/);
    }
  });
}

test("quit closes the worker", async (t) => {
  const { page, output, post } = await startWorker(t, await serve(t));
  await post("level infinite", "go analyze", "quit", "ping");
  assert.equal(words(await output.until("done")), "done");
  // A second worker takes far longer to start than the first would to answer.
  await post("ping");
  await page.evaluate(() => {
    const second = new Worker("worker.js", { type: "module" });
    second.onmessage = ({ data }) => report(data);
    second.postMessage("init");
  });
  assert.deepEqual(await output.until("ready"), ["ready"]);
});

test("the example page plays", async (t) => {
  const site = await serve(t);
  const page = await visit(t, site.address);
  await page.goto(`${site.address}example/index.html`);
  for (const square of [32, 28]) await page.click(`[data-square="${square}"]`);
  await sees(page, "#pdn", /1\. 32-28 \d+-\d+/);
  await sees(page, "#status", "Your move.");

  await page.selectOption("[name=variant]", "russian");
  await page.selectOption("[name=side]", "black");
  await page.click("form button");
  await sees(page, "#pdn", /1\. [a-h]3-[a-h]4/);
  assert.equal(await page.locator("#board button").count(), 32);
});
