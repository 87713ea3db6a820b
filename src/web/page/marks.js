// God's list, and one agent's marks term by term.

/** @import {MarkedMove, Marks, Score, Thought} from "./api.js" */
import { capital, html } from "./dom.js";
import { MEANING, listed, startOf, termDescription, termInWords, termName } from "./words.js";

/** @type {(number: number, decimals: number) => string} */
export const short = (number, decimals) => `${Number(number.toFixed(decimals))}`.replace("-", "−");

/** `sign` is -1 to give it for the other side. @type {(score: ?Score, sign?: number) => string} */
export function scoreText(score, sign = 1) {
  if (!score) return "";
  const value = sign * (score.mate ?? score.cp);
  return (value < 0 ? "−" : "+") + (score.mate == null ? (Math.abs(value) / 100).toFixed(2) : `M${Math.abs(value)}`);
}

/** What a search found, in a sentence. @type {(thought: Thought) => (Node | string)[]} */
export function verdictOf({ player, san, score, color, depth, nodes, pv_san: line }) {
  const effort = depth ? ` at depth ${depth}, in ${nodes?.toLocaleString("en") ?? "some"} nodes` : ", with no search";
  const worth = score && depth ? `: ${scoreText(score)} for ${capital(color)}` : "";
  return [`${player} plays `, html("strong", {}, san), `${worth}${effort}. ${depth ? startOf(line, 6) : ""}`];
}

/** Why a player chose the move that it `played`. @type {(thought: Thought, played: string, marks: Marks) => string} */
export function reasonFor({ player, uci, san, moves, score, depth, pv_san: line }, played, marks) {
  const marked = moves.find((move) => move.uci === played);
  const terms = Object.entries(marked?.terms ?? {}).filter(([, value]) => value > 0).sort((a, b) => b[1] - a[1]).slice(0, 3);
  const grounds = listed(terms.map(([name]) => termInWords(marks, name)));
  return [
    marked && `The ${marked.role} marked ${marked.san} at ${short(marked.mark, 2)}${grounds && `, mostly for ${grounds}`}. That ranks ${marked.rank} of ${moves.length}.`,
    uci !== played && `Searching again now, ${player} prefers ${san}.`,
    depth ? `At depth ${depth} it expects ${startOf(line, 4)}${score ? `, with ${scoreText(score)} for itself` : ""}.` : "It did not search.",
    marked && MEANING.mark,
  ].filter(Boolean).join(" ");
}

const INTENTIONS = { searched: "keep", reduced: "reduce", pruned: "prune" };

/** `own` are the moves to shade.
 * @type {(moves: MarkedMove[], options: {isSearched: boolean, chosen?: string, lost?: string, own?: string[], onPick: (uci: string) => void}) => Element} */
export function listOf(moves, { isSearched, chosen, lost, own = [], onPick }) {
  const marks = moves.map((move) => move.mark).sort((a, b) => b - a);
  // A MARCH king marks a thousand below the rest, which would flatten every other bar.
  const floor = marks[Math.floor(0.8 * (marks.length - 1))];
  const share = (mark) => (marks[0] > floor ? Math.max(0.04, 0.15 + (0.85 * (mark - floor)) / (marks[0] - floor)) : mark < floor ? 0.04 : 1);
  const row = (move, index) => {
    const isCut = move.verdict === "pruned" && moves[index - 1]?.verdict !== "pruned";
    const names = [move.verdict, move.uci === chosen && "chosen", move.uci === lost && "lost", own.includes(move.uci) && "own", isCut && "cut"];
    return html("tr", { class: names.filter(Boolean).join(" "), title: move.reason, click: () => onPick(move.uci) },
      html("td", {}, move.rank),
      html("th", { scope: "row" }, html("button", {}, move.san)),
      html("td", {}, short(move.mark, 2)),
      html("td", { class: "bar" }, html("i", { style: { width: `${100 * share(move.mark)}%` } })),
      html("td", { class: "left verdict" }, isSearched ? move.verdict : INTENTIONS[move.verdict]),
      html("td", { class: "score" }, move.score && move.uci !== chosen && "≤ ", scoreText(move.score)));
  };
  const headings = [["#"], ["Move", "left"], ["Mark"], ["", "bar"], [isSearched ? "God" : "God would", "left"], [isSearched ? "Score" : "", "score"]];
  return html("table", { class: "moves" },
    html("thead", {}, html("tr", {}, ...headings.map(([text, name]) => html("th", { class: name }, text)))),
    html("tbody", {}, ...moves.map(row)));
}

