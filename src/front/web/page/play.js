// The page of `damka serve`. It holds the game as a list of moves, and has the server describe it after each change.

import { Analysis } from "./analysis.js";
import { describe, search, upTo } from "./api.js";
import { Board } from "./board.js";
import { capital, complain, furnish, part, reasonText, recall, resultText, store, typed } from "./dom.js";
import { acceptFiles, copy, save } from "./files.js";
import { Input } from "./input.js";
import { Viewer, nameplate, seating } from "./viewer.js";

/** Seconds for the engine's move, and the fewest milliseconds before it is shown. */
const THINKING = 1;
const COURTESY = 300;

/**
 * What a reload brings back.
 * @typedef {object} State
 * @property {Sheet} sheet
 * @property {{ sheet: Sheet, ply: number, person: Side | null } | null} main The game that a side line has left.
 * @property {Side | null} person None in a game that was opened or changed in analysis.
 * @property {boolean} analysing
 * @property {boolean} flipped
 * @property {number} skill
 */

/** @type {State} */
let state = { sheet: blank(null), main: null, person: "white", analysing: false, flipped: false, skill: 4 };
/** @type {Game} */
let game;
let thought = new AbortController();
let changes = 0;
/** @type {Promise<unknown>} Settles once the server has answered the latest change. */
let answered = Promise.resolve();

const board = new Board(part("board"));
const viewer = new Viewer(part("viewer"), (ply) => show(ply, ply === viewer.cursor + 1 ? 0 : null), flip);
const input = new Input(board, (move, reached) => play(move.pdn, reached), play);
const analysis = new Analysis(board, viewer, (move) => play(move.pdn));
const skill = typed("skill", HTMLSelectElement);

/**
 * @param {string | null} variant
 * @returns {Sheet}
 */
function blank(variant) {
  return { line: { variant, start: "start", moves: [] }, tags: [], comments: [], marks: [], result: null, pdn: null };
}

/**
 * The game up to a ply, and then other moves.
 * @param {number} ply
 * @param {string[]} moves
 * @returns {Sheet}
 */
function branch(ply, ...moves) {
  const { line, tags, comments, marks } = state.sheet;
  return {
    ...blank(null),
    line: { ...line, moves: [...line.moves.slice(0, ply), ...moves] },
    tags,
    comments: comments.filter(([after]) => after <= ply),
    marks: marks.slice(0, ply),
  };
}

/** The game to come back to, if the line is left at the position on the board. */
function mainLine() {
  const { sheet, person, main } = state;
  const present = sheet.line.moves.length ? { sheet, person, ply: viewer.cursor } : null;
  return person ? (present ?? main) : (main ?? present);
}

/**
 * Changes nothing if the server refuses the game.
 * @param {Partial<State>} wanted
 * @param {number} ply The position to show.
 * @param {number | null} from Where to animate its move from.
 */
async function change(wanted, ply = Infinity, from = null) {
  const turn = ++changes;
  const sheet = wanted.sheet ?? state.sheet;
  const asked = describe(sheet);
  answered = Promise.allSettled([asked]);
  const described = await asked;
  if (turn !== changes) return;
  if (game?.line.variant === described.line.variant) {
    const scores = new Map(game.frames.map(({ fen, score }, at) => [at + fen, score]));
    described.frames.forEach((frame, at) => (frame.score = scores.get(at + frame.fen)));
  }
  game = described;
  state = { ...state, ...wanted, sheet: { ...sheet, line: game.line } };
  store("sessionStorage", "game", state);
  thought.abort();
  thought = new AbortController();
  analysis.stop();
  document.body.dataset.mode = state.analysing ? "analyse" : "play";
  part("play").ariaPressed = String(!state.analysing);
  part("analyse").ariaPressed = String(state.analysing);
  part("variant").textContent = capital(game.layout.variant);
  part("return").hidden = !state.main || Boolean(state.person);
  viewer.fill(game.frames, game.layout.first, sheet);
  show(Math.min(ply, viewer.last), from);
  if (state.analysing) analysis.survey(game).catch(complain);
  else if (isEngineTurn()) reply(thought.signal).catch(giveUp);
}

