// Draws a board, and animates the moves that it is given.

import { html, svg } from "./dom.js";

/** @type {Record<string, string>} */
const PIECES = { w: "white man", b: "black man", W: "white king", B: "black king" };
/** In milliseconds. */
const HOP = 200;

export class Board {
  /** @type {Layout} */
  layout = { variant: "", size: 1, first: "white", squares: [] };
  flipped = false;
  /** @type {HTMLElement[]} */
  squares = [];
  /** @type {Map<number, HTMLElement>} */
  pieces = new Map();
  #grid = html("div", { class: "squares" });
  #layer = html("div", { class: "pieces" });
  #arrows = svg("svg", { class: "arrows" });
  /** @type {Animation[]} */
  #animations = [];

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    root.append(this.#grid, this.#layer, this.#arrows);
  }

  /**
   * Leaves the board empty if anything changes.
   * @param {Layout} layout
   * @param {boolean} flipped
   */
  arrange(layout, flipped) {
    if (layout.variant === this.layout.variant && flipped === this.flipped) return;
    this.layout = layout;
    this.flipped = flipped;
    this.root.style.setProperty("--size", String(layout.size));
    this.root.classList.toggle("every-square", layout.squares.length === layout.size ** 2);
    this.#arrows.setAttribute("viewBox", `-0.5 -0.5 ${layout.size} ${layout.size}`);
    this.squares = layout.squares.map(({ name }, square) => {
      const [x, y] = this.point(square);
      const element = html("div", { class: (x + y) % 2 ? "square odd" : "square", "data-name": name });
      element.style.gridArea = `${y + 1} / ${x + 1}`;
      return element;
    });
    this.#grid.replaceChildren(...this.squares);
    this.#layer.replaceChildren();
    this.pieces.clear();
  }

  /**
   * The column and row on the screen.
   * @param {number} square
   */
  point(square) {
    const { row, column } = this.layout.squares[square];
    const last = this.layout.size - 1;
    return this.flipped ? [last - column, last - row] : [column, row];
  }

  /**
   * @param {HTMLElement} piece
   * @param {number[]} point
   */
  put(piece, point) {
    piece.style.translate = offset(point);
  }

  /**
   * @param {Frame} frame
   * @param {number | null} from The place in the last move's route to animate it from.
   * @param {number} longest The most milliseconds that this may take.
   */
  show(frame, from = null, longest = 1400) {
    for (const animation of this.#animations.splice(0)) animation.finish();
    const { move } = frame;
    const before = new Map(this.pieces);
    const wasKing = move && before.get(move.route[0])?.classList.contains("king");
    this.pieces.clear();
    [...frame.board].forEach((letter, square) => {
      if (letter === ".") return;
      const piece = before.get(square) ?? this.#layer.appendChild(html("div"));
      before.delete(square);
      piece.className = `piece ${PIECES[letter]}`;
      piece.dataset.on = this.layout.squares[square].name;
      this.put(piece, this.point(square));
      this.pieces.set(square, piece);
    });
    this.mark("last", move?.route ?? []);
    if (move && from !== null && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
      this.#animate(move, from, longest, before, wasKing === false);
    }
    for (const piece of before.values()) piece.remove();
  }

  /**
   * @param {Move} move
   * @param {number} from
   * @param {number} longest
   * @param {Map<number, HTMLElement>} gone The pieces that it takes out of this, it removes itself.
   * @param {boolean} wasMan
   */
  #animate(move, from, longest, gone, wasMan) {
    const points = move.route.slice(from).map((square) => this.point(square));
    const hop = Math.min(HOP, longest / points.length);
    const travel = hop * (points.length - 1);
    const mover = this.pieces.get(move.route[move.route.length - 1]);
    if (!mover) return;
    const steps = points.map((point) => ({ translate: offset(point), zIndex: 2, easing: "ease-in-out" }));
    this.#animations.push(mover.animate(steps, travel));
    if (wasMan && mover.classList.contains("king")) {
      /** @type {KeyframeAnimationOptions} */
      const timing = { pseudoElement: "::after", delay: travel, duration: hop, fill: "backwards" };
      this.#animations.push(mover.animate({ scale: [0, 1.3, 1] }, timing));
    }
    for (const square of move.taken ?? []) {
      const victim = gone.get(square);
      if (!victim) continue;
      gone.delete(square);
      delete victim.dataset.on;
      // It pales as it is jumped, and leaves when the move is over.
      const duration = travel + hop;
      const passed = Math.max(0, this.hopOver(move, square) - from + 0.5) * hop;
      const fading = victim.animate(
        [
          { opacity: 1, offset: 0 },
          { opacity: 1, offset: passed / duration },
          { opacity: 0.45, offset: (passed + hop / 2) / duration },
          { opacity: 0.45, offset: Math.max(travel, passed + hop / 2) / duration },
          { opacity: 0, offset: 1 },
        ],
        { duration, fill: "forwards" },
      );
      fading.onfinish = () => victim.remove();
      this.#animations.push(fading);
    }
  }

  /**
   * Which leg of the route runs over a square.
   * @param {Move} move
   * @param {number} square
   */
  hopOver({ route }, square) {
    /** @type {(one: number, other: number) => number} */
    const apart = (one, other) => Math.hypot(...this.point(one).map((at, axis) => at - this.point(other)[axis]));
    const detour = (/** @type {number} */ to, /** @type {number} */ leg) =>
      apart(route[leg], square) + apart(square, to) - apart(route[leg], to);
    return route.slice(1).findIndex((to, leg) => detour(to, leg) < 1e-6);
  }

  /** Resolves when nothing moves any more. */
  settled() {
    return Promise.allSettled(this.#animations.map((animation) => animation.finished));
  }

  /**
   * Gives these squares the class, and no others.
   * @param {string} name
   * @param {number[]} squares
   */
  mark(name, squares) {
    this.squares.forEach((element, square) => element.classList.toggle(name, squares.includes(square)));
  }

  /**
   * The first is drawn boldest.
   * @param {Move[]} moves
   */
  drawArrows(moves) {
    const arrows = moves.map(({ route }, rank) => {
      const points = route.map((square) => this.point(square));
      const [[fromX, fromY], [x, y]] = points.slice(-2);
      const angle = Math.atan2(y - fromY, x - fromX);
      const width = rank === 0 ? 0.19 : 0.13;
      const head = 2.3 * width;
      points[points.length - 1] = [x - 0.9 * head * Math.cos(angle), y - 0.9 * head * Math.sin(angle)];
      return svg(
        "g",
        { class: rank === 0 ? "best" : "other" },
        svg("polyline", { points: points.join(" "), "stroke-width": width }),
        svg("polygon", {
          points: `0,0 ${-head},${0.62 * head} ${-head},${-0.62 * head}`,
          transform: `translate(${x} ${y}) rotate(${(angle * 180) / Math.PI})`,
        }),
      );
    });
    this.#arrows.replaceChildren(...arrows.reverse());
  }
}

/** @param {number[]} point */
function offset([x, y]) {
  return `${100 * x}% ${100 * y}%`;
}
