// The moves of the game, and its score from move to move.

/** @import {Marks, Thought} from "./api.js" */
import { byId, html, svg } from "./dom.js";
import { game } from "./game.js";
import { scoreText } from "./marks.js";

/** @type {(thought: Thought) => number} */
const forWhite = (thought) => (thought.color === "white" ? 1 : -1);

/** From -1 to 1, and flatter the more one side leads. @type {(thought: Thought) => number} */
const lead = (thought) => forWhite(thought) * (thought.score.mate == null ? Math.tanh(thought.score.cp / 250) : Math.sign(thought.score.mate) || -1);

/** @type {(goTo: (ply: number) => void) => void} */
export function drawGraph(goTo) {
  const points = game.thoughts.flatMap((thought, ply) => (thought?.score ? [[ply, -lead(thought)]] : []));
  const width = Math.max(game.moves.length, 20);
  const through = (clip) => points.map(([x, y]) => `${x} ${clip(y).toFixed(3)}`).join("L");
  const area = (name, clip) => svg("path", { class: name, d: `M${points[0][0]} 0L${through(clip)}V0z` });
  const click = (event) => {
    const box = event.currentTarget.getBoundingClientRect();
    goTo(Math.round((width * (event.clientX - box.left)) / box.width));
  };
  const curves = points.length ? [area("white", (y) => Math.min(y, 0)), area("black", (y) => Math.max(y, 0)), svg("path", { class: "curve", d: `M${through((y) => y)}` })] : [];
  byId("graph").replaceChildren(
    svg("svg", { viewBox: `0 -1.06 ${width} 2.12`, preserveAspectRatio: "none", role: "img", "aria-label": "The score through the game", click },
      svg("path", { class: "axis", d: `M0 0H${width}` }), ...curves, svg("path", { class: "now", d: `M${game.ply} -2V2` })),
    html("p", {}, points.length ? "The score: White leads above the line." : "The score appears here as moves are searched."));
}

/** @type {(marks: Marks, goTo: (ply: number) => void) => void} */
export function drawHistory(marks, goTo) {
  const item = ({ number, san }, ply) => {
    const [isBlack, thought] = [number.endsWith("..."), game.thoughts[ply]];
    return html("li", {},
      (!isBlack || ply === 0) && html("span", { class: "number" }, Number.parseInt(number)),
      html("button", { class: isBlack && "black", "aria-current": `${ply + 1 === game.ply}`, click: () => goTo(ply + 1) },
        html("span", {}, san), thought?.score && html("small", {}, scoreText(thought.score, forWhite(thought)))));
  };
  const list = byId("history");
  list.replaceChildren(...marks.history.map(item));
  list.scrollTop = (list.querySelector('[aria-current="true"]')?.offsetTop ?? 0) - list.clientHeight / 2;
}
