// One step of a round, drawn over the board. A square is 100 wide.

/** @import {Message} from "./api.js" */
/** @import {Scene} from "./round.js" */
import { byId, svg } from "./dom.js";
import { short } from "./marks.js";
import { signed } from "./worth.js";

/** @typedef {[number, number]} Point */

/** God sits where four squares meet, and hides none of them. @type {Point} */
const GOD = [400, 400];
/** So many of the weightiest messages have their worth written on them. */
const LABELLED = 5;

/** It is set a little to its own right, so that two arrows between one pair of squares both show.
 * @type {(from: Point, to: Point, width: number, inset: number) => SVGElement} */
function arrow([x, y], [toX, toY], width, inset) {
  const [tip, wing] = [Math.hypot(toX - x, toY - y) - inset, 4 + 1.2 * width];
  const neck = tip - 1.8 * wing;
  return svg("g", { transform: `translate(${x} ${y}) rotate(${(Math.atan2(toY - y, toX - x) * 180) / Math.PI}) translate(0 ${width > 10 ? 0 : 7})` },
    svg("path", { class: "edge", d: `M${inset} 0H${neck}`, "stroke-width": width + 3 }),
    svg("path", { class: "shaft", d: `M${inset} 0H${neck}`, "stroke-width": width }),
    svg("path", { class: "head", d: `M${neck} ${-wing}L${tip} 0L${neck} ${wing}z` }));
}

/** @type {(at: Point, text: string) => SVGElement} */
function label([x, y], text) {
  const width = Math.min(98, 14 + 10.5 * text.length);
  return svg("g", { class: "label" },
    svg("rect", { x: x - width / 2, y: y - 13, width, height: 26, rx: 13 }),
    svg("text", { x, y: y + 6, textLength: text.length > 8 && 86, lengthAdjust: "spacingAndGlyphs" }, text));
}

/** The sum of what the pieces laid on each square. @type {(messages: Message[], signOf: (party: string) => number, centre: (square: string) => Point) => SVGElement[]} */
function field(messages, signOf, centre) {
  /** @type {Map<string, number>} */
  const sums = new Map();
  for (const { from, squares = [], amount = 0 } of messages.filter(({ kind, is_a_call: isCall }) => kind === "Strength" && !isCall)) {
    for (const square of squares) sums.set(square, (sums.get(square) ?? 0) + signOf(from) * amount);
  }
  return [...sums].filter(([, sum]) => sum !== 0).map(([square, sum]) => {
    const [x, y] = centre(square);
    return svg("g", { class: sum > 0 ? "for-white" : "for-black" },
      svg("rect", { x: x - 50, y: y - 50, width: 100, height: 100, opacity: Math.min(0.5, 0.2 * Math.log2(1 + Math.abs(sum))) }),
      svg("text", { x: x + 45, y: y - 31 }, (sum > 0 ? "+" : "") + short(sum, 1)));
  });
}

/** @type {() => void} */
export const erasePicture = () => byId("strengths")?.remove();

/** The chosen piece's messages stand out. The strengths go into the server's picture, under its pieces.
 * @type {(messages: Message[], scene: Scene, onClick?: (message: Message) => void) => void} */
export function drawPicture(messages, { marks: { pieces }, selected, flipped }, onClick) {
  /** @type {(square?: string) => Point} */
  const centre = (square = "a1") => {
    const [column, row] = ["abcdefgh".indexOf(square[0]), 8 - Number(square[1])];
    return flipped ? [750 - 100 * column, 750 - 100 * row] : [50 + 100 * column, 50 + 100 * row];
  };
  const squareOf = new Map(Object.entries(pieces).map(([square, { name }]) => [name, square]));
  const chosen = selected && pieces[selected].name;

  const sizes = messages.map(({ worth = 0 }) => Math.abs(worth)).sort((one, next) => next - one);

  /** @type {(message: Message) => SVGElement[]} */
  const shapes = ({ kind, from, origin, target, squares = [], is_a_call: isCall, marks = [], worth, lost, performative = "" }) => {
    const [x, y] = centre(squareOf.get(from));
    if (worth !== undefined) return [arrow([x, y], centre(target), lost ? 5 : 1.5 + (14 * Math.abs(worth)) / sizes[0], 24)];
    switch (kind) {
      case "Strength":
        if (isCall) return squares.flatMap((square) => [arrow([x, y], centre(square), 3, 26), label(centre(square), "help!")]);
        return from === chosen ? squares.map((square) => svg("circle", { class: "dot", cx: centre(square)[0], cy: centre(square)[1], r: 13 })) : [];
      case "Vector":
        return [svg("circle", { class: "ring", cx: x, cy: y + 2, r: 45 })];
      case "Marks":
        return [arrow([x, y], GOD, 2.5, 36), ...marks.slice(0, 1).map(({ san, mark }) => label([x, y + 34], `${san} ${short(mark, Math.abs(mark) < 100 ? 1 : 0)}`))];
      case "Mail":
        return [...(origin === target ? [] : [arrow([x, y], centre(target), 3.5, 24)]), label([x, y + 34], performative.replace("-proposal", ""))];
      case "Decided":
        return [arrow([x, y], GOD, 2.5, 36)];
      case "Move":
        return [arrow(GOD, centre(origin), 3, 36), arrow(centre(origin), centre(target), 15, 12)];
      default:
        return [arrow(centre(origin), centre(target), kind === "Threatened" ? 7 : 3.5, 24)];
    }
  };
  /** @type {(message: Message) => boolean} */
  const isFaint = ({ from, to }) => Boolean(chosen) && from !== chosen && to !== chosen;
  /** @type {(message: Message) => number} */
  const layer = (message) => (isFaint(message) ? 0 : 1000) + Math.abs(message.worth ?? Number(message.kind === "Threatened" || message.kind === "Strength"));
  /** A press on an arrow is not one on the square beneath it. @type {(message: Message) => object} */
  const handlers = (message) => ({
    "data-route": `${message.origin}${message.target}`,
    pointerdown: (/** @type {Event} */ event) => event.stopPropagation(),
    click: () => onClick?.(message),
  });
  /** @type {(message: Message, ...content: SVGElement[]) => SVGElement} */
  const group = (message, ...content) => {
    const names = [message.kind.toLowerCase(), message.lost && "lost", isFaint(message) && "faint"];
    return svg("g", { class: names.filter(Boolean).join(" "), ...(onClick && handlers(message)) }, ...content);
  };
  const drawn = messages.toSorted((one, next) => layer(one) - layer(next)).map((message) => group(message, ...shapes(message)));
  for (const message of messages.filter(({ worth = 0 }) => Math.abs(worth) > (sizes[LABELLED] ?? 0))) {
    const [[x, y], [toX, toY]] = [centre(message.origin), centre(message.target)];
    drawn.push(group(message, label([(x + toX) / 2, (y + toY) / 2], signed(message.worth ?? 0))));
  }
  const god = messages.some(({ from, to }) => from === "God" || to === "God") &&
    svg("g", { class: "god" }, svg("circle", { cx: GOD[0], cy: GOD[1], r: 31 }), svg("text", { x: GOD[0], y: GOD[1] + 7 }, "God"));
  const ground = field(messages, (party) => (party.startsWith("white") ? 1 : -1), centre);
  erasePicture();
  byId("picture").querySelector("use[data-square]").before(svg("g", { id: "strengths" }, ...ground));
  byId("talking").replaceChildren(svg("svg", { viewBox: "0 0 800 800", "aria-hidden": "true" }, ...drawn, god));
}
