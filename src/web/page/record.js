// The one record of a game, which every tab shows and every download writes. Nothing here touches the page.

/** @import {Annotation, Color, Replay, Score, Thought} from "./api.js" */

/**
 * @typedef {object} Ply
 * @property {string} uci
 * @property {string} [by] Who played it, if that was here.
 * @property {Thought} [thought] What its player found, or what a file says of it.
 * @property {Annotation} [annotation]
 */

/**
 * @typedef {object} Source Where in a file or a run a game is.
 * @property {string} id
 * @property {string} title
 * @property {string} [path] A run's folder. Otherwise the file is stored under the `id`.
 */

/**
 * @typedef {object} GameRecord
 * @property {string} id
 * @property {string} stamp Changes whenever it is stored.
 * @property {"play" | "watch" | "opened" | "analysis"} kind Only the tab of this kind adds moves to it. Any other makes a copy.
 * @property {boolean} isDraft It is left out of the list of games, and is there for Back.
 * @property {?string} parent The game that it is a copy of.
 * @property {?Source & {index: number}} source
 * @property {?string} fen The first position, if it is not the usual one.
 * @property {boolean} chess960
 * @property {Record<Color, string>} names For a side's moves that have no `by`.
 * @property {[string, string][]} tags
 * @property {Annotation} preface
 * @property {Ply[]} plies
 * @property {?string} result
 * @property {?string} ending How the result came about.
 * @property {Record<number, Thought>} searches What Search found, by the number of moves before the position.
 * @property {Record<string, Record<number, Thought>>} reviews The same for each player that has scored the game.
 * @property {?string} reviewer The one whose scores are shown.
 * @property {number} seed
 * @property {Color} side In a game of Play, the person's.
 * @property {?string} opponent And the choice in its menu.
 */

/** @type {Color[]} */
export const COLORS = ["white", "black"];
const EVAL = /\s*\[%eval\s+(#?)([-+]?[\d.]+)(?:,(\d+))?\]/;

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
  id: newId(), stamp: "", kind: "analysis", isDraft: false, parent: null, source: null,
  fen: null, chess960: false, names: { white: "White", black: "Black" }, tags: casualTags(), preface: {}, plies: [], result: null, ending: null,
  searches: {}, reviews: {}, reviewer: null, seed: Math.floor(Math.random() * 2 ** 32), side: "white", opponent: null,
  ...fields,
});

/** Another engine may give no depth. One of 0 means that there was no search, and so no score. @type {(thought: Thought) => Thought} */
export const honest = (thought) =>
  thought.depth === 0 ? { ...thought, score: null, moves: thought.moves.map((move) => ({ ...move, score: null })) } : thought;

/** @type {(uci: string, recorded: ?Thought | undefined, annotation?: Annotation) => Ply} */
function plyOf(uci, recorded, annotation) {
  const written = annotation?.comment?.match(EVAL);
  if (!written) return { uci, annotation, thought: recorded ? { ...honest(recorded), isInComment: !recorded.uci } : undefined };
  const [, isMate, number, depth] = written;
  const score = isMate ? { mate: Number(number) } : { cp: Math.round(100 * Number(number)) };
  const comment = annotation?.comment?.replace(EVAL, "").trim();
  return { uci, annotation: { ...annotation, comment }, thought: { color: "white", score, depth: depth ? Number(depth) : null, moves: [] } };
}

/** @type {(replay: Replay, source: Source, index: number) => GameRecord} */
export function fromReplay({ white, black, event, result, termination, fen, chess960, moves, thoughts, tags, preface, annotations }, source, index) {
  return newRecord({
    id: `${source.id}-${index}`, kind: "opened", isDraft: true, source: { ...source, index },
    names: { white: white || "White", black: black || "Black" }, tags: tags.length || !event ? tags : [["Event", event]],
    fen, chess960, preface, result, ending: termination, plies: moves.map((uci, ply) => plyOf(uci, thoughts[ply], annotations[ply])),
  });
}

/** The game as the server takes it. @type {(record: GameRecord, ply?: number) => {fen: ?string, moves: string[], chess960: boolean}} */
export const upTo = ({ fen, plies, chess960 }, ply = plies.length) => ({ fen, chess960, moves: plies.slice(0, ply).map(({ uci }) => uci) });

/** @type {(record: GameRecord, ply: number) => Color} */
export const moverAt = ({ fen }, ply) => COLORS[(ply + Number(fen?.trim().split(/\s+/)[1] === "b")) % 2];

