// The editor for behaviours. The server checks the text as it is typed, and only a sound one reaches the player.

import { ask } from "./api.js";
import { byId, capital, html } from "./dom.js";
import { changed } from "./players.js";
import { Task } from "./tasks.js";

const PAUSE_MS = 150;
const DRAFT = "tables";
/** How the server places a mistake. */
const PLACE = /^editor:(\d+)(?::(\d+))?: /;
const UNKNOWN = /^editor:(\d+): unknown \w+ `(.*?)`; the nearest is `(.*?)`/;

/** @type {Record<string, string>} */
const EXAMPLES = {
  "A behaviour": '[behaviours.outpost]\nwho = ["knight", "bishop"]\nwhen = "to.rank >= 5 && !to.enemy_pawns"\nweight = 2\n',
  "A signal": '[signals.help]\nwhen = "me.threats > me.protectors"\nrange = 3\n\n[behaviours.answer]\nwhen = "heard.help"\namount = "3 - to.distance.help"\n',
  "A trail": '[trails.seen]\nwho = ["knight", "bishop", "queen"]\nevaporation = 0.3\n\n[behaviours.explore]\namount = "to.trail.seen"\nweight = -1\n',
};

const checking = new Task();
/** @type {HTMLTextAreaElement} */
const box = byId("tables");

/** The mistake in the text, if it has one. @type {() => string} */
export const mistakeInEditor = () => byId("tables-status").dataset.mistake ?? "";

/** The server places an unknown name at the key that has it in its path, though it may be in the heading of that key's table.
 * @type {(message: string) => string} */
function atItsHeading(message) {
  const [, line, wrong, nearest] = message.match(UNKNOWN) ?? [];
  const slip = wrong?.split(".").find((part) => !nearest.split(".").includes(part));
  const lines = box.value.split("\n").slice(0, Number(line));
  /** @type {(text?: string) => boolean} */
  const hasSlip = (text = "") => text.split(/[=#]/)[0].split(/[^\w-]+/).some((word) => word === slip);
  const heading = lines.findLastIndex((text) => text.trimStart().startsWith("["));
  return !hasSlip(lines.at(-1)) && hasSlip(lines[heading]) ? message.replace(PLACE, `editor:${heading + 1}: `) : message;
}

/** @type {(absentees: string[]) => void} */
export function warnOfAbsentees(absentees) {
  const names = [...new Set(absentees)].join(" and no ");
  byId("absentees").textContent = names && `This game has no ${names}: a piece is named for where it stands in the first position.`;
}

/** Underlines the word at a mistake, or its whole line, on a copy of the text that lies behind the box. @type {(message?: string) => void} */
function showMistake(message = "") {
  const [prefix = "", line, column] = message.match(PLACE) ?? [];
  const copy = box.value.split("\n").flatMap((text, index) => {
    if (index + 1 !== Number(line)) return [`${text}\n`];
    const [before, rest] = [[...text].slice(0, Number(column ?? 1) - 1).join(""), [...text].slice(Number(column ?? 1) - 1).join("")];
    const word = (column ? rest.match(/^([\w.]+|.)/u)?.[0] : rest) ?? "";
    return [before, html("mark", {}, word || " "), `${rest.slice(word.length)}\n`];
  });
  byId("tables-copy").replaceChildren(...copy);
  byId("tables-copy").scrollTo(box.scrollLeft, box.scrollTop);
  const words = message && `${line ? `Line ${line}${column ? `, column ${column}` : ""}: ` : ""}${message.slice(prefix.length).replaceAll("`", "")}`;
  byId("tables-status").textContent = byId("tables-status").dataset.mistake = capital(words || " ").trim();
  box.setAttribute("aria-invalid", `${Boolean(message)}`);
}

/** Gives the player the text, if that is sound. A key that the text sets is no longer the controls' to set.
 * @type {(signal?: AbortSignal) => Promise<boolean>} */
export async function takeText(signal) {
  const tables = box.value;
  try {
    /** @type {{taught: string[], parameters: {key: string}[]}} */
    const { taught, parameters } = await ask("player", { name: changed.name, tables }, signal);
    /** @type {(key: string) => boolean} */
    const stays = (key) => !taught.includes(key) && (!/^(behaviours|signals|trails)\./.test(key) || parameters.some((own) => own.key === key));
    Object.assign(changed, { tables, overrides: Object.fromEntries(Object.entries(changed.overrides).filter(([key]) => stays(key))) });
    if (tables === box.value) sessionStorage.removeItem(DRAFT);
    showMistake();
    return true;
  } catch (error) {
    if (!(error instanceof Error && error.cause === 400)) throw error;
    showMistake(atItsHeading(error.message));
    return false;
  }
}

/** Puts the player's text in the box. @type {() => void} */
export function resetEditor() {
  checking.stop();
  sessionStorage.removeItem(DRAFT);
  box.value = changed.tables;
  showMistake();
}

/** The same, unless a text that the player could not take was left there. @type {() => void} */
export function resumeEditor() {
  const draft = sessionStorage.getItem(DRAFT);
  if (draft === null) return resetEditor();
  box.value = draft;
  box.dispatchEvent(new Event("input"));
}

/** @type {() => boolean} */
export const hasText = () => box.value.trim() !== "";

/** @type {(text: string) => void} */
function insert(text) {
  box.setRangeText(text, box.selectionStart, box.selectionEnd, "end");
  box.focus();
  box.dispatchEvent(new Event("input"));
}

/** @type {() => Promise<void>} */
async function listFacts() {
  /** @type {{facts: {name: string, doc: string}[]}} */
  const { facts } = await ask("facts");
  byId("facts").replaceChildren(...facts.map(({ name, doc }) =>
    html("li", {}, html("button", { class: "quiet", click: () => insert(name) }, name), " ", doc.replaceAll("`", ""))));
}

/** `onChange` hears of each text that the player has taken. @type {(onChange: () => unknown) => void} */
export function wireEditor(onChange) {
  box.oninput = () =>
    checking.start(async (signal) => {
      sessionStorage.setItem(DRAFT, box.value);
      byId("tables-copy").replaceChildren();
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
      if (await takeText(signal)) onChange();
    });
  box.onscroll = () => byId("tables-copy").scrollTo(box.scrollLeft, box.scrollTop);
  byId("facts-box").ontoggle = () => byId("facts").children.length || new Task().start(listFacts);
  /** @type {(text: string) => void} */
  const add = (text) => {
    box.setSelectionRange(box.value.length, box.value.length);
    insert(`${hasText() ? "\n" : ""}${text}`);
  };
  byId("examples").append(...Object.entries(EXAMPLES).map(([name, text]) => html("button", { class: "quiet", click: () => add(text) }, name)));
}
