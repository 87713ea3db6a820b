// Two players on one position, side by side.

/** @import {MarkedMove, Thought} from "../api.js" */
/** @import {Mode} from "../session.js" */
import { byId, drawing, html } from "../dom.js";
import { agentOf, listOf, scoreText, verdictOf } from "../marks.js";
import { playerIn, timeIn } from "../players.js";
import { fetchMarks, pick, refresh, search, stepIn } from "../screen.js";
import { session } from "../session.js";
import { Task } from "../tasks.js";

const MENUS = ["compare-0", "compare-1"];

const comparing = new Task();
/** What the columns on show are about. */
let compared = "";

/** The move that `other` plays, if `thought` pruned it. @type {(thought: Thought, other: Thought) => MarkedMove | undefined} */
const lostBy = (thought, other) => thought.moves.find((move) => move.uci === other.uci && move.verdict === "pruned");

/** @type {(first: Thought, second: Thought) => string} */
function finding(first, second) {
  if (first.uci === second.uci) return `Both play ${first.san}.`;
  const losses = [[first, second], [second, first]].filter((pair) => lostBy(...pair)).map(([thought, other]) =>
    `${thought.player} pruned ${other.san}, which its marks rank ${lostBy(thought, other).rank} of ${thought.moves.length}. ` +
    `${other.player} plays it${other.score ? ` and scores ${scoreText(other.score)}` : ""}` +
    `${other.score && thought.score ? `, against ${scoreText(thought.score)} for ${thought.san}` : ""}.`);
  return losses.join(" ") || `They play ${first.san} and ${second.san}. Neither pruned the other's move.`;
}

/** @type {(menu: string, thought: Thought, other: Thought, signal: AbortSignal) => Promise<Element>} */
async function column(menu, thought, other, signal) {
  const [chosen, lost] = [thought.uci, lostBy(thought, other)?.uci];
  const marks = await fetchMarks({ player: playerIn(menu), look: { chosen, lost, heat: "none", threats: false } }, signal);
  const terms = html("div", { class: "agent" }, thought.moves.length > 0 && html("p", {}, "Choose a move to see its terms."));
  const explain = (uci) => {
    const { from } = marks.legal.find((move) => move.uci === uci);
    const own = thought.moves.filter((move) => move.uci.startsWith(from)).sort((a, b) => (b.uci === uci) - (a.uci === uci));
    terms.replaceChildren(html("p", {}, `${own[0].san} was ${own[0].verdict === "searched" && !thought.depth ? "kept" : own[0].verdict}: ${own[0].reason}.`), ...agentOf(marks, from, own));
  };
  if (lost) explain(lost);
  const onPick = (uci) => {
    explain(uci);
    pick(uci);
    terms.scrollIntoView({ block: "nearest" });
  };
  return html("div", { class: "card" },
    html("h2", {}, thought.player),
    html("div", { class: "miniature" }, drawing(marks.svg)),
    html("p", {}, ...verdictOf(thought)),
    html("div", { class: "scroll" }, listOf(thought.moves, { isSearched: thought.depth > 0, chosen, lost, onPick })),
    terms);
}

async function duel(marks, signal) {
  Object.assign(byId("finding"), { className: "", textContent: marks.legal.length ? "Searching…" : "There is no move to search." });
  byId("duel").replaceChildren();
  if (marks.legal.length === 0) return;
  const thoughts = [];
  // One after the other, so that each has the same share of the machine.
  for (const player of MENUS.map(playerIn)) thoughts.push(await search(player, timeIn("compare-time"), session.ply, signal));
  const [first, second] = thoughts;
  byId("duel").replaceChildren(...(await Promise.all(MENUS.map((menu, index) => column(menu, thoughts[index], thoughts[1 - index], signal)))));
  Object.assign(byId("finding"), { className: lostBy(first, second) || lostBy(second, first) ? "lost" : "", textContent: finding(first, second) });
  for (const row of byId("duel").querySelectorAll("tr.chosen, tr.lost")) row.closest(".scroll").scrollTop = row.offsetTop - 110;
}

/** @type {Mode} */
export const compare = {
  name: "compare",
  menus: [...MENUS, "compare-time"],
  player: () => playerIn(MENUS[0]),
  ignoresThoughts: true,
  leave() {
    comparing.stop();
    compared = "";
  },
  async arrive(marks) {
    const about = JSON.stringify([marks.fen, MENUS.map(playerIn), timeIn("compare-time"), session.flipped]);
    if (about === compared) return;
    compared = about;
    if ((await comparing.start((signal) => duel(marks, signal), refresh)) || comparing.isRunning) return;
    compared = byId("finding").textContent = "";
  },
};

for (const id of [...MENUS, "compare-time"]) byId(id).onchange = stepIn;
