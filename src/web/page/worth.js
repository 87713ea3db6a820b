// What each threat and protection was worth, and what happens without it.

/** @import {Influence, Marks, Message} from "./api.js" */
import { capital, html } from "./dom.js";
import { scoreText, short } from "./marks.js";

/** @typedef {{from: string, to: string}} Route By the squares of a message's sender and receiver. */

/** What the person has asked of one position. With no `focus`, which is a move, it is about God's evaluation. */
const inquiry = { position: "", focus: "", withheld: /** @type {Route[]} */ ([]) };

/** What the server is to be asked. Another `position` starts afresh. @type {(position: string) => {focus: string, withheld: Route[]}} */
export function inquiryAt(position) {
  if (position !== inquiry.position) Object.assign(inquiry, { position, focus: "", withheld: [] });
  return { focus: inquiry.focus, withheld: inquiry.withheld };
}

/** Leaves a message out, or puts it back. @type {(message: Message) => void} */
export function toggle({ origin = "", target = "" }) {
  const others = inquiry.withheld.filter(({ from, to }) => from !== origin || to !== target);
  inquiry.withheld = others.length < inquiry.withheld.length ? others : [...others, { from: origin, to: target }];
}

/** @type {(number: number) => string} */
export const signed = (number) => (number > 0 ? "+" : "") + short(number, 2);

/** @type {(marks: Marks) => import("./api.js").MarkedMove | undefined} */
const focused = ({ explanation }) => explanation.moves.find(({ uci }) => uci === inquiry.focus);

/** Those that are left out, and then the rest by their worth. @type {(marks: Marks) => Message[]} */
export function worthOf(marks) {
  const { pieces, explanation: { evaluation } } = marks;
  /** @type {(origin: string, target: string) => Message} */
  const message = (origin, target) => {
    const kind = pieces[origin].color === pieces[target].color ? "Protected" : "Threatened";
    return { kind, from: pieces[origin].name, to: pieces[target].name, origin, target };
  };
  /** @type {Influence[]} */
  const influences = (inquiry.focus ? focused(marks) : evaluation)?.influences ?? [];
  return [
    ...inquiry.withheld.map(({ from, to }) => ({ ...message(from, to), worth: 0, lost: true })),
    ...influences.map(({ square, to, change }) => ({ ...message(square, to), worth: change })),
  ];
}

/** @type {(marks: Marks) => string} */
export function worthInWords(marks) {
  const [move, { evaluation }] = [focused(marks), marks.explanation];
  const whole = move
    ? `The mark of ${move.san} is ${short(move.mark, 2)}.`
    : `From the Board, God reads ${scoreText(evaluation?.score ?? null)} pawns for ${capital(marks.turn)}.`;
  return `${whole} The thicker an arrow, the more its message moved that. Click one to leave it out, and again to put it back.`;
}

/** The same as the arrows, for the keyboard. @type {(marks: Marks, messages: Message[], onChange: () => void) => Node[]} */
export function worthList(marks, messages, onChange) {
  /** @type {(value: string, text: string) => Element} */
  const option = (value, text) => html("option", { value, selected: value === inquiry.focus }, text);
  /** @type {(event: Event) => void} */
  const change = ({ target }) => {
    inquiry.focus = /** @type {HTMLSelectElement} */ (target).value;
    onChange();
  };
  const moves = marks.explanation.moves.filter(({ influences }) => influences?.length);
  const menu = html("select", { id: "worth-to", change }, option("", "God's evaluation"), ...moves.map(({ uci, san }) => option(uci, `The mark of ${san}`)));
  /** @type {(square?: string) => string} */
  const named = (square = "") => `${marks.pieces[square].role} on ${square}`;
  /** @type {(message: Message) => Element} */
  const item = (message) => {
    const { kind, origin, target, worth = 0, lost } = message;
    const click = () => {
      toggle(message);
      onChange();
    };
    const words = `The ${named(origin)} ${kind === "Threatened" ? "threatens" : "protects"} the ${named(target)}: ${lost ? "left out" : signed(worth)}`;
    return html("li", { class: !lost && "now" }, html("button", { id: `worth-${origin}${target}`, "aria-pressed": `${Boolean(lost)}`, click }, words));
  };
  return [html("label", {}, "Worth to ", menu), html("ul", { class: "worth" }, ...messages.map(item))];
}
