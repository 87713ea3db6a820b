// The list of the games that this browser keeps.

import { byId, html, notify } from "./dom.js";
import { isSeenAsBlack, resultInWords } from "./record.js";
import { stepIn } from "./screen.js";
import { session, take } from "./session.js";
import { deleteGame, listGames, loadGame } from "./store.js";

/** @type {(id: string) => Promise<unknown>} */
export async function openStored(id) {
  byId("library").close();
  const record = id === session.record.id ? session.record : await loadGame(id);
  if (!record) return notify("That game is no longer stored.");
  if (record.kind === "play") session.flipped = isSeenAsBlack(record);
  take(record);
  return stepIn();
}

/** @type {() => Promise<void>} */
export async function showLibrary() {
  const items = (await listGames()).map((title) => {
    const { id, players, plies, lastMoves, result, time } = title;
    const when = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const remove = () => confirm(`Delete ${players}?`) && deleteGame(title).then(showLibrary);
    const length = `${Math.ceil(plies / 2)} move${plies > 2 ? "s" : ""}${lastMoves ? `, up to ${lastMoves}` : ""}`;
    return html("li", {},
      html("button", { class: "entry", click: () => openStored(id) },
        html("strong", {}, players), html("small", {}, `${result ? resultInWords(result, null) : "Unfinished"}, ${length}, ${when}`)),
      html("button", { class: "quiet", disabled: id === session.record.id, click: remove }, "Delete"));
  });
  byId("stored").replaceChildren(...(items.length ? items : [html("li", {}, "Games that you play, watch or score are kept here, in this browser.")]));
  byId("library").showModal();
}
