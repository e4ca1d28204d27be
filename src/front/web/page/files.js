// Positions and games that come in by the dialog, the clipboard or a dropped file, and those that go out.

import { open } from "./api.js";
import { capital, complain, html, messageOf, part, toast, typed } from "./dom.js";

/**
 * @param {() => string} currentVariant
 * @param {(sheet: Sheet) => Promise<void>} show
 * @param {() => boolean} mayLeave Asked before a paste or a drop, either of which can be a slip.
 */
export function acceptFiles(currentVariant, show, mayLeave) {
  const dialog = typed("open-dialog", HTMLDialogElement);
  const [text, file] = [typed("open-text", HTMLTextAreaElement), typed("open-file", HTMLInputElement)];
  const [variant, games] = [typed("open-variant", HTMLSelectElement), typed("games", HTMLSelectElement)];

  /**
   * @param {Blob} source
   * @param {Record<string, string>} options
   */
  async function load(source, options = {}) {
    // A copy, because other games of the file may be asked for after it has changed on disk.
    const body = new Blob([await source.slice(0, 9 << 20).arrayBuffer()]);
    const { titles, chosen, warnings, ...sheet } = await open(body, { current: currentVariant(), ...options });
    await show(sheet);
    dialog.close();
    games.replaceChildren(...titles.map((title, index) => new Option(`${index + 1}. ${title}`, String(index))));
    games.selectedIndex = chosen;
    games.hidden = titles.length < 2;
    games.onchange = () =>
      load(body, { ...options, game: games.value }).catch((error) => {
        games.selectedIndex = chosen;
        complain(error);
      });
    if (warnings.length) toast(warnings[0] + (warnings.length > 1 ? ` (and ${warnings.length - 1} more)` : ""));
  }

  /** @param {Blob} source */
  function loadFromDialog(source) {
    load(source, variant.value ? { variant: variant.value } : {}).catch((error) => {
      part("open-error").textContent = capital(messageOf(error));
    });
  }

  part("open").onclick = () => {
    part("open-error").textContent = "";
    dialog.showModal();
    text.select();
  };
  part("open-form").onsubmit = (event) => {
    event.preventDefault();
    loadFromDialog(new Blob([text.value]));
  };
  part("open-browse").onclick = () => {
    file.value = "";
    file.click();
  };
  file.onchange = () => file.files?.length && loadFromDialog(file.files[0]);
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    const dropped = event.dataTransfer?.files[0];
    if (!dropped) return;
    event.preventDefault();
    if (dialog.open) loadFromDialog(dropped);
    else if (mayLeave()) load(dropped).catch(complain);
  };
  document.onpaste = (event) => {
    const pasted = event.clipboardData?.getData("text");
    const isTyping = event.target instanceof Element && event.target.closest("input, dialog");
    if (pasted && !isTyping && mayLeave()) load(new Blob([pasted])).catch(complain);
  };
}

/** @param {string} pdn */
export function save(pdn) {
  const url = URL.createObjectURL(new Blob([pdn], { type: "application/x-draughts-pdn" }));
  html("a", { href: url, download: "game.pdn" }).click();
  URL.revokeObjectURL(url);
}

/** @param {string} fen */
export function copy(fen) {
  navigator.clipboard.writeText(fen).then(() => toast("FEN copied"), complain);
}
