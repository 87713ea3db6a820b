// Two players on one position, side by side.

/** @import {MarkedMove, Thought} from "../api.js" */
/** @import {Mode} from "../view.js" */
import { byId, drawing, html } from "../dom.js";
import { listOf, scoreText, verdictOf } from "../marks.js";
import { nameOf, playerIn, timeIn } from "../players.js";
import { fetchMarks, pick, say, search, stepIn } from "../view.js";

const MENUS = ["compare-0", "compare-1"];

/** The move that `other` plays, if `thought` pruned it. @type {(thought: Thought, other: Thought) => MarkedMove | undefined} */
const lostBy = (thought, other) => thought.moves.find((move) => move.uci === other.uci && move.verdict === "pruned");

/** @type {(first: Thought, second: Thought) => string} */
function finding(first, second) {
  if (first.uci === second.uci) return `Both play ${first.san}.`;
  const losses = [[first, second], [second, first]].filter((pair) => lostBy(...pair)).map(([thought, other]) =>
    `${thought.player} pruned ${other.san}, which its marks rank ${lostBy(thought, other).rank} of ${thought.moves.length}. ` +
    `${other.player} plays it and scores ${scoreText(other.score)}, against ${scoreText(thought.score)} for ${thought.san}.`);
  return losses.join(" ") || `They play ${first.san} and ${second.san}. Neither pruned the other's move.`;
}

/** @type {(menu: string, thought: Thought, other: Thought, signal: AbortSignal) => Promise<Element>} */
async function column(menu, thought, other, signal) {
  const [chosen, lost] = [thought.uci, lostBy(thought, other)?.uci];
  const { svg } = await fetchMarks({ player: playerIn(menu), look: { chosen, lost, heat: "none", threats: false } }, signal);
  return html("div", { class: "card" },
    html("h2", {}, thought.player),
    html("div", { class: "miniature" }, drawing(svg)),
    html("p", {}, ...verdictOf(thought)),
    html("div", { class: "scroll" }, listOf(thought.moves, { chosen, lost, onPick: pick })));
}

/** @type {Mode} */
export const compare = {
  name: "compare",
  menus: MENUS,
  player: () => playerIn(MENUS[0]),
  ignoresThoughts: true,
  interrupt: () => Object.assign(byId("finding"), { className: "", textContent: "" }),
  async arrive(marks, signal) {
    Object.assign(byId("finding"), { className: "", textContent: marks.legal.length ? "Searching…" : "There is no move to search." });
    byId("duel").replaceChildren();
    if (marks.legal.length === 0) return;
    const thoughts = [];
    // One after the other, so that each has the same share of the machine.
    for (const player of MENUS.map(playerIn)) {
      thoughts.push({ ...(await search(player, timeIn("compare-time"), signal)), player: nameOf(player) });
    }
    const [first, second] = thoughts;
    byId("duel").replaceChildren(...(await Promise.all(MENUS.map((menu, index) => column(menu, thoughts[index], thoughts[1 - index], signal)))));
    Object.assign(byId("finding"), { className: lostBy(first, second) || lostBy(second, first) ? "lost" : "", textContent: finding(first, second) });
    for (const row of byId("duel").querySelectorAll("tr.chosen, tr.lost")) row.closest(".scroll").scrollTop = row.offsetTop - 110;
    say();
  },
};

for (const id of [...MENUS, "compare-time"]) byId(id).onchange = stepIn;
