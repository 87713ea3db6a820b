// Drawing the position on the board and all that goes with it, and taking a person's moves.

/** @import {Color, MarkedMove, Marks, Player, Thought} from "./api.js" */
/** @import {Ply} from "./record.js" */
import { ask } from "./api.js";
import { Board } from "./board.js";
import { byId, capital, html, notify } from "./dom.js";
import { agentOf, listOf, verdictOf } from "./marks.js";
import { choose } from "./menus.js";
import { asVariations } from "./notation.js";
import { nameOf } from "./players.js";
import { PERSON, honest, other, playerOf, resultInWords, upTo } from "./record.js";
import { drawRound, round } from "./round.js";
import { drawScoreSheet } from "./score-sheet.js";
import { append, goOnAs, keep, note, session, supersede } from "./session.js";
import { Task } from "./tasks.js";
import { isLogged } from "./words.js";
import { inquiryAt } from "./worth.js";

const SEARCH_MS = 1000;
const TRAIL = "trail:";

const [drawing, searching] = [new Task(), new Task()];

/** What is on the screen. It lags behind the session while the server is being asked. */
export const screen = {
  /** @type {?Marks} */
  marks: null,
  /** @type {Thought | undefined} */
  thought: undefined,
  isStale: true,
};

/** What Search has just found, which is shown in place of anything recorded. @type {Thought | undefined} */
let fresh;
/** @type {Set<string>} Who is searching. */
const thinkers = new Set();

/** Why a person may not move now. @type {() => ?string} */
export function objection() {
  if (session.mode.objection?.()) return session.mode.objection();
  if (screen.isStale) return "The board is not up to date yet.";
  return screen.marks?.result ? "The game is over." : null;
}

export const board = new Board({ mayMove: () => !objection(), isInspecting: round.isShown, onMove: play, onSelect: drawMarks, onRefusal: refuse });

/** Whatever had failed and left the game waiting is tried again too. @type {() => void} */
export function refuse() {
  notify(objection() ?? undefined);
  if (!drawing.isRunning) refresh();
}

/** @type {(uci: string) => void} */
export function play(uci) {
  session.mode.interrupt?.();
  (session.mode.onMove ?? tryOut)({ uci, san: screen.marks?.explanation.moves.find((move) => move.uci === uci)?.san, by: PERSON });
  stepIn();
}

/** A move of a person's own in a game that is only being looked at. What it replaces becomes a variation. @type {(move: Ply) => unknown} */
function tryOut(move) {
  const { record, ply } = session;
  if (record.plies[ply]?.uci === move.uci) return (session.ply += 1);
  const variations = asVariations(record, ply, screen.marks?.history ?? []);
  goOnAs("analysis");
  if (record !== session.record && record.kind === "analysis" && record.parent) supersede(record);
  if (record !== session.record) session.record.parent ??= record.id;
  append({ ...move, annotation: { variations } });
}

/** @type {(ply: number) => Promise<unknown>} */
export function goTo(ply) {
  session.mode.interrupt?.();
  session.ply = Math.max(0, Math.min(ply, session.record.plies.length));
  return stepIn();
}

/** Shows the game after a person has changed something. @type {() => Promise<unknown>} */
export function stepIn() {
  notify();
  searching.stop();
  fresh = undefined;
  return refresh();
}

/** @type {(extras?: {look?: object, [key: string]: unknown}, signal?: AbortSignal) => Promise<Marks>} */
export function fetchMarks({ look = {}, ...extras } = {}, signal = undefined) {
  const { value } = byId("heat");
  const heat = value.startsWith(TRAIL) ? { trail: value.slice(TRAIL.length) } : { heat: value };
  const style = { flipped: session.flipped, threats: byId("threats").checked, ...heat, ...look };
  return ask("marks", { game: upTo(session.record), ply: session.ply, player: session.mode.player(), look: style, ...extras }, signal);
}

/** What the player of the next move thought, if it is known. @type {() => Thought | undefined} */
const recorded = () => [session.record.plies[session.ply]?.thought].find((thought) => thought?.uci);

/** @type {() => ReturnType<typeof inquiryAt>} */
const inquiry = () => inquiryAt(round.isShown() ? JSON.stringify(upTo(session.record, session.ply)) : "");

