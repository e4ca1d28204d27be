// The dialog that replays a game of a match, and follows it while it is in play.

import { Board } from "./board.js";
import { messageOf, part, reasonText, request, resultText, toast, typed } from "./dom.js";
import { Viewer, nameplate, seating } from "./viewer.js";

export class Replayer {
  /** @type {Map<number, Replay>} Games that need no server. */
  kept = new Map();
  /** @type {Replay | null} */
  #game = null;
  #flipped = false;
  #isFetching = false;
  #dialog = typed("replay", HTMLDialogElement);
  #board = new Board(part("replay-board"));
  #viewer = new Viewer(
    part("replay-viewer"),
    (ply) => this.#show(ply, ply === this.#viewer.cursor + 1),
    () => {
      this.#flipped = !this.#flipped;
      this.#show(this.#viewer.cursor, false);
    },
  );

  /** @param {() => Layout} layout */
  constructor(layout) {
    this.layout = layout;
    document.onkeydown = (event) => {
      if (this.#dialog.open) this.#viewer.takeKey(event);
    };
  }

  /**
   * @param {number} id
   * @returns {Promise<Replay>}
   */
  async #fetch(id) {
    return this.kept.get(id) ?? (await request(`api/match/${id}`)).json();
  }

  /** @param {Heading} heading */
  async open({ id }) {
    try {
      const game = await this.#fetch(id);
      this.#dialog.showModal();
      this.#fill(game);
      this.#show(game.ending ? 0 : this.#viewer.last, false);
    } catch (error) {
      toast(messageOf(error));
    }
  }

  /**
   * @param {(Heading & { plies?: number })[]} news The games that are on the boards, or have just ended.
   */
  async follow(news) {
    const old = this.#game;
    const now = news.find(({ id }) => id === old?.id);
    if (!this.#dialog.open || !old || old.ending || !now || (now.plies === old.plies && !now.ending)) return;
    if (this.#isFetching && !now.ending) return;
    this.#isFetching = true;
    const game = await this.#fetch(old.id).catch(() => null);
    this.#isFetching = false;
    if (!game || game.id !== this.#game?.id || game.plies < this.#game.plies) return;
    const { cursor, last } = this.#viewer;
    this.#fill(game);
    if (cursor === last) this.#show(this.#viewer.last, this.#viewer.last === last + 1);
    else this.#viewer.point(cursor);
  }

  /** @param {Replay} game */
  #fill(game) {
    const { ending } = game;
    this.#game = game;
    part("replay-title").textContent = `Game ${game.number}`;
    part("replay-status").textContent = ending ? `${resultText(ending.result)}: ${reasonText(ending.termination)}` : "In play";
    part("replay-detail").textContent = ending?.detail ?? "";
    this.#viewer.fill(game.frames, this.layout().first);
  }

  /**
   * @param {number} ply
   * @param {boolean} animated
   */
  #show(ply, animated) {
    const game = this.#game;
    if (!game) return;
    this.#viewer.point(ply);
    this.#board.arrange(this.layout(), this.#flipped);
    this.#board.show(game.frames[ply], animated ? 0 : null);
    seating(this.#flipped).forEach((side, seat) => {
      part(seat ? "replay-bottom" : "replay-top").replaceChildren(...nameplate(side, game[side]));
    });
  }
}
