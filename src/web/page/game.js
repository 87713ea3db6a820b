// The game on the board, which lives in this tab and in its address.

/** @import {Thought} from "./api.js" */

export const game = {
  /** @type {?string} The first position, if it is not the usual one. */
  fen: null,
  /** @type {string[]} */
  moves: [],
  /** How many of the moves have been played on the board. */
  ply: 0,
  /** @type {(?Thought)[]} What is known of the position before each move. */
  thoughts: [],
  /** @type {?string} */
  result: null,
  white: "White",
  black: "Black",
  seed: 0,
};

/** @type {(fields?: Partial<typeof game>) => void} */
export function begin(fields = {}) {
  const seed = Math.floor(Math.random() * 2 ** 32);
  Object.assign(game, { fen: null, moves: [], ply: 0, thoughts: [], result: null, white: "White", black: "Black", seed }, fields);
}

/** Forgets what came after `ply`. @type {(ply: number) => void} */
export function cutAt(ply) {
  // The browser's Back button then brings the lost moves back.
  if (ply < game.moves.length) history.pushState(null, "");
  Object.assign(game, { moves: game.moves.slice(0, ply), thoughts: game.thoughts.slice(0, ply + 1), result: null, ply });
}

/** Plays a move from the position on the board, in place of any other. @type {(uci: string) => void} */
export function push(uci) {
  if (game.moves[game.ply] !== uci) {
    cutAt(game.ply);
    game.moves.push(uci);
  }
  game.ply += 1;
}

/** The game as the server takes it. @type {(ply?: number) => {fen: ?string, moves: string[]}} */
export const upTo = (ply = game.moves.length) => ({ fen: game.fen, moves: game.moves.slice(0, ply) });

/** @type {(extras: Record<string, string>) => void} */
export function writeAddress(extras) {
  const fields = { ...extras, fen: game.fen, moves: game.moves.join(","), ply: game.ply < game.moves.length && `${game.ply}` };
  const query = new URLSearchParams(Object.entries(fields).filter(([, value]) => value));
  history.replaceState(null, "", `${location.pathname}#${`${query}`.replaceAll("%2C", ",").replaceAll("%2F", "/")}`);
}

/** Begins the game that the address holds, and gives all its fields. @type {() => URLSearchParams} */
export function readAddress() {
  const query = new URLSearchParams(location.hash.slice(1) || location.search);
  const moves = query.get("moves")?.split(",").filter(Boolean) ?? [];
  const ply = Number.parseInt(query.get("ply") ?? "");
  begin({ fen: query.get("fen"), moves, ply: ply >= 0 ? Math.min(ply, moves.length) : moves.length });
  return query;
}
