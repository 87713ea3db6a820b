// The server, which knows all the chess.

/**
 * @typedef {{cp?: number, mate?: number}} Score For the side to move.
 * @typedef {{name: string, overrides?: Record<string, number | string | boolean>}} Player
 * @typedef {{uci: string, san: string, piece: string, mark: number, terms: Record<string, number>, rank: number,
 *   verdict: string, reason: string, score: ?Score, influences?: {square: string, change: number}[]}} MarkedMove
 * @typedef {{uci: string, from: string, to: string, rook: ?string, promotion: ?string}} LegalMove
 * @typedef {{player?: string, color: string, uci?: string, san?: string, score: ?Score, depth: ?number, nodes?: number,
 *   pv_san?: string, moves: MarkedMove[]}} Thought What a search found.
 * @typedef {{fen: string, turn: string, result: ?string, ending: ?string, history: {number: string, san: string}[],
 *   pieces: Record<string, {color: string, role: string}>, legal: LegalMove[], typed: ?{uci?: string, problem?: string},
 *   player: string, remark: ?string, svg: string,
 *   explanation: {moves: MarkedMove[], threats: {from: string, to: string}[],
 *     signals?: {name: string, from: string, to: string[]}[], trails?: {name: string, white: number[], black: number[]}[]}}} Marks
 */

/** Aborting `signal` closes the connection, which stops a search.
 * @type {(route: string, body?: object, signal?: AbortSignal) => Promise<any>} */
export async function ask(route, body, signal) {
  const request = body ? { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body), signal } : {};
  const response = await fetch(`api/${route}`, request).catch((error) => {
    throw signal?.aborted ? error : new Error("The server does not answer. Is `marchant serve` still running?");
  });
  const answer = await response.json();
  signal?.throwIfAborted();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}
