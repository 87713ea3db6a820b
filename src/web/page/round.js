// The colony talking: one round of messages, a step at a time.

/** @import {MarkedMove, Marks, Message, Thought} from "./api.js" */
import { byId, html } from "./dom.js";
import { short } from "./marks.js";
import { drawPicture, erasePicture } from "./round-picture.js";
import { MEANING, isLogged } from "./words.js";
import { toggle, worthInWords, worthList, worthOf } from "./worth.js";

/**
 * @typedef {{marks: Marks, thought?: Thought, moves: MarkedMove[], selected: ?string, flipped: boolean, refresh: () => void}} Scene
 * @typedef {{name: string, caption: (messages: Message[], scene: Scene) => string, has: (message: Message) => boolean}} Step
 */

/** Its messages are the threats and protections again, each with what it was worth. @type {Step} */
const WORTH = { name: "Worth", caption: (_, { marks }) => worthInWords(marks), has: () => false };

/** @type {Step[]} */
const STEPS = [
  {
    name: "Strengths",
    caption: () => `Each piece tells the Board which squares it attacks. ${MEANING.board} Blue is where White is stronger, and orange where Black is.`,
    has: ({ kind, is_a_call: isCall }) => kind === "Strength" && !isCall,
  },
  {
    name: "Threats",
    caption: () => "Each piece tells the enemies that it attacks (red arrows), and the friends that it protects (green).",
    has: ({ kind }) => kind === "Threatened" || kind === "Protected",
  },
  {
    name: "Answers",
    caption: (messages) => [
      messages.some(({ is_a_call: isCall }) => isCall) && "A threatened piece calls for a friend on the squares between it and its attacker.",
      messages.some(({ kind }) => kind === "Vector") && "Each piece tells the Board where it stands, and whom it has heard from (rings).",
    ].filter(Boolean).join(" "),
    has: ({ kind, is_a_call: isCall }) => kind === "Vector" || Boolean(isCall),
  },
  WORTH,
  { name: "Signals", caption: () => "The pieces send the player's own signals.", has: ({ kind }) => kind === "Signal" },
  {
    name: "Marks",
    caption: () => "Each piece that can move marks its moves, and sends them to God. The board shows each one's best.",
    has: ({ kind }) => kind === "Marks",
  },
  { name: "Decided", caption: () => "The pieces' own program changes these marks and goals.", has: ({ kind }) => kind === "Decided" },
  { name: "Order", caption: (_, scene) => orderInWords(scene), has: ({ kind }) => kind === "Move" },
];

/** An agent program's mail has as many steps as it took, after the marks. @type {(messages: Message[]) => Step[]} */
function withMail(messages) {
  const numbers = new Set(messages.filter(({ kind }) => kind === "Mail").map(({ step }) => step));
  /** @type {Step[]} */
  const mail = [...numbers].map((number) => ({
    name: `Mail ${number}`,
    caption: (sent) => `The pieces' own program has them write to each other: ${[...new Set(sent.map(({ performative }) => performative))].join(", ")}. Choose a piece to read its mail.`,
    has: ({ kind, step }) => kind === "Mail" && step === number,
  }));
  return STEPS.toSpliced(-2, 0, ...mail);
}

/** @type {(values?: ?Record<string, number>) => string} */
const listed = (values) => Object.entries(values ?? {}).map(([name, value]) => `${name} ${short(value, 2)}`).join(", ");

/** Room for what stands above the first message of a step in an inbox. */
const HEADING_PX = 40;

let current = STEPS[0];

export const round = { isShown: () => byId("talk").checked && document.body.dataset.view !== "compare" };

/** A log without messages still tells what was lost, what was signalled and how each move was marked. The rest follows from
 * the position. @type {(marks: Marks, thought: Thought) => Message[]} */
function rebuilt({ messages, pieces }, { lost = [], signals = [], moves }) {
  /** @type {(message: Message) => Message} */
  const withLoss = (message) => ({ ...message, lost: lost.some(({ from, to }) => from === message.origin && to === message.target) });
  const sent = signals.flatMap(({ name, from, to }) =>
    to.map((target) => ({ kind: "Signal", from: pieces[from]?.name, to: pieces[target]?.name, origin: from, target, signal: name })));
  const marked = [...new Set(moves.map(({ piece }) => piece))].map((from) => ({ kind: "Marks", from, to: "God", marks: moves.filter(({ piece }) => piece === from) }));
  return [...(messages ?? []).filter(({ kind }) => kind !== "Marks").map(withLoss), ...sent, ...marked];
}

/** @type {(scene: Scene) => {messages: Message[], remark: string}} */
function messagesOf({ marks, thought }) {
  const move = marks.legal.find(({ uci }) => uci === thought?.uci);
  const order = move ? [{ kind: "Move", from: "God", to: marks.pieces[move.from].name, origin: move.from, target: move.to }] : [];
  if (thought?.messages?.length) return { messages: [...thought.messages, ...order], remark: "These are the messages in the log." };
  if (thought && isLogged(thought)) {
    return { messages: [...rebuilt(marks, thought), ...order], remark: "The marks are the log's, and the rest follows from the position." };
  }
  return { messages: [...(marks.messages ?? []), ...order], remark: "" };
}

