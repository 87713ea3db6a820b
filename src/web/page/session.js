// Which game is on the board, how far, and in which tab. Every change to the game goes through here, and is stored at once.

/** @import {Marks, Player, Thought} from "./api.js" */
/** @import {GameRecord, Ply} from "./record.js" */
import { writeAddress } from "./address.js";
import { notify } from "./dom.js";
import { copyOf, newRecord } from "./record.js";
import { saveGame } from "./store.js";

/**
 * @typedef {object} Mode One tab of the page.
 * @property {string} name
 * @property {string[]} menus The ids of the menus that the address keeps.
 * @property {() => Player} player Whose marks are shown.
 * @property {() => void} [enter]
 * @property {() => void} [interrupt] A person has stepped in.
 * @property {() => void} [leave] The tab, or the game that it was working on, is being left.
 * @property {() => ?string} [objection] Why a person may not move now.
 * @property {(move: Ply) => void} [onMove] A person's move. Without this, it tries out a variation.
 * @property {(marks: Marks) => void} [arrive] What it does once a position is shown.
 * @property {() => Thought | undefined} [announced] A move that has been chosen, and is about to be played.
 * @property {boolean} [ignoresThoughts] Recorded searches are not this mode's own.
 */

export const session = {
  record: newRecord(),
  /** How many of its moves have been played on the board. */
  ply: 0,
  /** @type {Mode} */
  mode: { name: "", menus: [], player: () => ({ name: "default" }) },
  flipped: false,
};

let hasWarned = false;

/** @type {(isNewEntry?: boolean) => void} */
export const note = (isNewEntry = false) => writeAddress(session, session.mode, isNewEntry);

/** @type {(record?: GameRecord) => void} */
export function keep(record = session.record) {
  const { id } = record;
  /** @type {(error: Error) => void} */
  const warn = (error) => {
    if (!hasWarned) notify(`This browser cannot store games (${error.name}), so a reload keeps only the moves.`);
    hasWarned = true;
  };
  saveGame(record).then(() => record.id !== id && record === session.record && note(), warn);
}

/** Puts another game on the board. Back returns to the one before, which is listed again if Back had come to it after an Undo.
 * @type {(record: GameRecord, ply?: number) => void} */
export function take(record, ply = record.plies.length) {
  session.mode.leave?.();
  if (session.record.isReplaced) keep(Object.assign(session.record, { isReplaced: false }));
  Object.assign(session, { record, ply });
  note(true);
  keep();
}

/** Puts the game on the board in the list of games. @type {() => void} */
export function claim() {
  keep(Object.assign(session.record, { isOwn: true, isReplaced: false }));
}

/** Whether a tab of this kind may go on with the game as it is. @type {(kind: GameRecord["kind"]) => boolean} */
export const belongsTo = (kind) => session.record.kind === kind || (!session.record.plies.length && !session.record.fen);

/** Makes sure that a move can be added at the position on the board, if need be by going on in a copy of the game.
 * @type {(kind: GameRecord["kind"]) => void} */
export function goOnAs(kind) {
  const { record, ply } = session;
  if (belongsTo(kind) && ply === record.plies.length && !record.result) record.kind = kind;
  else take(copyOf(record, ply, kind));
}

/** Adds a move to the end of the game. The board follows, unless it shows an earlier position. @type {(ply: Ply) => void} */
export function append(ply) {
  if (session.ply === session.record.plies.length) session.ply += 1;
  session.record.plies.push(ply);
  note();
  // An opponent that has White moves at once, before the person has shown any wish to play.
  if (session.record.kind === "play" && ply.thought) keep();
  else claim();
}

/** Leaves a game out of the list, since another has taken its place. @type {(record: GameRecord) => void} */
export function supersede(record) {
  record.isReplaced = true;
  keep(record);
}