/** The piece on `square`, whose marked moves are `own`. @type {(marks: Marks, square: string, own: MarkedMove[]) => Node[]} */
export function agentOf(marks, square, own) {
  const named = (place) => `the ${marks.pieces[place].role} on ${place}`;
  const { threats, signals = [], trails = [] } = marks.explanation;
  const warned = threats.filter(({ from }) => from === square).map(({ to }) => named(to));
  const warners = threats.filter(({ to }) => to === square).map(({ from }) => named(from));
  const { color, role } = marks.pieces[square];
  const index = 8 * (Number(square[1]) - 1) + "abcdefgh".indexOf(square[0]);
  const sentences = [
    warners.length ? `Threatened by ${warners.join(" and ")}.` : "Not threatened.",
    warned.length > 0 && `It threatens ${warned.join(" and ")}.`,
    ...signals.filter(({ from }) => from === square).map(({ name, to }) => `It sends “${name}” to ${to.join(", ") || "nobody"}.`),
    ...signals.filter(({ to }) => to.includes(square)).map(({ name, from }) => `It hears “${name}” from ${named(from)}.`),
    ...trails.filter((trail) => trail[color][index]).map((trail) => `Its square has ${short(trail[color][index], 3)} of the trail “${trail.name}”.`),
    own.length === 0 && (color === marks.turn ? "It has no legal move." : "It marks its moves when it is its side's turn."),
  ];
  const nodes = [html("h2", {}, `${capital(color)} ${role} on ${square}`), html("p", {}, sentences.filter(Boolean).join(" "))];
  if (own.length === 0) return nodes;

  const size = (name) => Math.max(...own.map((move) => Math.abs(move.terms[name] ?? 0)));
  const names = [...new Set(own.flatMap((move) => Object.keys(move.terms)))].filter(size).sort((a, b) => size(b) - size(a));
  const cell = (value = 0) => html("td", { class: value > 0 ? "plus" : value < 0 ? "minus" : "zero" }, short(value, 2));
  const line = (name, values, kind) => html("tr", { class: kind }, html("th", { scope: "row" }, termName(name), html("small", {}, termDescription(marks, name))), ...values.map(cell));
  const table = html("table", {},
    html("thead", {}, html("tr", {}, html("th", { class: "left" }, "Term"), ...own.map((move) => html("th", {}, move.san)))),
    html("tbody", {}, line("mark", own.map((move) => move.mark), "total"), ...names.map((name) => line(name, own.map((move) => move.terms[name] ?? 0)))));
  const heard = own.filter((move) => move.influences?.length).map((move) => {
    const words = move.influences.map(({ square: sender, kind, to, change }) =>
      `${named(sender)} ${kind === "Threatened" ? "threatens" : "protects"} ${named(to)} (${change > 0 ? "+" : ""}${short(change, 2)})`);
    return html("li", {}, html("strong", {}, move.san), `: ${words.join(", ")}`);
  });
  const messages = heard.length ? [html("p", {}, `${MEANING.board} The messages that moved each mark most:`), html("ul", { class: "influences" }, ...heard)] : [];
  return [...nodes, html("p", { class: "meaning" }, MEANING.term), html("div", { class: "scroll" }, table), ...messages];
}
