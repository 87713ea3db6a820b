// Showing the position on the board, and letting the current mode act on it.

/** @import {MarkedMove, Marks, Player, Thought} from "./api.js" */
import { ask } from "./api.js";
import { Board } from "./board.js";
import { byId, capital, notify } from "./dom.js";
import { game, push, upTo, writeAddress } from "./game.js";
import { drawGraph, drawHistory } from "./graph.js";
import { changesForAddress } from "./players.js";
import { agentOf, listOf, verdictOf } from "./marks.js";

/**
 * @typedef {object} Mode One tab of the page.
 * @property {string} name
 * @property {string[]} menus The ids of the menus that the address keeps.
 * @property {() => Player} player Whose marks are shown.
 * @property {() => void} [enter]
 * @property {() => void} [interrupt] A person has stepped in, or something has gone wrong.
 * @property {(marks: Marks) => boolean} [mayMove]
 * @property {(marks: Marks, signal: AbortSignal) => Promise<void>} [arrive] What it does once a position is shown.
 * @property {boolean} [ignoresThoughts] Recorded searches are not this mode's own.
 */

export const view = {
  /** @type {Mode} */ mode: undefined,
  /** @type {?Marks} */ marks: null,
  flipped: false,
};

/** Whatever is being fetched or searched for the position on the board. */
let work = new AbortController();
/** A move has been made, and its position is not drawn yet. */
let isStale = false;
/** @type {?Thought} */
let thought = null;

export const board = new Board({
  mayMove: () => !isStale && !view.marks.result && (view.mode.mayMove?.(view.marks) ?? true),
  onMove: play,
  onSelect: drawMarks,
});

/** @type {(uci: string) => void} */
export function play(uci) {
  push(uci);
  stepIn();
}

/** @type {(ply: number) => void} */
export function goTo(ply) {
  game.ply = Math.max(0, Math.min(ply, game.moves.length));
  stepIn();
}

/** Shows the game after a person has changed something. @type {() => Promise<void>} */
export function stepIn() {
  notify();
  view.mode.interrupt?.();
  return refresh();
}

/** Runs a task in place of the one before, and reports what goes wrong.
 * @type {(task: (signal: AbortSignal) => Promise<void>) => Promise<void>} */
export async function instead(task) {
  work.abort();
  const { signal } = (work = new AbortController());
  try {
    await task(signal);
  } catch (error) {
    if (signal.aborted) return;
    view.mode.interrupt?.();
    notify(capital(error.message));
    say();
  }
}

/** @type {(extras?: object, signal?: AbortSignal) => Promise<Marks>} */
export function fetchMarks({ look = {}, ...extras } = {}, signal = undefined) {
  const style = { flipped: view.flipped, heat: byId("heat").value, threats: byId("threats").checked, ...look };
  return ask("marks", { game: upTo(), ply: game.ply, player: view.mode.player(), look: style, ...extras }, signal);
}

/** Draws the current position, with what a search found there if there has been one.
 * @type {(signal: AbortSignal, found?: ?Thought) => Promise<Marks>} */
export async function show(signal, found = view.mode.ignoresThoughts ? null : game.thoughts[game.ply]) {
  isStale = true;
  const marks = await fetchMarks({ look: { chosen: found?.uci } }, signal);
  [view.marks, thought, isStale] = [marks, found, false];
  board.show(marks, markedMoves(), view.flipped);
  drawMarks();
  drawHistory(marks, goTo);
  drawGraph(goTo);
  drawFrame();
  say();
  writeAddress({ mode: view.mode.name, ...Object.fromEntries(view.mode.menus.map((id) => [id, byId(id).value])), ...changesForAddress() });
  return marks;
}

/** @type {() => Promise<void>} */
export const refresh = () =>
  instead(async (signal) => {
    const marks = await show(signal);
    await view.mode.arrive?.(marks, signal);
  });

/** Searches the current position. @type {(player: Player, movetime: number, signal: AbortSignal, seed?: number) => Promise<Thought>} */
export function search(player, movetime, signal, seed) {
  say(`${player.name} is thinking…`);
  return ask("search", { game: upTo(game.ply), player, movetime, seed }, signal);
}

/** Sets the line under the board, by default to how the game stands. @type {(text?: string) => void} */
export function say(text) {
  const { result, ending, turn = "white" } = view.marks ?? {};
  const recorded = game.ply === game.moves.length && game.result;
  byId("status").textContent = text ?? (result ? `${capital(ending)}, ${result}` : recorded || `${capital(turn)} to move`);
}

/** Picks the piece that would make a move. @type {(uci: string) => void} */
export const pick = (uci) => board.select(view.marks.legal.find((move) => move.uci === uci)?.from);

/** @type {() => MarkedMove[]} */
const markedMoves = () => (thought?.moves.length ? thought.moves : view.marks.explanation.moves);

function drawMarks() {
  const { marks } = view;
  const own = marks.legal.filter((move) => move.from === board.selected).map((move) => move.uci);
  const unsearched = `The marks of ${marks.player}, before any search. ${marks.remark ? `${capital(marks.remark)}.` : ""}`;
  byId("summary").replaceChildren(...(thought?.uci ? verdictOf(thought) : [marks.legal.length ? unsearched : "There is no move to mark."]));
  byId("list").replaceChildren(listOf(markedMoves(), { chosen: thought?.uci, own, onPick: pick }));
  byId("agent").hidden = !board.selected;
  if (board.selected) byId("agent").replaceChildren(...agentOf(marks, board.selected, markedMoves().filter((move) => own.includes(move.uci))));
}

function drawFrame() {
  for (const [id, color] of [["near", view.flipped ? "black" : "white"], ["far", view.flipped ? "white" : "black"]]) {
    byId(id).className = `seat ${color}`;
    byId(id).children[1].textContent = game[color];
  }
  byId("fen").value = view.marks.fen;
  byId("first").disabled = byId("back").disabled = game.ply === 0;
  byId("last").disabled = byId("forward").disabled = game.ply === game.moves.length;
  byId("search").disabled = view.marks.legal.length === 0;
}