/** @type {() => Thought | undefined} */
function thoughtToShow() {
  const { record, ply, mode } = session;
  // What was thought with all the messages says nothing of a round without some.
  if (inquiry().withheld.length) return undefined;
  if (mode.ignoresThoughts) return fresh;
  const searchers = [JSON.stringify(mode.player()), record.shownScores ?? "", ...Object.keys(record.reviews)];
  return mode.announced?.() ?? fresh ?? recorded() ?? searchers.map((key) => record.reviews[key]?.[ply]).find(Boolean);
}

/** What a log says of its round. The server lays it on one in which nothing is lost or added. @type {(thought: Thought) => object} */
function loggedRound({ lost = [], signals = [], messages = [] }) {
  const threats = messages.filter(({ kind }) => kind === "Threatened").map(({ origin, target }) => ({ from: origin, to: target }));
  return { player: { name: "march" }, logged: { lost, signals, threats: messages.length ? threats : null } };
}

/** The position as the player of `thought` saw it, or failing that the one in the menu.
 * @type {(thought: Thought | undefined, signal: AbortSignal) => Promise<Marks>} */
async function marksFor(thought, signal) {
  const extras = round.isShown() ? { messages: true, ...inquiry(), look: { heat: "none", trail: null, threats: false } } : { look: { chosen: thought?.uci } };
  /** The marks on show are the thought's, and another player's words do not describe their terms. @type {(marks: Marks) => Marks} */
  const borrowed = (marks) => ({ ...marks, explanation: { ...marks.explanation, term_descriptions: {} } });
  if (thought && isLogged(thought)) return fetchMarks({ ...extras, ...loggedRound(thought) }, signal).then(borrowed);
  if (!thought?.wish) return fetchMarks(extras, signal);
  // The server may no longer have the player that made the move.
  return fetchMarks({ ...extras, player: thought.wish, seed: thought.seed }, signal).catch((error) =>
    error.cause === 400 ? fetchMarks(extras, signal).then(borrowed) : Promise.reject(error));
}

/** @type {() => Promise<unknown>} */
export function refresh() {
  note();
  screen.isStale = true;
  return drawing.start(async (signal) => {
    const thought = thoughtToShow();
    const marks = await marksFor(thought, signal);
    Object.assign(screen, { marks, thought, isStale: false });
    noteAnyEnding(marks);
    board.show(marks, markedMoves(), session.flipped);
    drawMarks();
    drawScoreSheet(session.record, session.ply, marks.history, { goTo, showScores });
    session.mode.arrive?.(marks);
    drawFrame(marks);
  }, refresh);
}

/** @type {(key: string) => void} */
function showScores(key) {
  keep(Object.assign(session.record, { shownScores: key }));
  refresh();
}

/** @type {(marks: Marks) => void} */
function noteAnyEnding({ result, ending }) {
  const { record, ply } = session;
  if (!result || ply < record.plies.length || record.result || record.kind === "opened") return;
  Object.assign(record, { result, ending });
  keep();
}

/** Searches the position after `ply` moves. With a seed, the first moves of a game are varied.
 * @type {(player: Player, movetime: number, ply: number, signal: AbortSignal, seed?: number) => Promise<Thought>} */
export async function search(player, movetime, ply, signal, seed) {
  const [wish, name] = [structuredClone(player), nameOf(player)];
  thinkers.add(name);
  drawStatus();
  try {
    return { ...honest(await ask("search", { game: upTo(session.record, ply), player: wish, movetime, seed }, signal)), player: name, wish, seed };
  } finally {
    thinkers.delete(name);
    drawStatus();
  }
}

/** What it finds goes beside whatever is recorded, and never in its place. @type {() => Promise<unknown>} */
export function searchHere() {
  session.mode.interrupt?.();
  const { record, ply, mode } = session;
  return searching.start(async (signal) => {
    const found = await search(mode.player(), SEARCH_MS, ply, signal);
    if (!mode.ignoresThoughts) (record.reviews[JSON.stringify(found.wish)] ??= {})[ply] = found;
    keep(record);
    fresh = record === session.record && ply === session.ply ? found : undefined;
    await refresh();
  });
}

