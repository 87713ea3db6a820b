// Two players, live.

/** @import {Mode} from "../view.js" */
import { byId } from "../dom.js";
import { begin, game, push } from "../game.js";
import { nameOf, playerIn, timeIn } from "../players.js";
import { refresh, search, show, stepIn, view } from "../view.js";

/** How long God's list stays up before its move is played. */
const GLIMPSE_MS = 450;

/** How many more moves are to be played. */
let left = 0;

/** @type {(moves: number) => void} */
function allow(moves) {
  left = moves;
  byId("run").textContent = left === Infinity ? "Pause" : "Start";
}

function takeSeats() {
  for (const color of ["white", "black"]) game[color] = nameOf(playerIn(`watch-${color}`));
}

/** @type {() => string} */
const toMove = () => ((game.ply + Number(game.fen?.trim().split(/\s+/)[1] === "b")) % 2 ? "black" : "white");

/** @type {Mode} */
export const watch = {
  name: "watch",
  menus: ["watch-white", "watch-black"],
  player: () => playerIn(`watch-${toMove()}`),
  enter: takeSeats,
  interrupt: () => allow(0),
  async arrive(marks, signal) {
    byId("run").disabled = byId("step").disabled = Boolean(marks.result);
    if (marks.result || left === 0) return allow(0);
    const thought = await search(watch.player(), timeIn("watch-time"), signal, game.seed);
    game.thoughts[game.ply] = thought;
    await show(signal);
    await new Promise((resolve) => setTimeout(resolve, GLIMPSE_MS));
    signal.throwIfAborted();
    push(thought.uci);
    allow(left - 1);
    refresh();
  },
};

byId("watch-white").onchange = byId("watch-black").onchange = () => {
  takeSeats();
  refresh();
};
byId("run").onclick = () => {
  allow(left === Infinity ? 0 : Infinity);
  refresh();
};
byId("step").onclick = () => {
  allow(1);
  refresh();
};
byId("restart").onclick = () => {
  begin();
  takeSeats();
  view.flipped = false;
  stepIn();
};
