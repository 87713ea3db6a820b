// A person against any player.

/** @import {Mode} from "../view.js" */
import { byId } from "../dom.js";
import { begin, cutAt, game, push } from "../game.js";
import { nameOf, playerIn, timeIn } from "../players.js";
import { goTo, refresh, search, stepIn, view } from "../view.js";

/** @type {() => string} */
const side = () => byId("side").value;

/** The plies played before the last move of the person, or of the opponent. @type {(byPerson: boolean) => number} */
const lastMove = (byPerson) => view.marks.history.findLastIndex(({ number }) => (number.endsWith("...") === (side() === "black")) === byPerson);

function takeSeats() {
  view.flipped = side() === "black";
  Object.assign(game, { [side()]: "You", [view.flipped ? "white" : "black"]: nameOf(playerIn("opponent")) });
}

/** @type {Mode} */
export const playing = {
  name: "play",
  menus: ["opponent", "side"],
  player: () => playerIn("opponent"),
  enter: takeSeats,
  mayMove: (marks) => marks.turn === side(),
  async arrive(marks, signal) {
    byId("undo").disabled = lastMove(true) < 0;
    byId("why").disabled = lastMove(false) < 0;
    if (marks.result || marks.turn === side() || game.ply < game.moves.length) return;
    const thought = await search(playerIn("opponent"), timeIn("play-time"), signal, game.seed);
    game.thoughts[game.ply] = thought;
    push(thought.uci);
    byId("spoken").textContent = `${thought.player} plays ${thought.san}`;
    refresh();
  },
};

byId("opponent").onchange = byId("side").onchange = () => {
  takeSeats();
  stepIn();
};
byId("new-game").onclick = () => {
  begin();
  takeSeats();
  stepIn();
};
byId("undo").onclick = () => {
  cutAt(Math.max(0, lastMove(true)));
  stepIn();
};
byId("why").onclick = () => goTo(lastMove(false));
