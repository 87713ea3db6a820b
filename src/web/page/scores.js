// A game's scores, as one series for each source: the file, the players themselves, and whoever was asked to score it.

/** @import {Score, Thought} from "./api.js" */
/** @import {GameRecord} from "./record.js" */

/**
 * @typedef {object} Scored What the position after a move is worth.
 * @property {Score} score For White.
 * @property {?number} depth
 * @property {string} by Who said so. It is empty if a file does not tell.
 * @property {boolean} isInComment The move's comment has it already.
 */

/** @typedef {{key: string, title: string, scores: (?Scored)[]}} Series It has a place for each move. */

/** The tag that says whose scores a PGN's `[%eval]` are. */
export const EVALUATOR = "Evaluator";
const WRITTEN = /\[%(?:eval|score)\s+(#?)([-+]?\d*\.?\d+)(?:,(\d*)(?:,([^\]]*))?)?\s*\]/g;

/** As `[%eval 0.35,12]`, or as `[%score 0.35,12,NAME]`, which can stand beside one. @type {(scored: Scored, isNamed: boolean) => string} */
export function asCommand({ score: { cp = 0, mate }, depth, by }, isNamed) {
  const value = mate == null ? (cp / 100).toFixed(2) : `#${mate}`;
  return isNamed ? `[%score ${value},${depth ?? ""},${by.replace(/[[\]{}]/g, " ")}]` : `[%eval ${value}${depth ? `,${depth}` : ""}]`;
}

/** @type {(record: GameRecord) => Series[]} */
function inComments({ plies, tags }) {
  const evaluator = tags.find(([name]) => name === EVALUATOR)?.[1] ?? "";
  /** @type {Map<string, Series>} */
  const found = new Map();
  plies.forEach(({ annotation }, ply) => {
    for (const [, isMate, number, depth, by = evaluator] of (annotation?.comment ?? "").matchAll(WRITTEN)) {
      const series = found.get(by) ?? { key: `file ${by}`, title: `${by && `by ${by}, `}from the file`, scores: plies.map(() => null) };
      const score = isMate ? { mate: Number(number) } : { cp: Math.round(100 * Number(number)) };
      series.scores[ply] = { score, depth: depth ? Number(depth) : null, by, isInComment: true };
      found.set(by, series);
    }
  });
  return [...found.values()];
}

/** `isBefore` if the search chose the move, and was not of the position after it.
 * @type {(thought: Thought | undefined, isBefore: boolean, mover: string) => ?Scored} */
function scoredBy(thought, isBefore, mover) {
  if (!thought?.score) return null;
  const [{ cp = 0, mate }, sign] = [thought.score, thought.color === "white" ? 1 : -1];
  // Such a search counted the move among those to its mate.
  const left = mate && mate > 0 && isBefore ? mate - 1 : mate;
  if (left === 0) return null;
  const score = left == null ? { cp: sign * cp } : { mate: sign * left };
  return { score, depth: thought.depth, by: thought.player ?? mover, isInComment: !thought.uci };
}

/** @type {(key: string, scores: (?Scored)[]) => Series} */
function titled(key, scores) {
  const names = [...new Set(scores.flatMap((scored) => (scored ? [scored.by] : [])))];
  return { key, title: `by ${names.join(" and ")}${key === "players" ? ", during the game" : ""}`, scores };
}

/** Every series that has a score. @type {(record: GameRecord) => Series[]} */
export function seriesOf(record) {
  const players = titled("players", record.plies.map(({ thought, by }) => scoredBy(thought, true, by)));
  const reviews = Object.entries(record.reviews).map(([key, found]) =>
    titled(key, record.plies.map(({ uci, by }, ply) =>
      scoredBy(found[ply + 1], false, by) ?? (found[ply]?.uci === uci ? scoredBy(found[ply], true, by) : null))));
  return [players, ...inComments(record), ...reviews].filter(({ scores }) => scores.some(Boolean));
}

/** The one that the graph and the moves show. @type {(record: GameRecord, all?: Series[]) => Series | undefined} */
export const shownSeries = (record, all = seriesOf(record)) => all.find(({ key }) => key === record.shownScores) ?? all[0];
