// The one record of a game, which every tab shows and every download writes. Nothing here touches the page.

/** @import {Annotation, Color, Replay, Thought} from "./api.js" */

/**
 * @typedef {object} Ply
 * @property {string} uci
 * @property {string} by Who played it.
 * @property {string} [san] If it was played here.
 * @property {Thought} [thought] What its player found. One with no `uci` was read from its comment.
 * @property {Annotation} [annotation] As the file has it, with any scores that the file gives.
 */

/**
 * @typedef {object} Source Where in a file or a run a game is.
 * @property {string} id
 * @property {string} title
 * @property {string} [path] A run's folder. Otherwise the file is stored under the `id`.
 */

/**
 * @typedef {object} GameRecord
 * @property {number} format
 * @property {string} id
 * @property {string} stamp Changes whenever it is stored.
 * @property {"play" | "watch" | "opened" | "analysis"} kind Only the tab of this kind adds moves to it. Any other makes a copy.
 * @property {boolean} isOwn The person has played, watched or scored it, which puts it in the list of games.
 * @property {boolean} isReplaced A copy has taken its place in that list, as after Undo.
 * @property {?string} parent The game that it is a copy of.
 * @property {?Source & {index: number}} source
 * @property {?string} fen The first position, if it is not the usual one.
 * @property {boolean} chess960
 * @property {Record<Color, string>} names For a side that has not moved.
 * @property {[string, string][]} tags
 * @property {Annotation} preface
 * @property {Ply[]} plies
 * @property {string[]} continuation A file's main line from a null move on, as the tokens of a variation.
 * @property {?string} result It may be a forfeit's, such as `+/-`.
 * @property {?string} ending How the result came about.
 * @property {Record<string, Record<number, Thought>>} reviews What each player found when it was asked to search or to score,
 *   by the player's JSON and the number of moves before the position.
 * @property {?string} shownScores The key of the series of scores that the person has chosen.
 * @property {number} seed
 * @property {Color} side In a game of Play, the person's.
 * @property {?string} opponent And the choice in its menu.
 */

export const FORMAT = 2;
export const PERSON = "You";
/** @type {Color[]} */
export const COLORS = ["white", "black"];

/** @type {() => string} */
export const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/** @type {(color: Color) => Color} */
export const other = (color) => (color === "white" ? "black" : "white");

/** @type {() => [string, string][]} */
function casualTags() {
  const now = new Date();
  const date = [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((part) => `${part}`.padStart(2, "0"));
  return [["Event", "Casual game"], ["Date", date.join(".")], ["Round", "-"]];
}

/** @type {(fields?: Partial<GameRecord>) => GameRecord} */
export const newRecord = (fields = {}) => ({
  format: FORMAT, id: newId(), stamp: "", kind: "analysis", isOwn: false, isReplaced: false, parent: null, source: null,
  fen: null, chess960: false, names: { white: "White", black: "Black" }, tags: casualTags(), preface: {}, plies: [], continuation: [],
  result: null, ending: null, reviews: {}, shownScores: null, seed: Math.floor(Math.random() * 2 ** 32), side: "white", opponent: null,
  ...fields,
});

/** Another engine may give no depth. One of 0 means that there was no search, and so no score. @type {(thought: Thought) => Thought} */
export const honest = (thought) =>
  thought.depth === 0 ? { ...thought, score: null, moves: thought.moves.map((move) => ({ ...move, score: null })) } : thought;

/** @type {(replay: Replay, source: Source, index: number) => GameRecord} */
export function fromReplay(replay, source, index) {
  const { white, black, event, result, termination, fen, chess960, moves, thoughts, tags, preface, annotations, continuation } = replay;
  const names = { white: white || "White", black: black || "Black" };
  return newRecord({
    id: `${source.id}-${index}`, kind: "opened", source: { ...source, index }, names, tags: tags.length || !event ? tags : [["Event", event]],
    fen, chess960, preface, continuation, result, ending: termination,
    plies: moves.map((uci, ply) => {
      const thought = thoughts[ply];
      return { uci, by: names[moverAt(replay, ply)], annotation: annotations[ply], thought: thought ? honest(thought) : undefined };
    }),
  });
}

/** The game as the server takes it. @type {(record: GameRecord, ply?: number) => {fen: ?string, moves: string[], chess960: boolean}} */
export const upTo = ({ fen, plies, chess960 }, ply = plies.length) => ({ fen, chess960, moves: plies.slice(0, ply).map(({ uci }) => uci) });

/** @type {(game: {fen: ?string}, ply: number) => Color} */
export const moverAt = ({ fen }, ply) => COLORS[(ply + Number(fen?.trim().split(/\s+/)[1] === "b")) % 2];

/** Everyone who has moved for a side, in order. @type {(record: GameRecord, color: Color) => string[]} */
export function playersOf(record, color) {
  const movers = record.plies.filter((_, ply) => moverAt(record, ply) === color).map(({ by }) => by);
  return movers.length ? [...new Set(movers)] : [record.names[color]];
}

/** @type {(record: GameRecord, color: Color) => string} */
export const playerOf = (record, color) => playersOf(record, color).join(", then ");

/** Whether the board is shown from Black's side, unless the person flips it. @type {(record: GameRecord) => boolean} */
export const isSeenAsBlack = ({ kind, side }) => kind === "play" && side === "black";

/** Whether `later` is the same game as `earlier`, as it stands or gone on. @type {(earlier: GameRecord, later: GameRecord) => boolean} */
export const leadsTo = (earlier, later) =>
  earlier.fen === later.fen && earlier.plies.every(({ uci }, ply) => uci === later.plies[ply]?.uci) &&
  (!earlier.result || (earlier.result === later.result && earlier.plies.length === later.plies.length));

/** A copy as far as `ply`, to go on from. @type {(record: GameRecord, ply: number, kind: GameRecord["kind"]) => GameRecord} */
export function copyOf(record, ply, kind) {
  const copy = structuredClone(record);
  /** @type {(found: Record<number, Thought>) => Record<number, Thought>} */
  const early = (found) => Object.fromEntries(Object.entries(found).filter(([at]) => Number(at) <= ply));
  return {
    ...copy, id: newId(), stamp: "", kind, isOwn: false, isReplaced: false, source: null, continuation: [], result: null, ending: null,
    parent: kind === record.kind ? record.parent : record.id,
    tags: kind === "analysis" || kind === record.kind ? copy.tags.filter(([name]) => !["PlyCount", "Termination"].includes(name)) : casualTags(),
    plies: copy.plies.slice(0, ply),
    reviews: Object.fromEntries(Object.entries(copy.reviews).map(([player, found]) => [player, early(found)])),
  };
}

/** @type {(result: string, ending: ?string) => string} */
export function resultInWords(result, ending) {
  const played = { "1-0": "White wins", "0-1": "Black wins", "1/2-1/2": "Draw" }[result];
  if (played) return `${played}${ending ? ` by ${ending.replace("fifty", "the fifty")}` : ""} (${result})`;
  return `${result.startsWith("+") ? "White wins by forfeit" : result.endsWith("+") ? "Black wins by forfeit" : "Forfeited"} (${result})`;
}
