// The moves of the game with all that is said of them, and its score from move to move.

/** @import {Annotation, Marks, Score} from "./api.js" */
/** @import {GameRecord} from "./record.js" */
/** @import {Series} from "./scores.js" */
import { byId, html, svg } from "./dom.js";
import { scoreText } from "./marks.js";
import { seriesOf, shownSeries } from "./scores.js";

/** @type {Record<string, string>} */
const SIGNS = { $1: "!", $2: "?", $3: "!!", $4: "??", $5: "!?", $6: "?!" };
/** What programs write for each other: `book`, `+0.35/12 0.10s` and `[%clk 0:01:00]`. */
const MACHINE_TALK = /^book$|^[-+]?M?[\d.]+\/\d+ [\d.]+s,?|\[%[^\]]*\]/g;
const COMMANDS_ALONE = / \{(\s*\[%[^\]]*\])+\s*\}/g;

/** From -1 to 1, and flatter the more one side leads. @type {(score: Score) => number} */
const lead = ({ cp = 0, mate }) => (mate == null ? Math.tanh(cp / 250) : Math.sign(mate));

/** @type {(record: GameRecord, ply: number, scores: Series["scores"], goTo: (ply: number) => unknown) => void} */
function drawGraph(record, ply, scores, goTo) {
  const points = scores.flatMap((found, index) => (found ? [[index + 1, -lead(found.score)]] : []));
  const width = Math.max(record.plies.length, 20);
  /** @type {(clip: (y: number) => number) => string} */
  const through = (clip) => points.map(([x, y]) => `${x} ${clip(y).toFixed(3)}`).join("L");
  /** @type {(name: string, clip: (y: number) => number) => SVGElement} */
  const area = (name, clip) => svg("path", { class: name, d: `M${points[0][0]} 0L${through(clip)}V0z` });
  /** @type {(event: MouseEvent) => unknown} */
  const click = ({ clientX }) => {
    const box = byId("curve").getBoundingClientRect();
    return goTo(Math.round((width * (clientX - box.left)) / box.width));
  };
  const curves = points.length
    ? [area("white", (y) => Math.min(y, 0)), area("black", (y) => Math.max(y, 0)), svg("path", { class: "curve", d: `M${through((y) => y)}` })]
    : [];
  byId("curve").replaceChildren(
    svg("svg", { viewBox: `0 -1.06 ${width} 2.12`, preserveAspectRatio: "none", role: "img", "aria-label": "The score through the game", click },
      svg("path", { class: "axis", d: `M0 0H${width}` }), ...curves, svg("path", { class: "now", d: `M${ply} -2V2` })));
}

/** Says whose scores are shown, and offers any others. @type {(all: Series[], shown: Series | undefined, show: (key: string) => void) => void} */
function drawSource(all, shown, show) {
  /** @type {HTMLSelectElement} */
  const menu = byId("series");
  byId("scored-by").textContent = shown ? `The score, ${shown.title}. White leads above the line.` : "The score appears here as moves are searched.";
  // Scoring redraws all the time, and that would close the menu.
  if (`${[...menu.options].map(({ value, text }) => [value, text])}` !== `${all.map(({ key, title }) => [key, `Scores ${title}`])}`) {
    menu.replaceChildren(...all.map(({ key, title }) => html("option", { value: key }, `Scores ${title}`)));
  }
  Object.assign(menu, { hidden: all.length < 2, value: shown?.key, onchange: () => show(menu.value) });
}

/** @type {(annotation?: Annotation) => ?HTMLElement} */
function remarksOf({ comment = "", variations = [] } = {}) {
  const words = comment.replace(MACHINE_TALK, "").trim();
  const lines = variations.map((tokens) => html("em", {}, ` (${tokens.map((token) => SIGNS[token] ?? token).join(" ").replace(COMMANDS_ALONE, "")})`));
  return words || lines.length ? html("span", { class: "remarks" }, words, ...lines) : null;
}

/** @type {(record: GameRecord, ply: number, history: Marks["history"], scores: Series["scores"], goTo: (ply: number) => unknown) => void} */
function drawMoves(record, ply, history, scores, goTo) {
  const remarks = record.plies.map(({ annotation }) => remarksOf(annotation));
  const items = history.slice(0, record.plies.length).map(({ number, san }, index) => {
    const [isBlack, found] = [number.endsWith("..."), scores[index]];
    const signs = record.plies[index].annotation?.glyphs?.map((glyph) => SIGNS[glyph] ?? ` ${glyph}`).join("") ?? "";
    return html("li", {},
      (!isBlack || index === 0 || Boolean(remarks[index - 1])) && html("span", { class: "number" }, Number.parseInt(number)),
      html("button", { class: isBlack && "black", "aria-current": `${index + 1 === ply}`, click: () => goTo(index + 1) },
        html("span", {}, san + signs), found && html("small", {}, scoreText(found.score))),
      remarks[index]);
  });
  const [list, preface] = [byId("history"), remarksOf(record.preface)];
  const rest = record.continuation.length > 0 && remarksOf({ comment: "The game goes on after a null move:", variations: [record.continuation] });
  list.replaceChildren(...(preface ? [html("li", {}, preface)] : []), ...items, ...(rest ? [html("li", {}, rest)] : []));
  list.scrollTop = (list.querySelector('[aria-current="true"]')?.offsetTop ?? 0) - list.clientHeight / 2;
}

/** @type {(record: GameRecord, ply: number, history: Marks["history"], on: {goTo: (ply: number) => unknown, showScores: (key: string) => void}) => void} */
export function drawScoreSheet(record, ply, history, { goTo, showScores }) {
  const all = seriesOf(record);
  const shown = shownSeries(record, all);
  drawGraph(record, ply, shown?.scores ?? [], goTo);
  drawSource(all, shown, showScores);
  drawMoves(record, ply, history, shown?.scores ?? [], goTo);
}
