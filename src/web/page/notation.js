// A record as the parts of a PGN. What its file said is written as it was, and our own scores are added to that.

/** @import {Annotation} from "./api.js" */
/** @import {GameRecord} from "./record.js" */
/** @import {Series} from "./scores.js" */
import { COLORS, playerOf, upTo } from "./record.js";
import { EVALUATOR, asCommand, seriesOf, shownSeries } from "./scores.js";

/** Each move's annotation with its scores. Only `unnamed` is written as `[%eval]`.
 * @type {(record: GameRecord, unnamed?: Series) => Annotation[]} */
function annotationsOf(record, unnamed) {
  const all = seriesOf(record);
  return record.plies.map(({ annotation = {} }, ply) => {
    const commands = all.flatMap(({ key, scores: { [ply]: scored } }) => (scored && !scored.isInComment ? [asCommand(scored, key !== unnamed?.key)] : []));
    return { ...annotation, comment: [annotation.comment ?? "", ...commands].join(" ").trim() };
  });
}

/** The moves from `from` on, as the variations of a move that takes their place.
 * @type {(record: GameRecord, from: number, history: {number: string, san: string}[]) => string[][]} */
export function asVariations(record, from, history) {
  const moves = annotationsOf(record).slice(from).flatMap(({ glyphs = [], comment, variations = [] }, index) => {
    const { number, san } = history[from + index];
    const inner = index === 0 ? [] : variations.flatMap((tokens) => ["(", ...tokens, ")"]);
    return [...(index === 0 || !number.endsWith("...") ? [number] : []), san, ...glyphs, ...(comment ? [`{${comment}}`] : []), ...inner];
  });
  const line = [...moves, ...record.continuation];
  return line.length ? [line, ...(record.plies[from]?.annotation?.variations ?? [])] : [];
}

/** What the server needs to write it. Other programs draw `[%eval]` as one curve, so a game has one source of them: its file, or
 * failing that the scores on show. @type {(record: GameRecord) => object} */
export function forDownload(record) {
  const { result, preface, continuation } = record;
  const hasEvals = JSON.stringify([preface, continuation, record.plies.map(({ annotation }) => annotation)]).includes("[%eval");
  const unnamed = hasEvals ? undefined : shownSeries(record);
  const evaluators = [...new Set(unnamed?.scores.flatMap((scored) => (scored && !scored.isInComment ? [scored.by] : [])))];
  const tags = evaluators.length ? [...record.tags, [EVALUATOR, evaluators.join(" and ")]] : record.tags;
  const [white, black] = COLORS.map((color) => playerOf(record, color));
  return { game: upTo(record), white, black, result, tags, preface, annotations: annotationsOf(record, unnamed), continuation };
}
