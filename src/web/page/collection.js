// The games of an opened file or of a run, which the server gives a hundred at a time.

/** @import {Replay} from "./api.js" */
/** @import {Source} from "./record.js" */
import { ask } from "./api.js";
import { byId, capital, html } from "./dom.js";
import { fromReplay, newId, upTo } from "./record.js";
import { stepIn } from "./screen.js";
import { session, take } from "./session.js";
import { loadFile, loadGame, saveFile } from "./store.js";
import { Task } from "./tasks.js";

/** @typedef {{source: Source, games: Replay[], first: number, total: number, remarks: string[]}} Page */

const GAMES_A_PAGE = 100;

const [opening, recalling] = [new Task(), new Task()];
/** @type {?Page} */
let page = null;
/** The latest file, in case the browser cannot store it. @type {{id: string, content?: Blob}} */
let held = { id: "" };

/** The server calls an opened file `input`. @type {(message: string) => string} */
const placed = (message) => message.replace(/\binput:(\d)/g, "line $1").replace(/\binput: /g, "");

/** The page that has the game with this index. @type {(source: Source, index: number, signal: AbortSignal) => Promise<Page>} */
async function pageOf(source, index, signal) {
  const first = index - (index % GAMES_A_PAGE);
  if (page?.source.id === source.id && page.first === first) return page;
  if (source.path != null) return { source, ...(await ask("runs/games", { path: source.path, first }, signal)) };
  const content = held.id === source.id ? held.content : await loadFile(source.id);
  if (!content) throw new Error(`${source.title} is no longer stored, so open it again to reach its other games`);
  const opened = await ask(`open?first=${first}`, content, signal).catch((error) => {
    throw new Error(placed(error.message), { cause: error.cause });
  });
  return { source, ...opened };
}

/** A game that has been opened before comes back with its scores. @type {(source: Source, index: number) => Promise<boolean>} */
const openGame = (source, index) =>
  opening.start(async (signal) => {
    const found = await pageOf(source, index, signal);
    const record = fromReplay(found.games[index - found.first], source, index);
    const stored = await loadGame(record.id).catch(() => undefined);
    signal.throwIfAborted();
    page = found;
    take(stored && `${upTo(stored).moves}` === `${upTo(record).moves}` ? stored : record, 0);
    await stepIn();
  });

/** @type {(content: Blob, title: string) => Promise<boolean>} */
export async function openFile(content, title) {
  const source = { id: newId(), title };
  held = { id: source.id, content };
  const isOpen = await openGame(source, 0);
  // Storing the game has already warned if nothing can be stored.
  if (isOpen) saveFile(source.id, content).catch(() => undefined);
  return isOpen;
}

/** @type {(path: string) => Promise<boolean>} */
export function openRun(path) {
  // It may have grown.
  page = null;
  return openGame({ id: `run-${path}`, title: path || "The run", path }, 0);
}

/** Shows where in its file the game on the board is. After a reload that takes another look at the file. @type {() => void} */
export function drawCollection() {
  const { source } = session.record;
  const isAtHand = source && page?.source.id === source.id && page.games[source.index - page.first];
  byId("collection").hidden = !isAtHand;
  if (source && !isAtHand && !recalling.isRunning) {
    recalling.start(async (signal) => void (page = await pageOf(source, source.index, signal))).then((isDone) => isDone && page?.games.length && drawCollection());
  }
  if (!source || !page || !isAtHand) return;
  const { games, first, total, remarks } = page;
  /** @type {(game: Replay, place: number) => string} */
  const title = ({ white, black, event, result, fen }, place) => `${first + place + 1}. ${white ? `${white} – ${black} ${result ?? ""} (${event})` : fen}`;
  byId("chooser").hidden = total < 2;
  byId("games").replaceChildren(...games.map((game, place) => html("option", { value: first + place }, title(game, place))));
  byId("games").value = source.index;
  Object.assign(byId("game-number"), { max: total, value: source.index + 1 });
  byId("game-total").textContent = `of ${total.toLocaleString("en")} in ${source.title}`;
  byId("previous-game").disabled = source.index === 0;
  byId("next-game").disabled = source.index + 1 >= total;
  byId("remarks").replaceChildren(...remarks.map((remark) => html("li", {}, capital(placed(remark)))));
}

/** @type {(index: (current: number) => number) => unknown} */
const turnTo = (index) => session.record.source && openGame(session.record.source, index(session.record.source.index));

byId("games").onchange = () => turnTo(() => Number(byId("games").value));
byId("game-number").onchange = () => byId("game-number").reportValidity() && turnTo(() => byId("game-number").valueAsNumber - 1);
byId("previous-game").onclick = () => turnTo((index) => index - 1);
byId("next-game").onclick = () => turnTo((index) => index + 1);
