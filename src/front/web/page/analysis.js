// The engine's lines for the position on the board, and its score for every position of the game.

import { search, upTo } from "./api.js";
import { capital, complain, html, part, typed } from "./dom.js";
import { scoreText, share } from "./viewer.js";

/** @import { Board } from "./board.js" */
/** @import { Viewer } from "./viewer.js" */

/** Seconds. A tab that is forgotten should not keep a core busy. */
const LONGEST = 30;
const GLANCE = 0.04;
/** @type {Record<string, number>} */
const FINAL_SCORES = { white: 100, draw: 0, black: -100 };

export class Analysis {
  #position = new AbortController();
  #survey = new AbortController();

  /**
   * @param {Board} board
   * @param {Viewer} viewer
   * @param {(move: Move) => void} play
   */
  constructor(board, viewer, play) {
    this.board = board;
    this.viewer = viewer;
    this.play = play;
  }

  stop() {
    this.#position.abort();
    this.#survey.abort();
  }

  /**
   * @param {Game} game
   * @param {number} ply
   */
  examine(game, ply) {
    this.#position.abort();
    const { signal } = (this.#position = new AbortController());
    const frame = game.frames[ply];
    const lines = Number(typed("line-count", HTMLSelectElement).value);
    part("lines").style.setProperty("--lines", String(lines));
    part("lines").replaceChildren();
    part("depth").textContent = frame.outcome ? "" : "Thinking…";
    if (frame.outcome) return setBar(FINAL_SCORES[frame.outcome[0]]);
    const show = (/** @type {SearchReport} */ report) => {
      frame.score = report.lines[0].score;
      setBar(frame.score);
      this.viewer.drawGraph();
      this.#list(report);
    };
    search(upTo(game.line, ply), { seconds: LONGEST, lines }, signal, show).catch(complain);
  }

  /** @param {SearchReport} report */
  #list({ depth, nodes, lines }) {
    const count = new Intl.NumberFormat("en", { notation: "compact" }).format(nodes);
    part("depth").textContent = `Depth ${depth} · ${count} nodes`;
    // The question which route a capture takes has its own arrows.
    if (!document.querySelector(".routes:not([hidden])")) this.board.drawArrows(lines.map((line) => line.move));
    lines.forEach(({ score, winner, plies, move, pv }, rank) => {
      // A row that was replaced between press and release would lose the click.
      const row = part("lines").children[rank] ?? part("lines").appendChild(html("button", { class: "line" }));
      if (!(row instanceof HTMLElement)) return;
      const moves = plies === null ? "" : ` in ${Math.ceil(plies / 2)}`;
      row.title = winner ? `${capital(winner)} wins${moves}` : "In men, for White";
      row.onclick = () => this.play(move);
      row.replaceChildren(
        html("span", { class: score < 0 ? "score black" : "score white" }, scoreText(score) + moves),
        html("span", { class: "pv" }, html("b", {}, pv[0]), ` ${pv.slice(1).join(" ")}`),
      );
    });
  }

  /**
   * Fills in the graph.
   * @param {Game} game
   */
  async survey(game) {
    this.#survey.abort();
    const { signal } = (this.#survey = new AbortController());
    for (const [ply, frame] of game.frames.entries()) {
      if (frame.outcome) frame.score = FINAL_SCORES[frame.outcome[0]];
      if (frame.score === undefined) {
        const report = await search(upTo(game.line, ply), { seconds: GLANCE }, signal);
        frame.score ??= report?.lines[0].score;
      }
      this.viewer.drawGraph();
    }
  }
}

/** @param {number} score */
function setBar(score) {
  part("bar").style.setProperty("--share", `${100 * share(score)}%`);
}
