// The menus of players and of times.

/** @import {Player} from "./api.js" */
import { ask } from "./api.js";
import { byId, html } from "./dom.js";

/** No player's name holds a tab. */
const CHANGED = "\tchanged";
const TIMES = [20, 100, 200, 500, 1000, 3000, 10_000];

/** The player on the Parameters tab, which every other menu offers too. @type {Required<Player>} */
export const changed = { name: "", overrides: {}, tables: "" };

/** @type {() => Promise<void>} */
export async function fillMenus() {
  const { players } = await ask("players");
  for (const menu of document.querySelectorAll("select[data-players]")) {
    menu.replaceChildren(...players.map(({ name, summary }) => html("option", { value: name, title: summary }, name)));
    if (menu.id !== "tune-base") menu.append(html("option", { value: CHANGED }, "yours, from Parameters"));
    menu.value = menu.dataset.players;
  }
  for (const menu of document.querySelectorAll("select[data-times]")) {
    menu.replaceChildren(...TIMES.map((ms) => html("option", { value: ms }, ms < 1000 ? `${ms} ms` : `${ms / 1000} s`)));
    menu.value = menu.dataset.times;
  }
  changed.name = byId("tune-base").value;
}

/** @type {(menu: string) => Player} */
export const playerIn = (menu) => (byId(menu).value === CHANGED ? changed : { name: byId(menu).value });

/** @type {(player: Player) => string} */
export const nameOf = ({ name, overrides = {}, tables = "" }) => (Object.keys(overrides).length || tables.trim() ? `${name} (changed)` : name);

/** @type {(menu: string) => number} */
export const timeIn = (menu) => Number(byId(menu).value);

/** @type {() => Record<string, string>} */
export function changesForAddress() {
  const entries = Object.entries(changed.overrides).map(([key, value]) => [key, JSON.stringify(value)]);
  return entries.length || changed.tables ? { "tune-base": changed.name, tables: changed.tables, ...Object.fromEntries(entries) } : {};
}

/** What this window last stored or recalled, so that it overwrites another's only with a change of its own. */
let known = "";

/** @type {() => void} */
export function rememberChanges() {
  if (known !== JSON.stringify(changed)) localStorage.setItem("changed", (known = JSON.stringify(changed)));
}

/** @type {(wish: Player) => Promise<void>} */
async function adopt(wish) {
  await ask("player", wish);
  byId("tune-base").value = Object.assign(changed, wish).name;
}

/** @type {() => Promise<void>} */
export async function recallChanges() {
  const stored = localStorage.getItem("changed");
  if (stored) await adopt(JSON.parse(stored)).catch((error) => error.cause === 400 || Promise.reject(error));
  known = JSON.stringify(changed);
}

/** A parameter's key is the only kind of field with a dot in its name. @type {(query: URLSearchParams, isOwn: boolean) => Promise<void>} */
export async function takeChangesFrom(query, isOwn) {
  const entries = [...query].filter(([key]) => key.includes(".")).map(([key, text]) => [key, JSON.parse(text)]);
  const wish = { name: query.get("tune-base") ?? changed.name, overrides: Object.fromEntries(entries), tables: query.get("tables") ?? "" };
  byId("tune-base").value = changed.name;
  if (nameOf(wish) === changed.name || JSON.stringify(wish) === JSON.stringify(changed)) return;
  if (isOwn || nameOf(changed) === changed.name || confirm(`This address has a player of its own. Discard your changes to ${changed.name}?`)) await adopt(wish);
}