/** @type {(scene: Scene) => string} */
function orderInWords({ thought, moves }) {
  if (!thought?.uci) return `God has not searched here yet. ${moves.length ? `The top mark is for ${moves[0].san}: press Search to see if God agrees.` : ""}`;
  const [rank, kept] = [moves.find(({ uci }) => uci === thought.uci)?.rank, moves.filter(({ verdict }) => verdict !== "pruned").length];
  const weighed = thought.depth ? `God searches ${kept} of the ${moves.length} moves, and orders` : "With no search, God orders";
  return `${weighed} ${thought.san}${rank ? `, which the marks rank ${rank}` : ""}.`;
}

/** @type {(message: Message, named: (party: string) => string, isSent: boolean) => string} */
function inWords({ kind, from, to, squares = [], amount = 0, is_a_call: isCall, signal, marks = [], senders, target, lost, ...own }, named, isSent) {
  const party = isSent ? `To ${named(to)}` : `From ${named(from)}`;
  const content = {
    Strength: `${isCall ? "I want a friend on" : `+${short(amount, 2)} on`} ${squares.join(" ") || "no square"}`,
    Threatened: "I threaten you",
    Protected: "I protect you",
    Vector: senders ? `I have heard from ${senders.join(" ") || "nobody"}` : "my vector",
    Signal: `“${signal}”`,
    Marks: marks.map(({ san, mark }) => `${san} ${short(mark, 2)}`).join(", "),
    Mail: `${own.performative} ${JSON.stringify(own.content)}`,
    Decided: [listed(own.new_marks), own.goals && `my goals are ${listed(own.goals) || "none"}`].filter(Boolean).join("; "),
    Move: `go to ${target}`,
  }[kind];
  return `${party}: ${content}${lost ? " (lost on the way)" : ""}`;
}

/** What one piece was told, and what it made of that. @type {(marks: Marks, square: string, messages: Message[]) => Node[]} */
function mailOf({ pieces }, square, messages) {
  /** @type {(party: string) => string} */
  const named = (party) => {
    const [place, piece] = Object.entries(pieces).find(([, own]) => own.name === party) ?? [];
    return piece ? `the ${piece.color} ${piece.role} on ${place}` : party.replace("Board", "the Board");
  };
  /** @type {(title: string, isSent: boolean) => Node[]} */
  const box = (title, isSent) => {
    const own = messages.filter((message) => (isSent ? message.from : message.to) === pieces[square].name && (message.kind === "Mail" || STEPS.some(({ has }) => has(message))));
    const items = own.map((message) => html("li", { class: current.has(message) && "now" }, inWords(message, named, isSent)));
    return [html("h3", {}, title), html("ul", {}, ...(items.length ? items : [html("li", {}, "Nothing.")]))];
  };
  return [...box(`The inbox of ${named(pieces[square].name)}`, false), ...box("What it sent", true)];
}

/** @type {(scene: Scene) => void} */
export function drawRound(scene) {
  const isShown = round.isShown() && Boolean(scene.marks.messages);
  byId("round").hidden = byId("talking").hidden = !isShown;
  byId("stage").classList.toggle("talks", isShown);
  if (!isShown) return erasePicture();
  const { messages, remark } = messagesOf(scene);
  // God's order is still to come in a position that has not been searched.
  const hasWorth = Boolean(scene.marks.explanation.evaluation) && !isLogged(scene.thought);
  const steps = withMail(messages).filter((step) => step.name === "Order" || (step === WORTH ? hasWorth : messages.some(step.has)));
  current = steps.find(({ name }) => name === current.name) ?? steps[0];
  /** @type {(step: Step) => void} */
  const go = (step) => {
    current = step;
    drawRound(scene);
  };
  const hadFocus = byId("round-steps").contains(document.activeElement);
  byId("round-steps").replaceChildren(...steps.map((step) => html("button", { "aria-current": `${step === current}`, click: () => go(step) }, step.name)));
  if (hadFocus) byId("round-steps").children[steps.indexOf(current)].focus();
  byId("round-next").onclick = () => go(steps[(steps.indexOf(current) + 1) % steps.length]);
  if (current === WORTH) return drawWorth(scene);
  const now = messages.filter(current.has);
  const count = current.name === "Order" ? "" : ` ${now.length} message${now.length === 1 ? "" : "s"}. ${remark}`;
  byId("round-caption").textContent = current.caption(now, scene) + count;
  byId("mail").replaceChildren(...(scene.selected ? mailOf(scene.marks, scene.selected, messages) : [html("p", {}, "Choose a piece to see its inbox. To capture, drag.")]));
  byId("mail").scrollTop = (byId("mail").querySelector(".now")?.offsetTop ?? 0) - HEADING_PX;
  drawPicture(now, scene);
}

/** @type {(scene: Scene) => void} */
function drawWorth(scene) {
  const [messages, focused] = [worthOf(scene.marks), byId("mail").querySelector(":focus")?.id];
  byId("round-caption").textContent = WORTH.caption(messages, scene);
  byId("mail").replaceChildren(...worthList(scene.marks, messages, scene.refresh));
  if (focused) document.getElementById(focused)?.focus();
  drawPicture(messages, scene, (message) => {
    toggle(message);
    scene.refresh();
  });
}
