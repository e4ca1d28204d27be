// The board's questions to the server.

import { request } from "./dom.js";

/**
 * @param {string} url
 * @param {object} question
 * @param {AbortSignal} [signal]
 */
function ask(url, question, signal) {
  const headers = { "content-type": "application/json" };
  return request(url, { method: "POST", headers, body: JSON.stringify(question), signal });
}

/**
 * @param {Sheet} sheet
 * @returns {Promise<Game>}
 */
export async function describe({ line, tags, comments }) {
  return (await ask("api/game", { ...line, tags, comments })).json();
}

/**
 * @param {Blob} body
 * @param {Record<string, string>} options
 * @returns {Promise<Opened>}
 */
export async function open(body, options) {
  return (await request(`api/open?${new URLSearchParams(options)}`, { method: "POST", body })).json();
}

/**
 * Aborting the request ends the search.
 * @param {Line} line
 * @param {{ seconds: number, lines?: number, skill?: number }} limits
 * @param {AbortSignal} signal
 * @param {(report: SearchReport) => void} progress
 * @returns {Promise<SearchReport | undefined>} The last report, unless there is no move.
 */
export async function search(line, limits, signal, progress = () => {}) {
  const { body } = await ask("api/search", { ...line, ...limits }, signal);
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let [rest, last] = ["", undefined];
  for (let piece; (piece = await reader?.read())?.value !== undefined; ) {
    signal.throwIfAborted();
    const lines = (rest + piece?.value).split("\n");
    rest = lines.pop() ?? "";
    if (lines.length) progress((last = JSON.parse(lines[lines.length - 1])));
  }
  signal.throwIfAborted();
  return last;
}

/**
 * @param {Line} line
 * @param {number} plies
 * @returns {Line}
 */
export const upTo = (line, plies) => ({ ...line, moves: line.moves.slice(0, plies) });