/** @type {() => void} */
function drawStatus() {
  const { record, ply } = session;
  const { result, ending = null, turn = "white", in_check: inCheck } = screen.marks ?? {};
  const [final, thinker] = [ply === record.plies.length && record.result, [...thinkers].at(-1)];
  const state = final ? resultInWords(final, record.ending ?? (result === final ? ending : null)) : result && resultInWords(result, ending);
  byId("status").textContent = thinker ? `${thinker} is thinking…` : state || `${capital(turn)} to move${inCheck ? ", in check" : ""}`;
}

/** Picks the piece that would make a move. @type {(uci: string) => void} */
export const pick = (uci) => board.select(screen.marks?.legal.find((move) => move.uci === uci)?.from ?? null);

/** @type {() => MarkedMove[]} */
function markedMoves() {
  return screen.thought?.moves.length ? screen.thought.moves : (screen.marks?.explanation.moves ?? []);
}

/** @type {() => void} */
export function drawMarks() {
  const { marks, thought } = screen;
  if (!marks) return;
  const own = marks.legal.filter((move) => move.from === board.selected).map((move) => move.uci);
  const unsearched = `The marks of ${marks.player}, before any search. ${marks.remark ? `${capital(marks.remark)}.` : ""}`;
  const way = fresh && !session.mode.ignoresThoughts && recorded() ? [" ", html("button", { class: "quiet", click: stepIn }, "Show what was recorded")] : [];
  const whose = thought?.moves.length ? "" : ` · The marks are those of ${marks.player}.`;
  byId("summary").replaceChildren(...(thought?.uci ? [...verdictOf(thought), whose] : [marks.legal.length ? unsearched : "There is no move to mark."]), ...way);
  byId("list").replaceChildren(listOf(markedMoves(), { isSearched: Boolean(thought?.depth && thought.moves.length), chosen: thought?.uci, own, onPick: pick }));
  byId("agent").hidden = !board.selected;
  if (board.selected) byId("agent").replaceChildren(...agentOf(marks, board.selected, markedMoves().filter((move) => own.includes(move.uci))));
  drawRound({ marks, thought, moves: markedMoves(), selected: board.selected, flipped: session.flipped, refresh });
}

/** The heat map's menu has each of the player's trails. @type {(marks: Marks) => void} */
function offerTrails(marks) {
  /** @type {HTMLSelectElement} */
  const menu = byId("heat");
  const [chosen, names] = [menu.value, (marks.explanation.trails ?? []).map(({ name }) => name)];
  const offered = [...menu.options].filter(({ value }) => value.startsWith(TRAIL));
  if (`${offered.map(({ value }) => value.slice(TRAIL.length))}` === `${names}`) return;
  const added = names.find((name) => offered.every(({ value }) => value !== TRAIL + name));
  offered.forEach((option) => option.remove());
  menu.append(...names.map((name) => html("option", { value: TRAIL + name }, `Trail: ${name}`)));
  // Whoever has just written a trail wants to see it.
  if (!choose(menu, added && session.mode.name === "tune" ? TRAIL + added : chosen)) menu.selectedIndex = 0;
  if (menu.value !== chosen) refresh();
}

/** @type {(marks: Marks) => void} */
function drawFrame(marks) {
  const { record, ply, flipped } = session;
  /** @type {Color} */
  const near = flipped ? "black" : "white";
  for (const [seat, color] of /** @type {const} */ ([["near", near], ["far", other(near)]])) {
    byId(seat).className = `seat ${color}`;
    byId(seat).children[1].textContent = playerOf(record, color);
  }
  for (const id of ["fen", "compare-fen"]) if (document.activeElement !== byId(id)) byId(id).value = marks.fen;
  byId("first").disabled = byId("back").disabled = ply === 0;
  byId("last").disabled = byId("forward").disabled = ply === record.plies.length;
  byId("search").disabled = marks.legal.length === 0;
  byId("parent").hidden = !record.parent;
  byId("legend-call").hidden = !marks.svg.includes(">help!<");
  byId("legend-signal").hidden = !marks.explanation.signals?.length;
  byId("legend-heat").textContent = byId("heat").value.startsWith(TRAIL) ? "More of the trail:" : "Stronger:";
  drawStatus();
  offerTrails(marks);
}
