// Two players, live.

/** @import {Mode} from "../session.js" */
import { byId } from "../dom.js";
import { nameOf, playerIn, timeIn } from "../players.js";
import { COLORS, moverAt, newRecord } from "../record.js";
import { refresh, screen, search, stepIn } from "../screen.js";
import { append, belongsTo, goOnAs, session, take } from "../session.js";
import { Task } from "../tasks.js";

/** How long God's list stays up before its move is played. */
const GLIMPSE_MS = 450;

const moving = new Task();
/** How many more moves are to be played. */
let left = 0;
/** The move that is on show, which is played whatever happens next. */
let announced;

/** @type {(moves: number) => void} */
function allow(moves) {
  left = moves;
  byId("run").textContent = left === Infinity ? "Pause" : "Start";
}

function playAnnounced() {
  const thought = announced;
  announced = undefined;
  if (thought) append({ uci: thought.uci, san: thought.san, by: thought.player, thought });
}

function halt() {
  allow(0);
  moving.stop();
  playAnnounced();
}

async function move(signal) {
  announced = await search(watch.player(), timeIn("watch-time"), session.ply, signal, session.record.seed);
  await refresh();
  await new Promise((resolve) => setTimeout(resolve, GLIMPSE_MS));
  signal.throwIfAborted();
  playAnnounced();
  allow(Math.max(0, left - 1));
}

/** Plays so many more moves, from the position on the board. */
function playOn(moves) {
  const total = left + moves;
  if (!moving.isRunning) goOnAs("watch");
  allow(total);
  if (!moving.isRunning) stepIn();
}

/** @type {Mode} */
export const watch = {
  name: "watch",
  menus: ["watch-white", "watch-black", "watch-time"],
  player: () => playerIn(`watch-${moverAt(session.record, session.ply)}`),
  announced: () => announced,
  interrupt: halt,
  leave: halt,
  objection: () => (announced ? "A move is about to be played." : null),
  arrive(marks) {
    const { record, ply } = session;
    // A side that has not moved yet is whoever the menu says.
    for (const color of belongsTo("watch") && !record.result ? COLORS : []) record.names[color] = nameOf(playerIn(`watch-${color}`));
    byId("run").disabled = byId("step").disabled = Boolean(marks.result);
    if (marks.result) allow(0);
    if (left === 0 || moving.isRunning || ply < record.plies.length || screen.isStale) return;
    const wanted = left;
    moving.start(move, () => playOn(wanted)).then((hasMoved) => (hasMoved ? refresh() : moving.isRunning || allow(0)));
  },
};

byId("watch-white").onchange = byId("watch-black").onchange = refresh;
byId("run").onclick = () => {
  if (left !== Infinity) return playOn(Infinity);
  halt();
  refresh();
};
byId("step").onclick = () => {
  if (left === Infinity) allow(0);
  playOn(1);
};
byId("restart").onclick = () => {
  take(newRecord({ kind: "watch" }));
  session.flipped = false;
  stepIn();
};
