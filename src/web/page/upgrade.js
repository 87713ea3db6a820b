// Stored games and addresses in the first format, brought up to today's.

/** @import {GameRecord} from "./record.js" */
import { FORMAT, PERSON, moverAt, other } from "./record.js";
import { asCommand } from "./scores.js";

/** @type {(stored: any) => GameRecord} */
export function upgradeGame(stored) {
  if (stored.format === FORMAT) return stored;
  const { isDraft, searches, reviewer, ...record } = stored;
  for (const [at, ply] of record.plies.entries()) {
    ply.by ??= record.names[moverAt(record, at)];
    // The first format took a file's `[%eval]` out of its comment, and held it as a thought.
    if (!ply.thought?.score || ply.thought.uci || ply.thought.isInComment) continue;
    ply.annotation.comment = `${asCommand(ply.thought, false)} ${ply.annotation.comment}`.trim();
    delete ply.thought;
  }
  for (const [ply, thought] of Object.entries(searches)) (record.reviews[JSON.stringify(thought.wish)] ??= {})[ply] = thought;
  const isReplaced = isDraft && record.kind !== "opened" && record.plies.some((/** @type {{by: string}} */ { by }) => by === PERSON);
  return { ...record, format: FORMAT, isOwn: !isDraft || isReplaced, isReplaced, continuation: [], shownScores: reviewer };
}

/** An address with no `kind` is of the first format, or was written by hand. It names players only in a game of Play.
 * @type {(query: URLSearchParams) => URLSearchParams} */
export function upgradeAddress(query) {
  if (query.has("kind")) return query;
  const [mode, opponent, resigned] = ["mode", "opponent", "resigned"].map((key) => query.get(key));
  const side = query.get("side") === "black" ? "black" : "white";
  const name = opponent === "\tchanged" ? `${query.get("tune-base") ?? "yours"} (changed)` : opponent;
  return new URLSearchParams({
    ...Object.fromEntries(query),
    kind: name || mode === "play" || (!mode && !query.has("fen") && !query.has("moves")) ? "play" : mode === "watch" ? "watch" : "analysis",
    ...(name && query.has("moves") && { [side]: PERSON, [other(side)]: name }),
    ...(resigned && { result: resigned, ending: "resignation" }),
  });
}
