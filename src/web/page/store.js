// The browser's own database, which keeps games and opened files through a reload.

/** @import {GameRecord} from "./record.js" */
import { COLORS, newId, playerOf } from "./record.js";

/**
 * @typedef {{id: string, stamp: string, time: number, isListed: boolean, players: string, plies: number, result: ?string}} Title
 *   Enough of a game to list it, without its marks.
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

/** If another window has changed the same game meanwhile, this one goes on under a new id. @type {(record: GameRecord) => Promise<void>} */
export const saveGame = (record) =>
  using("readwrite", async ({ games, titles }) => {
    /** @type {Title | undefined} */
    const stored = await answerOf(titles.get(record.id));
    Object.assign(record, { id: stored && stored.stamp !== record.stamp ? newId() : record.id, stamp: newId() });
    const { id, stamp, isDraft, plies, result } = record;
    const players = COLORS.map((color) => playerOf(record, color)).join(" – ");
    games.put(record);
    titles.put({ id, stamp, time: Date.now(), isListed: !isDraft && plies.length > 0, players, plies: plies.length, result });
  });

/** @type {(id: string) => Promise<GameRecord | undefined>} */
export const loadGame = (id) => using("readonly", ({ games }) => answerOf(games.get(id)));

/** @type {(id: string) => Promise<void>} */
export const deleteGame = (id) => using("readwrite", ({ games, titles }) => [games, titles].forEach((store) => store.delete(id)));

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
