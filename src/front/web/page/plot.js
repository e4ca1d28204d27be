// A plot over the games of a match: lines with error bands, and levels to compare them with.

import { signed, svg } from "./dom.js";

/**
 * @typedef {{ x: number, y: number, error: number | null }} Point
 * @typedef {{ color: string, points: Point[], faint?: boolean }} Series
 * @typedef {{ y: number, label: string, kind: string }} Level
 */

const HEIGHT = 190;
const MARGIN = { left: 44, right: 12, top: 8, bottom: 22 };

/**
 * Round numbers between two others.
 * @param {number} low
 * @param {number} high
 * @param {number} finest
 */
function ticks(low, high, finest) {
  const rough = Math.max((high - low) / 6, finest);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

/**
 * @param {HTMLElement} root
 * @param {Series[]} series
 * @param {Level[]} levels
 */
export function plot(root, series, levels) {
  const all = series.flatMap(({ points }) => points);
  if (all.length < 2 || root.clientWidth < 100) return root.replaceChildren();
  const games = Math.max(...all.map(({ x }) => x));
  // The first few games swing so widely that they would flatten the rest.
  const settled = all.filter(({ x }) => x >= games / 5);
  const heights = [0, ...levels.map(({ y }) => y), ...settled.flatMap(({ y, error }) => [y - (error ?? 0), y + (error ?? 0)])];
  const [least, most] = [Math.min(...heights), Math.max(...heights)];
  const room = (most - least) / 8 || 10;
  const [low, high] = [least - room, most + room];
  const [width, height] = [root.clientWidth - MARGIN.left - MARGIN.right, HEIGHT - MARGIN.top - MARGIN.bottom];
  const across = (/** @type {number} */ x) => (x / games) * width;
  const down = (/** @type {number} */ y) => ((high - y) / (high - low)) * height;
  const rule = (/** @type {number} */ y, /** @type {string} */ kind) =>
    svg("line", { class: kind, x1: 0, x2: width, y1: down(y), y2: down(y) });

  const curves = series.map(({ color, points, faint }) => {
    const bounded = faint ? [] : points.filter(({ error }) => error !== null);
    const edge = (/** @type {number} */ sign) => bounded.map(({ x, y, error }) => [across(x), down(y + sign * (error ?? 0))]);
    const curve = svg(
      "g",
      { class: faint ? "curve faint" : "curve" },
      svg("polygon", { class: "band", points: [...edge(1), ...edge(-1).reverse()].join(" ") }),
      svg("polyline", { points: points.map(({ x, y }) => [across(x), down(y)]).join(" ") }),
    );
    curve.style.color = color;
    return curve;
  });
  const frame = svg(
    "g",
    { transform: `translate(${MARGIN.left} ${MARGIN.top})` },
    ...ticks(low, high, 1).flatMap((y) => [
      rule(y, y === 0 ? "zero" : "grid"),
      svg("text", { x: -8, y: down(y) + 4, "text-anchor": "end" }, signed(y, 0)),
    ]),
    ...ticks(0, games, 1).map((x) => svg("text", { x: across(x), y: height + 17, "text-anchor": "middle" }, String(x))),
    ...levels.flatMap(({ y, label, kind }) => [
      rule(y, `level ${kind}`),
      svg("text", { class: kind, x: 4, y: down(y) + (y > 0 ? -5 : 13) }, label),
    ]),
    svg("svg", { width, height }, ...curves),
  );
  root.replaceChildren(svg("svg", { width: root.clientWidth, height: HEIGHT }, frame));
}
