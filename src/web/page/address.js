// The address. It names the stored game, and has its moves, players and result too, so that it can be shared.

/** @import {GameRecord, Ply} from "./record.js" */
import { byId, notify } from "./dom.js";
import { changesForAddress, rememberChanges } from "./players.js";
import { COLORS, isSeenAsBlack, leadsTo, moverAt, newRecord, playersOf, upTo } from "./record.js";
import { loadGame, wasDeleted } from "./store.js";
import { upgradeAddress } from "./upgrade.js";

/** @typedef {{record: GameRecord, ply: number, flipped: boolean}} View */

/** @type {GameRecord["kind"][]} */
const KINDS = ["play", "watch", "opened", "analysis"];
const RESULT = /^(1-0|0-1|1\/2-1\/2|0-0|1\/2-0|0-1\/2|\+[/:]-|-[/:][-+])$/;

/** @type {() => URLSearchParams} */
export const readAddress = () => upgradeAddress(new URLSearchParams(location.hash.slice(1) || location.search));

/** Whether the page wrote this address itself, and Back or Forward has come to it. @type {() => boolean} */
export const isOwnAddress = () => history.state === "marchant";

/** `white` and `black` began the game, and `by7` took over at that ply. @type {(record: GameRecord) => Record<string, ?string | false>} */
function fieldsOf(record) {
  const { id, kind, fen, chess960, plies, result, ending, side, opponent } = record;
  const changes = plies.flatMap(({ by }, ply) => (ply >= 2 && by !== plies[ply - 2].by ? [[`by${ply}`, by]] : []));
  return {
    game: id, kind, ...Object.fromEntries([...COLORS.map((color) => [color, playersOf(record, color)[0]]), ...changes]),
    ...(kind === "play" && opponent != null && { side, opponent }),
    fen, chess960: chess960 && "1", moves: upTo(record).moves.join(","), result, ending,
  };
}

/** @type {(query: URLSearchParams) => GameRecord} */
function recordOf(query) {
  const [fen, result] = [query.get("fen"), query.get("result")];
  const kind = KINDS.find((own) => own === query.get("kind")) ?? "analysis";
  const names = { white: query.get("white") ?? "White", black: query.get("black") ?? "Black" };
  /** @type {Ply[]} */
  const plies = [];
  for (const [ply, uci] of (query.get("moves") ?? "").split(",").filter(Boolean).entries()) {
    plies.push({ uci, by: query.get(`by${ply}`) ?? plies[ply - 2]?.by ?? names[moverAt({ fen }, ply)] });
  }
  return newRecord({
    kind, fen, chess960: query.has("chess960"), names, plies,
    ...(RESULT.test(result ?? "") && { result, ending: query.get("ending") }),
    // An address does not say where or when its moves were played.
    ...(plies.length > 0 && { tags: [] }),
    ...(plies.length > 0 && kind === "play" && { side: query.get("side") === "black" ? "black" : "white", opponent: query.get("opponent") }),
  });
}

/** @type {(view: View, mode: {name: string, menus: string[]}, isNewEntry: boolean) => void} */
export function writeAddress({ record, ply, flipped }, { name, menus }, isNewEntry) {
  const fields = {
    mode: name, ...Object.fromEntries(menus.map((id) => [id, byId(id).value])), ...changesForAddress(), ...fieldsOf(record),
    ply: ply < record.plies.length && `${ply}`, flip: flipped !== isSeenAsBlack(record) && "1",
  };
  rememberChanges();
  const query = new URLSearchParams(Object.entries(fields).flatMap(([key, value]) => (value ? [[key, value]] : [])));
  const address = `${location.pathname}#${`${query}`.replaceAll("%2C", ",").replaceAll("%2F", "/")}`;
  if (address !== location.pathname + location.hash || !isOwnAddress()) history[isNewEntry ? "pushState" : "replaceState"]("marchant", "", address);
}

/** What an address means. The stored game may have gone on since the address was written, or may lack its last move. `isNew` if the
 * address has anything that is not stored. @type {(query: URLSearchParams, current: GameRecord) => Promise<View & {isNew: boolean}>} */
export async function viewAt(query, current) {
  const [id, shared] = [query.get("game") ?? "", recordOf(query)];
  const stored = id === current.id ? current : await loadGame(id).catch(() => undefined);
  if (!stored && isOwnAddress() && (await wasDeleted(id).catch(() => false))) {
    notify("That game has been deleted.");
    return { record: newRecord(), ply: 0, flipped: false, isNew: true };
  }
  const isCurrent = stored && leadsTo(shared, stored);
  const record = stored && (isCurrent || leadsTo(stored, shared)) ? stored : shared;
  if (record === stored && !isCurrent) {
    Object.assign(record, { plies: [...record.plies, ...shared.plies.slice(record.plies.length)], result: shared.result, ending: shared.ending });
  }
  const [ply, last] = [Number.parseInt(query.get("ply") ?? ""), record.plies.length];
  return { record, ply: ply >= 0 ? Math.min(ply, last) : last, flipped: query.has("flip") !== isSeenAsBlack(record), isNew: !isCurrent };
}