/** Everyone who has moved for a side. @type {(record: GameRecord, color: Color) => string} */
export function playerOf(record, color) {
  const movers = record.plies.filter((_, ply) => moverAt(record, ply) === color).map(({ by }) => by ?? record.names[color]);
  return [...new Set(movers)].join(", then ") || record.names[color];
}

/** A copy as far as `ply`, to go on from. @type {(record: GameRecord, ply: number, kind: GameRecord["kind"]) => GameRecord} */
export function copyOf(record, ply, kind) {
  const copy = structuredClone(record);
  /** @type {(found: Record<number, Thought>) => Record<number, Thought>} */
  const early = (found) => Object.fromEntries(Object.entries(found).filter(([at]) => Number(at) <= ply));
  return {
    ...copy, id: newId(), kind, isDraft: false, source: null, result: null, ending: null,
    parent: kind === record.kind ? record.parent : record.id,
    tags: kind === "analysis" || kind === record.kind ? copy.tags.filter(([name]) => !["PlyCount", "Termination"].includes(name)) : casualTags(),
    plies: copy.plies.slice(0, ply).map((own, index) => ({ ...own, by: own.by ?? record.names[moverAt(record, index)] })),
    searches: early(copy.searches),
    reviews: Object.fromEntries(Object.entries(copy.reviews).map(([player, found]) => [player, early(found)])),
  };
}

/** The moves from `from` on, as the variations of a move that takes their place.
 * @type {(record: GameRecord, from: number, history: {number: string, san: string}[]) => string[][]} */
export function asVariations(record, from, history) {
  const { plies } = record;
  const line = plies.slice(from).flatMap((_, index) => {
    const { glyphs = [], comment, variations = [] } = withScore(record, from + index);
    const { number, san } = history[from + index];
    const inner = index === 0 ? [] : variations.flatMap((tokens) => ["(", ...tokens, ")"]);
    return [...(index === 0 || !number.endsWith("...") ? [number] : []), san, ...glyphs, ...(comment ? [`{${comment}}`] : []), ...inner];
  });
  return line.length ? [line, ...(plies[from].annotation?.variations ?? [])] : [];
}

/** What a move is worth, for White. A search counts for a move only if it chose that move, or is of the position after it.
 * @type {(record: GameRecord, ply: number) => ?{score: Score, depth: ?number, isInComment: boolean}} */
export function scoreOf(record, ply) {
  const [review, { uci, thought }] = [record.reviews[record.reviewer ?? ""] ?? {}, record.plies[ply]];
  /** @type {(search?: Thought) => Thought | undefined} */
  const ifChosen = (search) => (search?.uci === uci ? search : undefined);
  const found = [review[ply + 1], ifChosen(review[ply]), thought, ifChosen(record.searches[ply])].find((own) => own?.score);
  if (!found?.score) return null;
  const [{ cp = 0, mate }, sign] = [found.score, found.color === "white" ? 1 : -1];
  // The mover's own search counted this move among those to its mate.
  const left = mate && mate > 0 && found.uci === uci && found !== review[ply + 1] ? mate - 1 : mate;
  if (left === 0) return null;
  return { score: left == null ? { cp: sign * cp } : { mate: sign * left }, depth: found.depth, isInComment: Boolean(found.isInComment) };
}

/** @type {(result: string, ending: ?string) => string} */
export function resultInWords(result, ending) {
  const outcome = { "1-0": "White wins", "0-1": "Black wins" }[result] ?? "Draw";
  return `${outcome}${ending ? ` by ${ending.replace("fifty", "the fifty")}` : ""} (${result})`;
}

/** A move's annotation, with its score in the comment as `[%eval]`. @type {(record: GameRecord, ply: number) => Annotation} */
function withScore(record, ply) {
  const [{ annotation = {} }, found] = [record.plies[ply], scoreOf(record, ply)];
  if (!found || found.isInComment) return annotation;
  const { score: { cp = 0, mate }, depth } = found;
  const written = `[%eval ${mate == null ? (cp / 100).toFixed(2) : `#${mate}`}${depth ? `,${depth}` : ""}]`;
  return { ...annotation, comment: `${annotation.comment ?? ""} ${written}`.trim() };
}

/** What the server needs to write it as PGN. @type {(record: GameRecord) => object} */
export function forDownload(record) {
  const annotations = record.plies.map((_, ply) => withScore(record, ply));
  const [white, black] = COLORS.map((color) => playerOf(record, color));
  return { game: upTo(record), white, black, result: record.result, tags: record.tags, preface: record.preface, annotations };
}
