// What the page says of God, the Board, marks and terms, to someone who has not met them.

/** @import {Marks, Thought} from "./api.js" */

export const MEANING = {
  mark: "A mark is the number that a piece gives one of its own moves: the higher, the better it likes it.",
  god: "God is the one agent that looks ahead: it collects the marks, and chooses the move.",
  board: "The Board is an agent too: it adds up what the pieces tell it, and they read the sum.",
  term: "A term is one reason for or against a move, and a mark is the sum of its terms.",
};

/** Whether it was read from a log, whose player the server does not have. @type {(thought?: Thought) => boolean} */
export const isLogged = (thought) => Boolean(thought?.moves.length) && !thought?.wish;

/** @type {(name: string) => string} */
export const termName = (name) => name.replaceAll("_", " ");

/** What a term stands for, if its player says. @type {(marks: Marks, name: string) => string | undefined} */
export function termDescription({ explanation: { term_descriptions: descriptions = {} } }, name) {
  return Object.hasOwn(descriptions, name) ? descriptions[name] : undefined;
}

/** Its name, and in brackets the first sentence of its description. @type {(marks: Marks, name: string) => string} */
export function termInWords(marks, name) {
  const [sentence] = termDescription(marks, name)?.split(/\.(?: |$)/) ?? [];
  return `“${termName(name)}”${sentence ? ` (${sentence[0].toLowerCase()}${sentence.slice(1)})` : ""}`;
}

/** @type {(phrases: string[]) => string} */
export const listed = (phrases) => new Intl.ListFormat("en-GB").format(phrases);

/** The first moves of a line such as `1. e4 e5 2. Nf3`, each with any number that it has. @type {(line: string, plies: number) => string} */
export const startOf = (line, plies) => (line.match(/(\d+\.+ )?\S+/g) ?? []).slice(0, plies).join(" ");