/** @param {unknown} error Why the engine has not moved. */
function giveUp(error) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  part("status").textContent = "No reply: press Play to try again";
  complain(error);
}

function isEngineTurn() {
  const { turn, outcome } = game.frames[viewer.last];
  return !state.analysing && !outcome && turn !== state.person;
}

/** Whether the person may move in the position on the board. */
function mayMove() {
  const { turn, outcome } = game.frames[viewer.cursor];
  return !outcome && (state.analysing || turn === state.person);
}

/**
 * @param {number} ply
 * @param {number | null} from
 */
function show(ply, from = null) {
  const frame = game.frames[ply];
  viewer.point(ply);
  board.arrange(game.layout, state.flipped);
  board.show(frame, from);
  board.drawArrows([]);
  board.root.classList.toggle("flipped", state.flipped);
  input.offer(mayMove() ? frame.legal : [], frame.turn);
  seating(state.flipped).forEach((side, seat) => {
    const strip = part(seat ? "bottom" : "top");
    strip.replaceChildren(...nameplate(side, nameOf(side)));
    strip.classList.toggle("to-move", side === frame.turn && !frame.outcome);
  });
  part("status").textContent = status(ply);
  part("status").classList.toggle("over", Boolean(frame.outcome));
  typed("hint", HTMLButtonElement).disabled = !mayMove();
  typed("undo", HTMLButtonElement).disabled = lastChoice() < 0;
  if (state.analysing) analysis.examine(game, ply);
}

/** @param {Side} side */
function nameOf(side) {
  if (state.person) return side === state.person ? "You" : `damka, level ${state.skill}`;
  return state.sheet.tags.find(([tag, name]) => tag === capital(side) && name.trim())?.[1] ?? capital(side);
}

/** @param {number} ply */
function status(ply) {
  const { turn, outcome, legal } = game.frames[ply];
  const { result } = state.sheet;
  if (outcome) return `${resultText(outcome[0])}: ${reasonText(outcome[1])}`;
  if (ply === viewer.last && ply > 0 && result && result !== "playing") return resultText(result);
  if (ply === viewer.last && isEngineTurn()) return "damka is thinking…";
  const whose = !state.analysing && mayMove() ? "Your move" : `${capital(turn)} to move`;
  return legal[0]?.taken ? `${whose}: a capture is due` : whose;
}

/**
 * @param {string} text A move that may be illegal, in which case the server says why.
 * @param {number} reached
 * @returns {Promise<boolean>} Whether it was played.
 */
async function play(text, reached = 0) {
  const ply = viewer.cursor;
  const sheet = branch(ply, text);
  const isAside = state.analysing && (ply < viewer.last || state.person || state.sheet.pdn);
  try {
    // The game's own next move, however it is spelled, starts no side line.
    const next = state.analysing && game.line.moves[ply];
    if (next && (await describe(sheet)).line.moves[ply] === next) show(ply + 1, reached);
    else await change(isAside ? { sheet, main: mainLine(), person: null } : { sheet }, ply + 1, reached);
    return true;
  } catch (error) {
    show(viewer.cursor);
    complain(error);
    return false;
  }
}

/** @param {AbortSignal} signal */
async function reply(signal) {
  const [report] = await Promise.all([
    search(game.line, { seconds: THINKING, skill: state.skill }, signal),
    board.settled().then(() => new Promise((done) => setTimeout(done, COURTESY))),
  ]);
  // The move would otherwise overtake a change that the person has just asked for.
  for (let seen = -1; seen !== changes; await answered) seen = changes;
  if (!report || signal.aborted) return;
  const from = viewer.cursor === viewer.last ? 0 : null;
  await change({ sheet: branch(viewer.last, report.lines[0].move.pdn) }, Infinity, from);
}

async function hint() {
  const ply = viewer.cursor;
  const report = await search(upTo(game.line, ply), { seconds: THINKING / 2 }, thought.signal);
  if (report && ply === viewer.cursor) board.drawArrows([report.lines[0].move]);
}

