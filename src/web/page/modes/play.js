// A person against any player.

/** @import {Mode} from "../session.js" */
import { choose } from "../address.js";
import { byId, notify } from "../dom.js";
import { reasonFor } from "../marks.js";
import { nameOf, playerIn, timeIn } from "../players.js";
import { copyOf, moverAt, newRecord, other } from "../record.js";
import { goTo, pick, refresh, screen, search, searchHere, stepIn } from "../screen.js";
import { append, belongsTo, goOnAs, keep, session, supersede, take } from "../session.js";
import { Task } from "../tasks.js";

const OUT_OF_TURN = "Not your turn.";

const thinking = new Task();
/** The game that the menus were last set from. */
let seated = null;
/** The ply that "Why that move?" went to. */
let asked = null;

/** The plies played before the last move of the person, or of the opponent, that lies before `ply`.
 * @type {(byPerson: boolean, ply: number) => number} */
const lastMove = (byPerson, ply) => session.record.plies.slice(0, ply).findLastIndex((_, at) => (moverAt(session.record, at) === session.record.side) === byPerson);

/** Gives the game the players in the menus. A side that has moved keeps its name with its moves. */
function takeSeats(side = byId("side").value) {
  const names = { [side]: "You", [other(side)]: nameOf(playerIn("opponent")) };
  const { record } = session;
  record.plies.forEach((ply, at) => (ply.by ??= record.names[moverAt(record, at)]));
  Object.assign(record, { kind: "play", side, opponent: byId("opponent").value, names });
  session.flipped = side === "black";
  seated = record;
  keep();
}

function sitDown() {
  const { record } = session;
  if (!belongsTo("play") || record === seated) return false;
  if (record.opponent == null || record.kind !== "play" || !record.plies.length) {
    record.names = { [byId("side").value]: "You", [other(byId("side").value)]: nameOf(playerIn("opponent")) };
    takeSeats();
    return true;
  }
  if (!record.result) choose(byId("opponent"), record.opponent);
  [seated, session.flipped] = [record, record.side === "black"];
  return true;
}

async function answer(signal) {
  const { record } = session;
  const thought = await search(playerIn("opponent"), timeIn("play-time"), record.plies.length, signal, record.seed);
  append({ uci: thought.uci, by: thought.player, thought });
  if (byId("alert").firstChild.textContent === OUT_OF_TURN) notify();
  byId("spoken").textContent = `${thought.player} plays ${thought.san}`;
}

function drawPanel() {
  const { record, ply } = session;
  const isOurs = record.kind === "play";
  byId("play-on").hidden = isOurs;
  byId("play-on").disabled = Boolean(screen.marks.result);
  byId("undo").disabled = !isOurs || lastMove(true, Infinity) < 0;
  byId("why").disabled = !isOurs || lastMove(false, ply) < 0;
  byId("resign").disabled = !isOurs || !record.plies.length || Boolean(record.result);
  byId("past").hidden = !isOurs || ply === record.plies.length;
  const isExplained = isOurs && moverAt(record, ply) !== record.side && screen.thought?.uci && ply < record.plies.length;
  byId("reason").textContent = isExplained ? reasonFor(screen.thought, record.plies[ply].uci) : "This is an earlier position.";
}

/** @type {Mode} */
export const playing = {
  name: "play",
  kind: "play",
  menus: ["opponent", "side", "play-time"],
  player: () => playerIn("opponent"),
  leave() {
    thinking.stop();
    [seated, asked] = [null, null];
  },
  objection() {
    const { record, ply } = session;
    if (!belongsTo("play")) return "This game was not begun here. Press “Play on from here” to go on with a copy of it.";
    if (ply === record.plies.length && record.result) return "The game is over.";
    if (moverAt(record, ply) === record.side) return null;
    return ply < record.plies.length ? "This is an earlier position. Go back to the game to play on." : OUT_OF_TURN;
  },
  onMove(uci) {
    goOnAs("play");
    append({ uci, by: "You" });
  },
  arrive(marks) {
    const wasFlipped = session.flipped;
    if (sitDown() && session.flipped !== wasFlipped) refresh();
    drawPanel();
    const { record, ply } = session;
    if (asked === ply) pick(record.plies[ply]?.uci);
    const isDue = record.kind === "play" && !record.result && ply === record.plies.length && marks.turn !== record.side;
    if (isDue && !thinking.isRunning) thinking.start(answer, refresh).then((hasMoved) => hasMoved && refresh());
  },
};

function newGame() {
  const { record } = session;
  const isUnderWay = record.kind === "play" && !record.result && lastMove(true, Infinity) >= 0;
  if (record.kind === "play" && !isUnderWay && !record.result) supersede(record);
  take(newRecord({ kind: "play" }));
  takeSeats();
  stepIn();
  if (isUnderWay) notify("The unfinished game is kept: Back returns to it, and so does Games.");
}

byId("opponent").onchange = () => {
  thinking.stop();
  if (session.record.kind === "play" && !session.record.result) takeSeats(session.record.side);
  stepIn();
};
byId("side").onchange = () => {
  const { record } = session;
  if (record.kind !== "play" || record.side === byId("side").value) return;
  if (record.result || lastMove(true, Infinity) >= 0) return notify("You will have that colour in the next game.");
  supersede(record);
  take(copyOf(record, record.plies.findLastIndex((ply) => !ply.thought) + 1, "play"));
  takeSeats();
  stepIn();
};
byId("new-game").onclick = newGame;
byId("play-on").onclick = () => {
  goOnAs("play");
  takeSeats();
  stepIn();
};
byId("undo").onclick = () => {
  const { record } = session;
  if (!record.result) supersede(record);
  take(copyOf(record, lastMove(true, Infinity), "play"));
  stepIn();
};
byId("resign").onclick = () => {
  thinking.stop();
  Object.assign(session.record, { result: session.record.side === "white" ? "0-1" : "1-0", ending: "resignation", isDraft: false });
  keep();
  goTo(Infinity);
};
byId("why").onclick = async () => {
  asked = lastMove(false, session.ply);
  await goTo(asked);
  // A game that came by its address has only its moves.
  if (!screen.thought && asked === session.ply) searchHere();
};
byId("present").onclick = () => goTo(Infinity);
