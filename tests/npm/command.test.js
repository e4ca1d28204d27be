// The command `damka`, and the class `Engine` behind it.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readdirSync, rmSync, truncateSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import test from "node:test";
import { variants } from "damka";
import { Engine } from "damka/engine.js";
import { Output, PACKAGE, SEARCHES, checkSignals, native, withoutTimes, words } from "./support.js";

const COMMAND = join(PACKAGE, "../.bin/damka");

/** @param {string[] | Buffer} script */
function run(script, command = [COMMAND]) {
  const input = Array.isArray(script) ? script.join("\n") : script;
  const { stdout, stderr, status } = spawnSync(command[0], command.slice(1), { input, encoding: "utf8" });
  return { lines: stdout.trimEnd().split("\n"), stderr, status };
}

function start(t) {
  const [child, output] = [spawn(COMMAND), new Output()];
  t.after(() => child.kill());
  createInterface({ input: child.stdout }).on("line", output.add);
  return { child, output, send: (text) => child.stdin.write(`${text}\n`) };
}

test("every variant searches as the native program does", () => {
  const search = (name) => [`set-param name=variant value=${name}`, "new-game", "pos start", "level depth=6", "go think"];
  const script = ["set-param name=tt-size value=18", ...SEARCHES, "set-param name=bb-size value=4", ...variants.flatMap(search)];
  const { lines, status } = run(script);
  assert.equal(words(lines), Array(3 + variants.length).fill("done").join(" "));
  assert.deepEqual([withoutTimes(lines), status], [withoutTimes(native(script)), 0]);
});

test("the command obeys signals during a search, and quit", async (t) => {
  const { child, output, send } = start(t);
  await checkSignals(send, output);
  send("level infinite\npos start\ngo analyze\nquit");
  assert.deepEqual(await once(child, "close"), [0, null]);
  assert.equal(words(output.lines), "done");
});

test("an Engine on the caller's thread does the same", async () => {
  const output = new Output();
  const engine = new Engine(output.add);
  engine.send(SEARCHES.join("\n"));
  engine.send("init");
  assert.deepEqual(withoutTimes(await output.until("ready")), withoutTimes(native([...SEARCHES, "init"])));
  await checkSignals((text) => engine.send(text), output);
  engine.send("level infinite\ngo analyze");
  engine.end();
  assert.equal(await engine.ended, true);
  assert.equal(words(output.lines), "done");
});

test("the book's moves differ from one start to the next", () => {
  const script = ["set-param name=book-margin value=100", "level move-time=1", ...Array(25).fill("go think")];
  const [first, second] = [run(script).lines, run(script).lines];
  assert.ok(first.every((line) => /^done move=|^info depth=1 .* nodes=1 /.test(line)), first.join("\n"));
  assert.notDeepEqual(first, second);
});

test("a bad line gets one error, and the engine lives on", () => {
  const bad = ["pos fen=W:W3:B20", 'pos moves="32-', `pos ${"x".repeat(3 << 20)}`, "level depth=x", "set-param name=tt-size value=30"];
  const files = ["weights", "book-path", "bb-path"].map((name) => `set-param name=${name} value=mine`);
  for (const [lines, last] of [
    [bad, "done move=28x19x23"],
    [files, "done"],
  ]) {
    const output = run([...lines.flatMap((line) => [line, "ping"]), "pos fen=W:W28:B23", "level depth=1", "go"]).lines;
    assert.ok(words(output).startsWith("error pong ".repeat(lines.length)), output.join("\n"));
    assert.equal(output.at(-1), last);
  }
});

test("input may have any line ends, a byte-order mark, or be in UTF-16", () => {
  const text = "pos fen=W:W28:B23\r\nlegal\rping";
  const wide = (text) => Buffer.from(text, "utf16le");
  for (const input of [Buffer.from(`\uFEFF${text}`), wide(`\uFEFF${text}`), wide(text).swap16()]) {
    assert.deepEqual(run(input).lines, ['legal moves="28x19x23"', "pong"]);
  }
});

test("without memory for the table it says so, and plays with a small one", () => {
  const limited = (mebibytes) => [process.execPath, `--wasm-max-mem-pages=${16 * mebibytes}`, COMMAND];
  const { lines } = run(["init", "set-param name=tt-size value=19", "level depth=4", "go"], limited(56));
  assert.equal(words(lines), "error ready done");
  assert.match(lines[0], /cannot allocate a transposition table of 64 MB/);
  assert.match(lines.at(-1), /^done move=/);

  const starved = run(["init"], limited(5));
  assert.deepEqual([starved.lines[0], starved.status], ['error message="the engine has failed: out of memory"', 1]);
});

test("a damaged file is an error, and the other variants still play", (t) => {
  const copy = mkdtempSync(join(tmpdir(), "damka-"));
  t.after(() => rmSync(copy, { recursive: true }));
  cpSync(PACKAGE, copy, { recursive: true });
  const weights = readdirSync(join(copy, "data")).find((name) => /^english-.*weights$/.test(name));
  truncateSync(join(copy, "data", weights), 1000);
  const script = ["init", "level depth=2", "go", "set-param name=variant value=russian", "go"];
  const { lines } = run(script, [process.execPath, join(copy, "command.js"), "hub", "--variant", "English"]);
  assert.equal(words(lines), "error ready error done done");
  assert.match(lines[0], /cannot load english.weights: .* is damaged/);
  assert.match(lines.at(-1), /^done move=/);
});

test("it knows its version, and refuses what only the native program does", () => {
  assert.deepEqual(run([], [COMMAND, "--version"]).lines, run([], [process.env.DAMKA, "--version"]).lines);
  for (const wrong of ["play", "--depth", "--variant=chess"]) {
    const { stderr, status } = run([], [COMMAND, wrong]);
    assert.ok(status === 2 && stderr.includes(wrong.replace(/.*=/, "")), stderr);
  }
});
