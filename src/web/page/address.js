// The address, which names the game and has its moves too so that it can be shared, and the menus' memory.

/** @import {GameRecord} from "./record.js" */
import { byId, notify } from "./dom.js";
import { changesForAddress, rememberChanges } from "./players.js";
import { newRecord, upTo } from "./record.js";
import { loadGame } from "./store.js";

/** @type {() => (HTMLSelectElement | HTMLInputElement)[]} */
const remembered = () => [...document.querySelectorAll("[data-remembered]")].map(({ id }) => byId(id));

/** @type {(menu: HTMLSelectElement, value: ?string) => boolean} Whether the menu has it. */
export function choose(menu, value) {
  const option = [...menu.options].find((own) => own.value === value);
  if (option) option.selected = true;
  return Boolean(option);
}

/** @type {() => void} */
export function rememberMenus() {
  const entries = remembered().map((control) => [control.id, control instanceof HTMLSelectElement ? control.value : control.checked]);
  localStorage.setItem("menus", JSON.stringify(Object.fromEntries(entries)));
}

/** @type {() => void} */
export function recallMenus() {
  const stored = JSON.parse(localStorage.getItem("menus") ?? "{}");
  for (const control of remembered().filter(({ id }) => id in stored)) {
    if (control instanceof HTMLSelectElement) choose(control, stored[control.id]);
    else control.checked = stored[control.id];
  }
}

/** @type {(query: URLSearchParams, menus: string[]) => void} */
export function takeMenusFrom(query, menus) {
  for (const id of menus.filter((own) => query.has(own))) {
    if (!choose(byId(id), query.get(id))) notify(`There is no "${query.get(id)}" here, so ${byId(id).value} is used.`);
  }
}

/** @type {() => URLSearchParams} */
export const readAddress = () => new URLSearchParams(location.hash.slice(1) || location.search);

/** Whether the page wrote this address itself, and Back or Forward has come to it. @type {() => boolean} */
export const isOwnAddress = () => history.state === "marchant";

/** @type {(record: GameRecord, ply: number, mode: {name: string, menus: string[]}, isNewEntry: boolean) => void} */
export function writeAddress(record, ply, { name, menus }, isNewEntry) {
  const { fen, moves } = upTo(record);
  const seats = record.kind === "play" && moves.length > 0 && { side: record.side, opponent: record.opponent };
  const fields = {
    mode: name, ...Object.fromEntries(menus.map((id) => [id, byId(id).value])), ...seats, ...changesForAddress(),
    game: record.id, fen, moves: moves.join(","), ply: ply < moves.length && `${ply}`, resigned: record.ending === "resignation" && record.result,
  };
  rememberChanges();
  const query = new URLSearchParams(Object.entries(fields).flatMap(([key, value]) => (value ? [[key, value]] : [])));
  const address = `${location.pathname}#${`${query}`.replaceAll("%2C", ",").replaceAll("%2F", "/")}`;
  if (address !== location.pathname + location.hash || !isOwnAddress()) history[isNewEntry ? "pushState" : "replaceState"]("marchant", "", address);
}

/** The game that an address means, and the ply to show. The stored game may have gone on since the address was written, or
 * may lack its last move. `isNew` if there is none, and all that is known is in the address.
 * @type {(query: URLSearchParams, current: GameRecord) => Promise<{record: GameRecord, ply: number, isNew: boolean}>} */
export async function gameAt(query, current) {
  const [id, fen, moves] = [query.get("game"), query.get("fen"), query.get("moves")?.split(",").filter(Boolean) ?? []];
  const stored = id === current.id ? current : id && (await loadGame(id).catch(() => undefined));
  const agrees = stored && stored.fen === fen && stored.plies.every(({ uci }, ply) => (moves[ply] ?? uci) === uci);
  const result = ["1-0", "0-1"].find((own) => own === query.get("resigned"));
  const record = agrees ? stored : newRecord({ fen, ...(result && { result, ending: "resignation" }) });
  const isNew = !agrees || moves.length > record.plies.length;
  record.plies.push(...moves.slice(record.plies.length).map((uci) => ({ uci })));
  const ply = Number.parseInt(query.get("ply") ?? "");
  return { record, ply: ply >= 0 ? Math.min(ply, record.plies.length) : record.plies.length, isNew };
}
