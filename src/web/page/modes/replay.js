// A pasted position or game, or a PGN or log file.

/** @import {Mode} from "../view.js" */
import { ask } from "../api.js";
import { byId, capital, html, notify } from "../dom.js";
import { begin, game } from "../game.js";
import { playerIn } from "../players.js";
import { instead, search, show, stepIn } from "../view.js";

const SCORE_MS = 100;

/** @type {{white: string, black: string, event: string, result: ?string, fen: string, moves: string[], thoughts: any[]}[]} */
let games = [];

/** @type {() => Promise<void>} */
function showChosen() {
  const { white, black, result, fen, moves, thoughts } = structuredClone(games[byId("games").selectedIndex]);
  begin({ white: white || "White", black: black || "Black", result, fen, moves, thoughts });
  return stepIn();
}

/** @type {(content: Blob) => Promise<void>} */
async function open(content) {
  const opened = await ask("open", content).catch((error) => notify(capital(error.message)));
  if (!opened) return;
  games = opened.games;
  const title = ({ white, black, event, result, fen }, index) => `${index + 1}. ${white ? `${white} – ${black} ${result ?? ""} (${event})` : fen}`;
  byId("games").replaceChildren(...games.map((replayed, index) => html("option", {}, title(replayed, index))));
  byId("games-field").hidden = games.length < 2;
  await showChosen();
  notify(opened.remarks.slice(-3).map(capital).join(". "));
}

/** Steps through the game, searching each position that has no score. @type {(signal: AbortSignal) => Promise<void>} */
async function scoreAll(signal) {
  for (let ply = 0; ply <= game.moves.length; ply += 1) {
    if (game.thoughts[ply]?.score) continue;
    game.ply = ply;
    if ((await show(signal)).legal.length) game.thoughts[ply] = await search(replay.player(), SCORE_MS, signal);
  }
  await show(signal);
}

/** @type {Mode} */
export const replay = { name: "replay", menus: ["replay-player"], player: () => playerIn("replay-player") };

byId("load").onclick = () => open(new Blob([byId("pasted").value]));
byId("file").onchange = async ({ target }) => {
  if (target.files.length) await open(target.files[0]);
  target.value = "";
};
byId("games").onchange = showChosen;
byId("replay-player").onchange = stepIn;
byId("score-all").onclick = () => instead(scoreAll);
