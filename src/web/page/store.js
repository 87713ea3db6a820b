// The browser's own database, which keeps games and opened files through a reload.

/** @import {GameRecord} from "./record.js" */
import { COLORS, leadsTo, newId, playerOf } from "./record.js";
import { upgradeGame } from "./upgrade.js";

/**
 * @typedef {object} Title Enough of a game to list it, without its marks.
 * @property {string} id
 * @property {string} stamp
 * @property {number} time When a listed game last went on, or any other was last stored.
 * @property {boolean} isListed
 * @property {boolean} [isDeleted] Only this much is left of it, so that Back and other windows do not bring it back.
 * @property {string} players
 * @property {number} plies
 * @property {string} [lastMoves]
 * @property {?string} result
 */

/** How long drafts and files are kept. A listed game stays until it is deleted. */
const MONTH_MS = 30 * 24 * 3600 * 1000;
const STORES = ["games", "titles", "files", "fileTimes"];

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const answerOf = (request) =>
  new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: () => reject(request.error) }));

/** @type {?Promise<IDBDatabase>} */
let database = null;

/** Does `work` in one transaction, and waits until that is on the disk.
 * @type {<T>(mode: IDBTransactionMode, work: (stores: Record<string, IDBObjectStore>) => T | Promise<T>) => Promise<T>} */
async function using(mode, work) {
  if (!database) {
    const opening = indexedDB.open("marchant", 1);
    opening.onupgradeneeded = () => STORES.forEach((name) => opening.result.createObjectStore(name, { keyPath: "id" }));
    database = answerOf(opening);
  }
  const transaction = (await database).transaction(STORES, mode);
  const done = new Promise((resolve, reject) => Object.assign(transaction, { oncomplete: resolve, onabort: () => reject(transaction.error) }));
  const [result] = await Promise.all([work(Object.fromEntries(STORES.map((name) => [name, transaction.objectStore(name)]))), done]);
  return result;
}

/** Two windows' versions of a game as one, unless they have gone different ways. @type {(ours: GameRecord, theirs: GameRecord) => ?GameRecord} */
function merged(ours, theirs) {
  const [earlier, later] = leadsTo(theirs, ours) ? [theirs, ours] : [ours, theirs];
  if (!leadsTo(earlier, later)) return null;
  for (const [player, found] of Object.entries(earlier.reviews)) later.reviews[player] = { ...found, ...later.reviews[player] };
  later.isOwn ||= earlier.isOwn;
  return later;
}

/** @type {(title: Title | undefined, record: GameRecord) => boolean} */
const standsAsIn = (title, { plies, result }) => title?.plies === plies.length && title.result === result;

/** @type {(record: GameRecord, before?: Title) => Title} */
function titleOf(record, before) {
  const { id, stamp, isOwn, isReplaced, plies, result } = record;
  const isListed = isOwn && !isReplaced && plies.length > 0;
  return {
    id, stamp, isListed, result, plies: plies.length,
    time: isListed && before?.isListed && before.id === id && standsAsIn(before, record) ? before.time : Date.now(),
    players: COLORS.map((color) => playerOf(record, color)).join(" – "),
    lastMoves: plies.slice(-2).flatMap(({ san }) => san ?? []).join(" "),
  };
}

/** If another window has meanwhile played other moves in the same game, this one goes on under a new id.
 * @type {(record: GameRecord) => Promise<void>} */
export const saveGame = (record) =>
  using("readwrite", async ({ games, titles }) => {
    /** @type {Title | undefined} */
    const title = await answerOf(titles.get(record.id));
    if (title?.isDeleted && record.stamp && standsAsIn(title, record)) return;
    const theirs = title && title.stamp !== record.stamp && (await answerOf(games.get(record.id)));
    const latest = theirs ? (merged(record, upgradeGame(theirs)) ?? Object.assign(record, { id: newId() })) : record;
    latest.stamp = newId();
    games.put(latest);
    titles.put(titleOf(latest, title));
  });

/** @type {(id: string) => Promise<GameRecord | undefined>} */
export async function loadGame(id) {
  const stored = await using("readonly", ({ games }) => answerOf(games.get(id)));
  return stored && upgradeGame(stored);
}

/** @type {(title: Title) => Promise<void>} */
export const deleteGame = ({ id, plies, result }) =>
  using("readwrite", ({ games, titles }) => {
    games.delete(id);
    titles.put({ id, stamp: "", time: Date.now(), isListed: false, isDeleted: true, players: "", plies, result });
  });

/** @type {(id: string) => Promise<boolean>} */
export const wasDeleted = async (id) => Boolean((await using("readonly", ({ titles }) => answerOf(titles.get(id))))?.isDeleted);

/** The latest first. @type {() => Promise<Title[]>} */
export async function listGames() {
  /** @type {Title[]} */
  const all = await using("readonly", ({ titles }) => answerOf(titles.getAll()));
  return all.filter(({ isListed }) => isListed).sort((one, next) => next.time - one.time);
}

/** @type {(id: string, content: Blob) => Promise<void>} */
export const saveFile = (id, content) =>
  using("readwrite", ({ files, fileTimes }) => {
    files.put({ id, content });
    fileTimes.put({ id, time: Date.now() });
  });

/** @type {(id: string) => Promise<Blob | undefined>} */
export const loadFile = async (id) => (await using("readonly", ({ files }) => answerOf(files.get(id))))?.content;

/** @type {() => Promise<void>} */
export const forgetOldDrafts = () =>
  using("readwrite", async ({ games, titles, files, fileTimes }) => {
    for (const [index, contents] of [[titles, games], [fileTimes, files]]) {
      for (const { id, time, isListed } of await answerOf(index.getAll())) {
        if (!isListed && time < Date.now() - MONTH_MS) [index, contents].forEach((store) => store.delete(id));
      }
    }
  });
