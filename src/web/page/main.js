// Starts the page, and wires up the controls that every mode shares.

/** @import {Mode} from "./view.js" */
import { ask } from "./api.js";
import { byId, download, notify } from "./dom.js";
import { begin, game, readAddress, upTo } from "./game.js";
import { compare } from "./modes/compare.js";
import { playing } from "./modes/play.js";
import { replay } from "./modes/replay.js";
import { tune } from "./modes/tune.js";
import { watch } from "./modes/watch.js";
import { fillMenus, takeChangesFrom } from "./players.js";
import { board, fetchMarks, goTo, instead, play, refresh, search, show, stepIn, view } from "./view.js";

const MODES = [playing, watch, compare, tune, replay];
const SEARCH_MS = 1000;

/** @type {(mode: Mode) => void} */
function enter(mode) {
  view.mode?.interrupt?.();
  view.mode = mode;
  document.body.dataset.view = mode.name;
  for (const tab of byId("modes").children) tab.setAttribute("aria-current", tab.dataset.mode === mode.name);
  for (const panel of document.querySelectorAll("[data-panel]")) panel.hidden = panel.dataset.panel !== mode.name;
  mode.enter?.();
}

/** @type {() => Promise<void>} */
async function followAddress() {
  const query = readAddress();
  const mode = MODES.find(({ name }) => name === query.get("mode")) ?? (query.has("fen") || query.has("moves") ? replay : playing);
  for (const id of mode.menus) {
    if ([...byId(id).options].some((option) => option.value === query.get(id))) byId(id).value = query.get(id);
    else if (query.has(id)) notify(`There is no "${query.get(id)}" here, so ${byId(id).value} is used.`);
  }
  await takeChangesFrom(query).catch((error) => notify(`The address holds no player: ${error.message}`));
  view.mode ??= mode;
  await fetchMarks().catch((error) => {
    notify(`The address holds no game: ${error.message}`);
    begin();
  });
  enter(mode);
  await refresh();
}

/** @type {(event: SubmitEvent) => Promise<void>} */
async function playTyped(event) {
  event.preventDefault();
  const { typed } = await fetchMarks({ typed: byId("typed").value });
  if (typed.problem) return notify(typed.problem.replace(", or `help`", "").replace(" or a command", ""));
  if (!board.owner.mayMove()) return notify("It is not your move.");
  byId("typed").value = "";
  play(typed.uci);
}

/** @type {(signal: AbortSignal) => Promise<void>} */
async function searchHere(signal) {
  view.mode.interrupt?.();
  const found = await search(view.mode.player(), SEARCH_MS, signal);
  if (!view.mode.ignoresThoughts) game.thoughts[game.ply] = found;
  const marks = await show(signal, found);
  await view.mode.arrive?.(marks, signal);
}

function flip() {
  view.flipped = !view.flipped;
  refresh();
}

function switchTheme() {
  const root = document.documentElement.dataset;
  const isDark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.theme = root.theme = isDark ? "light" : "dark";
}

const STEPS = { first: () => goTo(0), back: () => goTo(game.ply - 1), forward: () => goTo(game.ply + 1), last: () => goTo(Infinity), flip };
const KEYS = { Home: STEPS.first, ArrowLeft: STEPS.back, ArrowRight: STEPS.forward, End: STEPS.last, f: flip };

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  notify(event.reason.message);
});
if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
await fillMenus();

for (const [id, step] of Object.entries(STEPS)) byId(id).onclick = step;
for (const tab of byId("modes").children) {
  tab.onclick = () => {
    enter(MODES.find(({ name }) => name === tab.dataset.mode));
    stepIn();
  };
}
byId("heat").onchange = byId("threats").onchange = refresh;
byId("typing").onsubmit = playTyped;
byId("search").onclick = () => instead(searchHere);
byId("theme").onclick = switchTheme;
byId("alert").lastChild.onclick = () => notify();
byId("fen").onfocus = () => byId("fen").select();
byId("download").onclick = async () => {
  download("marchant.pgn", (await ask("pgn", { game: upTo(), white: game.white, black: game.black, result: game.result })).pgn);
};
addEventListener("keydown", (event) => {
  if (!(event.key in KEYS) || event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, select, textarea")) return;
  event.preventDefault();
  KEYS[event.key]();
});
addEventListener("hashchange", followAddress);
await followAddress();
