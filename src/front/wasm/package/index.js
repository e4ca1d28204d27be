// The rules, FEN and PDN. `src/front/wasm/rules.rs` answers the questions.

import { instantiate } from "./module.js";

/** @typedef {"white" | "black"} Color */
/** @typedef {Color | "draw" | "playing"} Result */
/** @typedef {"no-move" | "no-piece" | "first-king" | "repetition" | "no-progress" | "ending-limit"} Reason */

/**
 * A playing square.
 * @typedef {object} Square
 * @property {string} name As PDN has it in this variant, such as `32` or `c3`.
 * @property {number} row From 0 at the top, as White sees the board.
 * @property {number} column From 0 at the left.
 * @property {{ color: Color, king: boolean } | null} piece
 */

/**
 * @typedef {object} Move
 * @property {string} pdn For people: `28x19`.
 * @property {string} hub As the engine writes it: `28x19x23`.
 * @property {string[]} route The square from which it starts, and each on which it lands.
 * @property {string[]} captured
 */

/**
 * @typedef {object} Position
 * @property {string} variant
 * @property {Square[]} squares
 * @property {number} size The number of rows, and of columns.
 * @property {Color} turn
 * @property {number} moveNumber
 * @property {string} fen PDN FEN, which other programs read.
 * @property {string} fenWithCounts Row FEN, which also holds the move number and the draw counts.
 * @property {Move[]} legalMoves A drawn game still has them, since not everyone applies every draw rule.
 * @property {Result} result
 * @property {Reason | null} reason Why the game is over.
 * @property {string} hubLine The `pos` line that gives an engine the whole game.
 */

/**
 * One game of a PDN file.
 * @typedef {object} PdnGame
 * @property {Game | null} game Its main line, if that can be replayed.
 * @property {string | null} error Why it cannot.
 * @property {string[]} warnings What was mended, or could not be checked.
 * @property {Record<string, string>} tags
 * @property {Result | null} result As the file gives it. `null` for a double forfeit or an unknown way of scoring.
 * @property {string} pdn Clean PDN with the comments and variations, or the original text if there is an error.
 */

let answer = "";
const module = await instantiate({ post: (text) => (answer = text) });

/**
 * @param {unknown} question
 * @param {string | Uint8Array} file
 */
function ask(question, file = "") {
  // Half a surrogate pair would make the JSON unreadable.
  const json = JSON.stringify(question, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
  module.layReady(json, file);
  try {
    module.exports.ask();
  } catch (error) {
    throw module.explain(error);
  }
  const { Ok, Err } = JSON.parse(answer);
  if (Err !== undefined) throw new Error(Err);
  return Ok;
}

/**
 * The names of the variants, international draughts first.
 * @type {readonly string[]}
 */
export const variants = Object.freeze(ask("variants"));

/** @type {(game: Game, history: Move[]) => Game} Sets the moves of a new game at once. */
let withHistory;

/** A position and the moves played from it. Whatever is refused throws an `Error` with the cause, and changes nothing. */
export class Game {
  /** @type {string} */
  #variant;
  /** @type {string} */
  #start;
  /** @type {Move[]} */
  #history = [];
  /** @type {Position | undefined} */
  #position;

  static {
    withHistory = (game, history) => {
      [game.#history, game.#position] = [history, undefined];
      return game;
    };
  }

  /**
   * @param {string} variant A name or an alias, in any letter case.
   * @param {string} fen PDN FEN, row FEN, a Hub string, or `start`.
   */
  constructor(variant = "international", fen = "start") {
    [this.#variant, this.#start] = [String(variant), String(fen)];
    this.#variant = this.position.variant;
  }

  /** @returns {string} One of {@link variants}. */
  get variant() {
    return this.#variant;
  }

  /** @returns {Position} A new object after each change. */
  get position() {
    return (this.#position ??= ask({ describe: this.#soFar() }));
  }

  /** @returns {Move[]} The moves played so far. */
  get history() {
    return [...this.#history];
  }

  /**
   * @param {Move | string} move A legal move, or its text in PDN or in Hub's form.
   * @returns {Move}
   */
  play(move) {
    const found = ask({ findMove: [this.#soFar(), String(Object(move).hub ?? move)] });
    this.#history.push(found);
    this.#position = undefined;
    return found;
  }

  /** @returns {Move | undefined} The move that was taken back, if there was one. */
  undo() {
    this.#position = undefined;
    return this.#history.pop();
  }

  /**
   * The game in PDN 3.0.
   * @param {Record<string, string | number | null | undefined>} tags Such as `White` and `Event`. One without a value is left out.
   *   Those for the result, variant and position are refused.
   * @param {Result} [result] For a game that ended off the board.
   * @returns {string}
   */
  toPdn(tags = {}, result) {
    const pairs = Object.entries(tags).flatMap(([name, value]) => (value === undefined || value === null ? [] : [[name, String(value)]]));
    return ask({ writePdn: [this.#soFar(), pairs, result ?? null] });
  }

  #soFar() {
    return { variant: this.#variant, start: this.#start, moves: this.#history.map((move) => move.hub) };
  }
}

/**
 * Reads every game of a PDN file, good or bad.
 * @param {string | Uint8Array | ArrayBuffer} file Bytes may be in any common text encoding.
 * @param {string} [variant] For games whose tags name none. Without it, the moves decide.
 * @returns {PdnGame[]}
 */
export function readPdn(file, variant) {
  const contents = file instanceof ArrayBuffer ? new Uint8Array(file) : file;
  if (typeof contents !== "string" && !ArrayBuffer.isView(contents)) throw new TypeError("readPdn takes a string or bytes");
  // The mark settles the encoding, which is otherwise guessed.
  const marked = typeof contents === "string" ? contents.replace(/^\uFEFF?/, "\uFEFF") : contents;
  return ask({ readPdn: variant ?? null }, marked).map((/** @type {any} */ { game, tags, ...rest }) => ({
    game: game && withHistory(new Game(game.variant, game.start), game.history),
    tags: Object.fromEntries(tags),
    ...rest,
  }));
}
