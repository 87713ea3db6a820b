// The server, which knows all the chess.

/**
 * @typedef {{cp?: number, mate?: number}} Score For the side to move.
 * @typedef {"white" | "black"} Color
 * @typedef {{name: string, overrides?: Record<string, number | string | boolean>, tables?: string}} Player
 * @typedef {{square: string, kind: string, to: string, change: number}} Influence What one message was worth.
 * @typedef {{uci: string, san: string, piece: string, mark: number, terms: Record<string, number>, rank: number,
 *   verdict: string, reason: string, score: ?Score, influences?: Influence[]}} MarkedMove
 * @typedef {{uci: string, from: string, to: string, rook: ?string, promotion: ?string}} LegalMove
 * @typedef {{name: string, from: string, to: string[]}} Signal
 * @typedef {{kind: string, from: string, to: string, origin?: string, target?: string, squares?: string[], amount?: number,
 *   is_a_call?: boolean, signal?: string, marks?: {san: string, mark: number}[], senders?: string[], lost?: boolean, worth?: number,
 *   step?: number, performative?: string, content?: unknown, new_marks?: Record<string, number>, goals?: ?Record<string, number>}} Message
 * @typedef {{player?: string, color: string, uci?: string, san?: string, score: ?Score, depth: ?number, nodes?: number,
 *   pv_san?: string, moves: MarkedMove[], wish?: Player, seed?: number,
 *   signals?: Signal[], lost?: {from: string, to: string}[], messages?: Message[]}} Thought What a search found.
 * @typedef {{glyphs?: string[], comment?: string, variations?: string[][]}} Annotation
 * @typedef {{white: string, black: string, event: string, result: ?string, termination: ?string, fen: string, chess960: boolean,
 *   moves: string[], thoughts: (?Thought)[], tags: [string, string][], preface: Annotation, annotations: Annotation[],
 *   continuation: string[]}} Replay
 * @typedef {{fen: string, turn: Color, in_check: boolean, result: ?string, ending: ?string, history: {number: string, san: string}[],
 *   pieces: Record<string, {color: string, role: string, name: string}>, legal: LegalMove[], typed: ?{uci?: string, problem?: string},
 *   player: string, remark: ?string, svg: string, messages: ?Message[], absentees: string[],
 *   explanation: {moves: MarkedMove[], threats: {from: string, to: string}[], term_descriptions?: Record<string, string>,
 *     evaluation?: {score: Score, influences: Influence[]}, signals?: Signal[], trails?: {name: string, white: number[], black: number[]}[]}}} Marks
 */

/** Aborting `signal` closes the connection, which stops a search. The `cause` of an error is the server's status.
 * @type {(route: string, body?: object, signal?: AbortSignal) => Promise<any>} */
export async function ask(route, body, signal) {
  const request = body ? { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body), signal } : { signal };
  const response = await fetch(`api/${route}`, request).catch((error) => {
    throw signal?.aborted ? error : new Error("The server does not answer. Is `marchant serve` still running?");
  });
  const answer = await response.json().catch(() => null);
  signal?.throwIfAborted();
  if (!response.ok || !answer) throw new Error(answer?.error ?? `The server's answer (${response.status}) was not understood.`, { cause: response.status });
  return answer;
}
