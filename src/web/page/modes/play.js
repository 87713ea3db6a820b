// A person against any player.

/** @import {Mode} from "../session.js" */
import { byId, notify } from "../dom.js";
import { reasonFor } from "../marks.js";
import { choose, rememberMenus } from "../menus.js";
import { nameOf, playerIn, timeIn } from "../players.js";
import { PERSON, copyOf, isSeenAsBlack, moverAt, newRecord, other } from "../record.js";
import { goTo, pick, refresh, screen, search, searchHere, stepIn } from "../screen.js";
import { append, belongsTo, claim, goOnAs, keep, note, session, supersede, take } from "../session.js";
import { Task } from "../tasks.js";

const OUT_OF_TURN = "Not your turn.";
/** Where a window keeps what has been chosen in the menus since its game began. */
const CHOSEN = "chosen";

const thinking = new Task();
/** The game that the menus were last set from. */
let seated = null;
/** The ply that "Why that move?" went to. */
let asked = null;

/** The plies played before the last move of the person, or of the opponent, that lies before `ply`.
 * @type {(byPerson: boolean, ply: number) => number} */
const lastMove = (byPerson, ply) => session.record.plies.slice(0, ply).findLastIndex((_, at) => (moverAt(session.record, at) === session.record.side) === byPerson);

/** Gives the game the opponent in the menu. The moves so far keep their players. */
function takeSeats(side = byId("side").value) {
  const { record } = session;
  const isAsItWas = record.kind === "play" && record.opponent != null && record.side === side;
  Object.assign(record, { kind: "play", side, opponent: byId("opponent").value, names: { [side]: PERSON, [other(side)]: nameOf(playerIn("opponent")) } });
  if (!isAsItWas) session.flipped = isSeenAsBlack(record);
  seated = record;
  keep();
  note();
}

/** A game that has begun sets the menus, and any other is set by them. */
function sitDown() {
  const { record } = session;
  if (!belongsTo("play") || record === seated) return;
  if (record.opponent == null || record.kind !== "play" || !record.plies.length) return takeSeats();
  const chosen = JSON.parse(sessionStorage.getItem(CHOSEN));
  const { side, opponent } = chosen?.id === record.id ? chosen : record;
  choose(byId("side"), side);
  if (!choose(byId("opponent"), opponent) && !record.result) notify(`There is no "${opponent}" here, so ${byId("opponent").value} plays on.`);
  seated = record;
}

/** The opponent in the menu joins the game only when it is to move, so that it can be chosen for the next game too. */
async function answer(signal) {
  const { record } = session;
  takeSeats(record.side);
  drawPanel();
  const thought = await search(playerIn("opponent"), timeIn("play-time"), record.plies.length, signal, record.seed);
  append({ uci: thought.uci, san: thought.san, by: thought.player, thought });
  if (byId("alert").firstChild.textContent === OUT_OF_TURN) notify();
  byId("spoken").textContent = `${thought.player} plays ${thought.san}`;
}

function drawPanel() {
  const { record, ply } = session;
  const isOurs = record.kind === "play";
  byId("side-label").textContent = !isOurs ? "You take" : byId("side").value === record.side ? "You have" : "Next game";
  const isWaiting = isOurs && byId("opponent").value !== record.opponent;
  byId("opponent-label").textContent = isWaiting ? `Opponent, from the next ${record.result ? "game" : "move or game"}` : "Opponent";
  byId("play-on").hidden = isOurs;
  byId("play-on").disabled = Boolean(screen.marks.result);
  byId("undo").disabled = !isOurs || lastMove(true, Infinity) < 0;
  byId("why").disabled = !isOurs || lastMove(false, ply) < 0;
  byId("resign").disabled = !isOurs || !record.plies.length || Boolean(record.result);
  byId("past").hidden = !isOurs || ply === record.plies.length;
  const isExplained = isOurs && moverAt(record, ply) !== record.side && screen.thought?.uci && ply < record.plies.length;
  byId("reason").textContent = isExplained ? reasonFor(screen.thought, record.plies[ply].uci, screen.marks) : "This is an earlier position.";
}

/** @type {Mode} */
export const playing = {
  name: "play",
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
  onMove(move) {
    const { record, ply } = session;
    // The same move again gets the same answer.
    if (record.plies[ply]?.uci === move.uci) session.ply = Math.min(ply + 2, record.plies.length);
    else {
      goOnAs("play");
      seated = session.record;
      append(move);
    }
  },
  arrive(marks) {
    const wasFlipped = session.flipped;
    sitDown();
    if (session.flipped !== wasFlipped) refresh();
    drawPanel();
    const { record, ply } = session;
    if (asked === ply) pick(record.plies[ply]?.uci);
    const isDue = record.kind === "play" && !record.result && ply === record.plies.length && marks.turn !== record.side;
    if (isDue && !thinking.isRunning) thinking.start(answer, refresh).then((hasMoved) => hasMoved && refresh());
  },
};

function newGame() {
  const { record } = session;
  const isUnderWay = record.kind === "play" && record.isOwn && record.plies.length > 0 && !record.result;
  sessionStorage.removeItem(CHOSEN);
  rememberMenus();
  take(newRecord({ kind: "play" }));
  takeSeats();
  stepIn();
  if (isUnderWay) notify("The unfinished game is kept: Back returns to it, and so does Games.");
}

const isUnplayed = () => session.record.kind === "play" && !session.record.result && lastMove(true, Infinity) < 0;

function noteChoice() {
  sessionStorage.setItem(CHOSEN, JSON.stringify({ id: session.record.id, side: byId("side").value, opponent: byId("opponent").value }));
  stepIn();
}

byId("opponent").onchange = () => {
  if (isUnplayed()) {
    thinking.stop();
    takeSeats(session.record.side);
  }
  noteChoice();
};
byId("side").onchange = () => {
  const { record } = session;
  if (isUnplayed()) {
    take(copyOf(record, record.plies.findLastIndex((ply) => !ply.thought) + 1, "play"));
    takeSeats();
  }
  noteChoice();
};
byId("new-game").onclick = newGame;
byId("play-on").onclick = () => {
  goOnAs("play");
  takeSeats();
  stepIn();
};
byId("undo").onclick = () => {
  const { record } = session;
  take(copyOf(record, lastMove(true, Infinity), "play"));
  seated = session.record;
  if (!record.result) supersede(record);
  if (!record.result && lastMove(true, Infinity) >= 0) claim();
  stepIn();
};
byId("resign").onclick = () => {
  if (!confirm("Resign this game?")) return;
  thinking.stop();
  Object.assign(session.record, { result: session.record.side === "white" ? "0-1" : "1-0", ending: "resignation" });
  claim();
  goTo(Infinity);
};
byId("why").onclick = async () => {
  asked = lastMove(false, session.ply);
  await goTo(asked);
  byId("past").scrollIntoView({ block: "nearest" });
  // A game that came by its address has only its moves.
  if (!screen.thought && asked === session.ply) searchHere();
};
byId("present").onclick = () => goTo(Infinity);