/** The last position in which the person has moved, or -1. */
function lastChoice() {
  return game.frames.findLastIndex(({ turn }, ply) => ply < viewer.last && turn === state.person);
}

function flip() {
  state.flipped = !state.flipped;
  store("sessionStorage", "game", state);
  show(viewer.cursor);
}

/** Goes on with the person's game or, if there is none, starts one from the position on the board. */
function resume() {
  if (state.person) return change({ analysing: false });
  const person = game.frames[viewer.cursor].turn;
  const sheet = { ...branch(viewer.cursor), tags: [] };
  return change({ analysing: false, sheet, main: mainLine(), person, flipped: person === "black" });
}

async function saveGame() {
  const { sheet, person } = state;
  const date = new Date().toLocaleDateString("sv").replaceAll("-", ".");
  /** @type {[string, string][]} */
  const players = [["Date", date], ["White", nameOf("white")], ["Black", nameOf("black")]];
  save(sheet.pdn ?? (await describe(person ? { ...sheet, tags: players } : sheet).catch(() => game)).pdn);
}

function offerNewGame() {
  const [dialog, variant] = [typed("new-dialog", HTMLDialogElement), typed("new-variant", HTMLSelectElement)];
  const form = typed("new-form", HTMLFormElement);
  variant.append(...game.variants.map((name) => new Option(capital(name), name)));
  part("new").onclick = part("variant").onclick = () => {
    variant.value = game.layout.variant;
    dialog.showModal();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    const side = new FormData(form).get("side");
    const person = side === "white" || side === "black" ? side : null;
    part("games").hidden = true;
    dialog.close();
    const sheet = blank(variant.value);
    change({ sheet, main: null, person, analysing: !person, flipped: person === "black" }).catch(complain);
  };
}

function connect() {
  /** @type {Record<string, () => unknown>} */
  const actions = {
    play: resume,
    analyse: () => change({ analysing: true }, viewer.cursor),
    undo: () => change({ sheet: branch(lastChoice()) }),
    return: () => {
      const { ply, ...main } = state.main ?? { ply: 0 };
      return change({ ...main, main: null, analysing: true }, ply);
    },
    hint,
    save: saveGame,
    copy: () => copy(game.frames[viewer.cursor].fen),
  };
  for (const [id, action] of Object.entries(actions)) {
    part(id).onclick = () => Promise.resolve(action()).catch(complain);
  }
  for (let level = 0; level <= game.full_skill; level++) {
    const remark = level === 0 ? ", beginner" : level === game.full_skill ? ", full strength" : "";
    skill.append(new Option(`Level ${level}${remark}`, String(level), false, level === state.skill));
  }
  skill.onchange = () => change({ skill: Number(skill.value) }, viewer.cursor).catch(complain);
  part("line-count").onchange = () => show(viewer.cursor);
  const typedMove = typed("typed", HTMLInputElement);
  part("type-form").onsubmit = (event) => {
    event.preventDefault();
    if (!typedMove.value.trim()) return;
    if (!mayMove()) return complain(status(viewer.cursor));
    const text = typedMove.value;
    typedMove.value = "";
    play(text.trim()).then((isPlayed) => {
      if (isPlayed || typedMove.value) return;
      typedMove.value = text;
      typedMove.select();
    });
  };
  document.onkeydown = (event) => {
    if (!document.querySelector("dialog[open]")) viewer.takeKey(event);
  };
  offerNewGame();
  part("open-variant").append(...game.variants.map((name) => new Option(capital(name), name)));
  acceptFiles(
    () => game.layout.variant,
    (sheet) => change({ sheet, main: null, person: null, analysing: true, flipped: false }, 0),
    () => !(state.person && state.sheet.line.moves.length) || confirm("Leave the game in progress?"),
  );
}

furnish();
// What an older version has stored may be of no use.
await change(recall("sessionStorage", "game") ?? {}).catch(() => change({})).then(connect, complain);
