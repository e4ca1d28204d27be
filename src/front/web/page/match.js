// The page of a match. Its news come from the runner or, in a shared report, from the file itself.

import { capital, furnish, html, part, reasonText, resultText, typed } from "./dom.js";
import { Tile } from "./live.js";
import { Replayer } from "./replay.js";
import { showResults } from "./results.js";
import { nameplate } from "./viewer.js";

/** As many as the runner keeps. */
const MOST_GAMES = 1000;

/** @type {Layout} */
let layout;
/** @type {Results | null} */
let results = null;
/** @type {Tile[]} */
let tiles = [];
let isLive = false;
const replayer = new Replayer(() => layout);

/** @param {Heading} game */
function row(game) {
  const { result = "", termination = "" } = game.ending ?? {};
  const player = (/** @type {Side} */ side) =>
    html("span", { class: side === result ? "player winner" : "player" }, ...nameplate(side, game[side]));
  const button = html(
    "button",
    { class: "game" },
    html("span", { class: "muted" }, String(game.number)),
    player("white"),
    player("black"),
    html("span", { class: "result" }, resultText(result)),
    html("span", { class: "muted reason" }, reasonText(termination)),
  );
  button.onclick = () => replayer.open(game);
  return button;
}

/** @param {string} state */
function announce(state) {
  isLive = state === "Live";
  part("state").textContent = state;
  part("state").classList.toggle("live", isLive);
}

/** @param {number | null} planned */
function showProgress(planned) {
  if (!results) return;
  const { games, limit } = results;
  const count = planned === null ? `${games} ${games === 1 ? "game" : "games"}` : `${games} of ${planned} games`;
  part("title").textContent = `${capital(layout.variant)} draughts`;
  part("subtitle").textContent = [count, limit].filter(Boolean).join(" · ");
  part("progress").style.width = planned ? `${Math.min(100, (100 * games) / planned)}%` : "0";
  document.title = `${count} · damka`;
  const listed = part("games").childElementCount;
  part("games-note").textContent = listed < games ? `the latest ${listed}` : "";
}

/** @param {News} news */
function take(news) {
  if (news.layout) {
    layout = news.layout;
    tiles = [];
    for (const id of ["boards", "games"]) part(id).replaceChildren();
  }
  news.boards?.forEach((game, table) => {
    if (!tiles[table]) part("boards").append((tiles[table] = new Tile(layout, (it) => replayer.open(it))).root);
    tiles[table].show(game);
  });
  part("boards").dataset.count = String(tiles.length);
  for (const game of news.replays) replayer.kept.set(game.id, game);
  part("games").prepend(...news.games.map(row).reverse());
  while (part("games").childElementCount > MOST_GAMES) part("games").lastElementChild?.remove();
  replayer.follow([...news.games, ...(news.boards ?? [])]);
  if (news.results) showResults((results = news.results));
  showProgress(news.planned);
  announce(!news.over ? "Live" : results?.complete ? "Finished" : "Unfinished");
}

function follow() {
  const source = new EventSource("api/match");
  let over = false;
  source.onmessage = ({ data }) => {
    /** @type {News} */
    const news = JSON.parse(data);
    over = news.over;
    take(news);
  };
  source.onerror = () => (over ? source.close() : announce("No connection"));
  setInterval(() => isLive && tiles.forEach((tile) => tile.tick()), 200);
}

furnish();
if (document.getElementById("news")) {
  document.body.classList.add("report");
  take(JSON.parse(typed("news", HTMLScriptElement).text));
} else {
  follow();
}
