// Starts the page, and wires up the controls that every mode shares.

/** @import {Mode} from "./session.js" */
import { isOwnAddress, readAddress, viewAt } from "./address.js";
import { ask } from "./api.js";
import { byId, download, notify } from "./dom.js";
import { openStored, showLibrary } from "./library.js";
import { recallMenus, rememberMenus, takeMenusFrom } from "./menus.js";
import { compare } from "./modes/compare.js";
import { playing } from "./modes/play.js";
import { replay } from "./modes/replay.js";
import { runs } from "./modes/runs.js";
import { tune } from "./modes/tune.js";
import { watch } from "./modes/watch.js";
import { forDownload } from "./notation.js";
import { fillMenus, recallChanges, takeChangesFrom } from "./players.js";
import { newRecord, upTo } from "./record.js";
import { fetchMarks, goTo, objection, play, refresh, refuse, searchHere, stepIn } from "./screen.js";
import { keep, note, session, take } from "./session.js";
import { forgetOldDrafts } from "./store.js";
import { Task, complain } from "./tasks.js";
import { MEANING } from "./words.js";

const MODES = [playing, watch, compare, tune, replay, runs];
const [following, errand] = [new Task(), new Task()];
let hasStarted = false;

/** @type {(mode: Mode) => void} */
function enter(mode) {
  session.mode.leave?.();
  session.mode = mode;
  document.body.dataset.view = mode.name;
  for (const tab of byId("modes").children) tab.setAttribute("aria-current", tab.dataset.mode === mode.name);
  for (const panel of document.querySelectorAll("[data-panel]")) panel.hidden = panel.dataset.panel !== mode.name;
  mode.enter?.();
}

/** Only a refusal means that the address is wrong. Any other failure is worth another try. */
const unlessRefused = (what) => (error) => {
  if (error.cause !== 400 && !(error instanceof SyntaxError)) throw error;
  notify(`The address holds no ${what}: ${error.message}`);
  return false;
};

const check = (record, signal) => ask("marks", { game: upTo(record), player: { name: "march" } }, signal);

/** @type {(signal: AbortSignal) => Promise<void>} */
async function followAddress(signal) {
  const [query, isOwn] = [readAddress(), isOwnAddress()];
  const mode = MODES.find(({ name }) => name === query.get("mode")) ?? (query.has("fen") || query.has("moves") ? replay : playing);
  // A tab that is left may still add its announced move, and that writes the address.
  session.mode.leave?.();
  if (!hasStarted) await fillMenus().then(recallMenus).then(recallChanges);
  if (!hasStarted || !isOwn) {
    takeMenusFrom(query, mode.menus);
    await takeChangesFrom(query, isOwn).catch(unlessRefused("player"));
  }
  let { record, ply, flipped, isNew } = await viewAt(query, session.record);
  if (isNew && !(await check(record, signal).catch(unlessRefused("game")))) [record, ply] = [newRecord(), 0];
  signal.throwIfAborted();
  Object.assign(session, { record, ply, flipped });
  if (isNew) keep();
  if (!hasStarted) wireUp();
  hasStarted = true;
  enter(mode);
  await refresh();
}

/** @type {(signal: AbortSignal) => Promise<void>} */
async function playTyped(signal) {
  if (session.mode.objection?.()) return refuse();
  const [{ record, ply }, { typed }] = [{ ...session }, await fetchMarks({ typed: byId("typed").value }, signal)];
  if (objection()) return refuse();
  if (record !== session.record || ply !== session.ply) return notify("The position has changed.");
  if (typed.problem) return notify(typed.problem.replace(", or `help`", "").replace(" or a command", ""));
  byId("typed").value = "";
  play(typed.uci);
}

async function setPosition(box, signal) {
  const record = newRecord({ fen: box.value.trim() || null });
  if (!(await check(record, signal).catch((error) => (error.cause === 400 ? complain(error) : Promise.reject(error))))) return;
  box.blur();
  take(record);
  stepIn();
}

function flip() {
  session.flipped = !session.flipped;
  refresh();
}

function switchTheme() {
  const root = document.documentElement.dataset;
  const isDark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.theme = root.theme = isDark ? "light" : "dark";
}

const STEPS = { first: () => goTo(0), back: () => goTo(session.ply - 1), forward: () => goTo(session.ply + 1), last: () => goTo(Infinity), flip };
const KEYS = { Home: STEPS.first, ArrowLeft: STEPS.back, ArrowRight: STEPS.forward, End: STEPS.last, f: flip };

const submitting = (work) => (event) => {
  event.preventDefault();
  errand.start(work);
};

function wireUp() {
  for (const [id, step] of Object.entries(STEPS)) byId(id).onclick = step;
  for (const tab of byId("modes").children) {
    tab.onclick = () => {
      enter(MODES.find(({ name }) => name === tab.dataset.mode));
      note(true);
      stepIn();
    };
  }
  byId("heat").onchange = byId("threats").onchange = refresh;
  // On a phone the round appears under the board, above whatever has been scrolled to.
  byId("talk").onchange = () => refresh().then(() => byId("talk").checked && scrollTo(0, 0));
  byId("typing").onsubmit = submitting(playTyped);
  for (const box of ["fen", "compare-fen"].map(byId)) {
    box.form.onsubmit = submitting((signal) => setPosition(box, signal));
    box.onfocus = () => box.select();
  }
  byId("search").onclick = searchHere;
  byId("open-library").onclick = () => errand.start(showLibrary);
  byId("parent").onclick = () => errand.start(() => openStored(session.record.parent));
  byId("download").onclick = () => errand.start(async () => download("marchant.pgn", (await ask("pgn", forDownload(session.record))).pgn));
  addEventListener("change", ({ target }) => {
    if (!target.matches("[data-remembered]")) return;
    rememberMenus();
    note();
  });
  addEventListener("keydown", (event) => {
    if (!(event.key in KEYS) || event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input:not([type=checkbox]), select, textarea, dialog")) return;
    event.preventDefault();
    KEYS[event.key]();
  });
}

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  complain(event.reason, refresh);
});
if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
for (const place of document.querySelectorAll("p.meaning")) place.textContent = `${MEANING.mark} ${MEANING.god}`;
byId("theme").onclick = switchTheme;
byId("dismiss").onclick = () => notify();
addEventListener("popstate", () => following.start(followAddress));
await following.start(followAddress);
forgetOldDrafts().catch(() => undefined);
