// The rules, FEN and PDN.

import assert from "node:assert/strict";
import test from "node:test";
import { Game, readPdn, variants } from "damka";
import { native } from "./support.js";

/** @type {(game: Game, depth: number) => number} */
function perft(game, depth) {
  const moves = game.position.legalMoves;
  if (depth === 1) return moves.length;
  let count = 0;
  for (const move of moves) {
    game.play(move);
    count += perft(game, depth - 1);
    game.undo();
  }
  return count;
}

test("the moves add up to the published counts", () => {
  assert.deepEqual([perft(new Game(), 4), perft(new Game("english"), 4)], [4265, 1469]);
});

test("a game of each variant reads back from PDN, and an engine sees the same position", () => {
  const games = variants.map((variant) => {
    const game = new Game(variant);
    for (let ply = 0; ply < 40 && game.position.result === "playing"; ply += 1) {
      const moves = game.position.legalMoves;
      game.play(moves[(ply * 7) % moves.length].pdn);
    }
    const [read] = readPdn(game.toPdn({ White: 'Zoë "]', Round: 3 }));
    assert.deepEqual([read.game.position, read.game.history], [game.position, game.history]);
    assert.deepEqual([read.tags.White, read.tags.Round, read.error], ['Zoë "]', "3", null]);
    return game.position;
  });
  const answers = native(games.flatMap((it) => ["pos start", `set-param name=variant value=${it.variant}`, it.hubLine, "legal"]));
  assert.deepEqual(answers, games.map((it) => `legal moves="${it.legalMoves.map((move) => move.hub).join(" ")}"`));
});

test("a position has what a page needs to draw it", () => {
  const game = new Game(" Russian", "W:Wc3:Bd4,Kf6");
  assert.equal(game.variant, "russian");
  const pieces = game.position.squares.filter((square) => square.piece);
  assert.deepEqual(pieces[0], { name: "f6", row: 2, column: 5, piece: { color: "black", king: true } });
  const { pdn, route, captured } = game.play("c3:g7");
  assert.deepEqual([pdn, route, captured], ["c3:g7", ["c3", "e5", "g7"], ["d4", "f6"]]);
  assert.deepEqual([game.position.result, game.position.reason], ["white", "no-piece"]);
  assert.equal(game.undo().pdn, "c3:g7");
  assert.deepEqual([game.undo(), game.position.turn], [undefined, "white"]);
  assert.match(game.toPdn({}, "draw"), /\[Result "1\/2-1\/2"\]/);
});

test("what is refused names its cause and changes nothing", () => {
  const game = new Game();
  assert.throws(() => game.play("32-22"), /32-22 is illegal/);
  assert.throws(() => game.play(undefined), /cannot read the move/);
  assert.throws(() => game.play(5), /'5'/);
  assert.doesNotMatch(game.toPdn({ White: undefined, Black: null }), /undefined|null/);
  assert.throws(() => game.play("\uD800"), /cannot read the move/);
  assert.throws(() => game.toPdn({ FEN: "start" }), /cannot set the tag 'FEN'/);
  assert.throws(() => game.toPdn({}, "2-1"), /expected a result/);
  assert.throws(() => new Game("chess"), /unknown variant 'chess'/);
  assert.throws(() => new Game("english", "W:W33:B1"), /no square 33/);
  assert.throws(() => readPdn(7), /a string or bytes/);
  assert.deepEqual([game.history, game.position.legalMoves.length], [[], 9]);
});

test("a file gives its good games and its bad ones, in any encoding", () => {
  const text = '[White "Müller"]\n1. 32-28 {sharp} 19-23 2-0\n\n[White "B"]\n1. 32-22 *';
  for (const file of [text, Buffer.from(text, "latin1"), new Uint8Array(Buffer.from(`\uFEFF${text}`, "utf16le")).buffer]) {
    const [good, bad] = readPdn(file, "international");
    assert.deepEqual([good.tags.White, good.result, good.game.history.length], ["Müller", "white", 2]);
    assert.match(good.pdn, /\{sharp\}/);
    assert.deepEqual([bad.game, bad.error.split(":")[0]], [null, "line 5"]);
  }
});
