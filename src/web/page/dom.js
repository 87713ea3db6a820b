// Building the page. Text only ever goes in as text nodes, so nothing from a file can become markup.

/** @typedef {Node | string | number | false | null | undefined} Child */

/** @type {(id: string) => any} */
export const byId = (id) => document.getElementById(id);

/** @type {(node: any, attributes: Record<string, any>, children: Child[]) => any} */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (name === "style") Object.assign(node.style, value);
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...children.filter((child) => child !== false && child != null));
  return node;
}

/** A function among the attributes listens for the event of that name.
 * @type {(tag: string, attributes?: Record<string, any>, ...children: Child[]) => any} */
export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/** @type {typeof html} */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** The server's drawing of a position. @type {(source: string) => Element} */
export const drawing = (source) => new DOMParser().parseFromString(source, "image/svg+xml").documentElement;

/** @type {(word: string) => string} */
export const capital = (word) => word[0].toUpperCase() + word.slice(1);

/** Shows a message, or hides the last one. @type {(message?: string, action?: {label: string, run: () => unknown}) => void} */
export function notify(message, action) {
  Object.assign(byId("retry"), { hidden: !action, textContent: action?.label ?? "", onclick: () => notify() ?? action.run() });
  byId("alert").hidden = !message;
  byId("alert").firstChild.textContent = message ?? "";
}

/** @type {(name: string, text: string) => void} */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
