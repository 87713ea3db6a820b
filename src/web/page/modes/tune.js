// Trying parameters. The controls are made from their declarations.

/** @import {Mode} from "../session.js" */
import { ask } from "../api.js";
import { byId, download, html, notify } from "../dom.js";
import { hasText, mistakeInEditor, resetEditor, resumeEditor, takeText, warnOfAbsentees, wireEditor } from "../editor.js";
import { changed } from "../players.js";
import { stepIn } from "../screen.js";
import { Task } from "../tasks.js";

/** @typedef {{key: string, doc: string, kind: string, choices: string[], range: ?number[], step: ?number, value: any}} Parameter */

const FIRST = ["behaviours", "signals", "trails", "select", "marks"];
const open = new Set(["select"]);
/** @type {Parameter[]} */
let parameters = [];
/** What was typed into a box and refused, and why, by key. */
const refused = new Map();
const [loading, saving] = [new Task(), new Task()];

/** @type {(key: string) => string} */
const tableOf = (key) => key.slice(0, key.lastIndexOf("."));

/** @type {(parameter: Parameter, value: any, row: Element) => void} */
function set(parameter, value, row) {
  changed.overrides[parameter.key] = parameter.value = value;
  row.classList.add("changed");
  flag(byId(parameter.key));
  stepIn();
  // A switch or a choice can change which of the others matter.
  if (typeof value !== "number") loadControls().then(() => byId(parameter.key)?.focus());
}

function flag(box, problem) {
  if (problem) refused.set(box.id, { text: box.value, problem });
  else refused.delete(box.id);
  box.setAttribute("aria-invalid", `${Boolean(problem)}`);
  box.closest(".control").querySelector(".problem").textContent = problem ?? "";
}

/** An expression is taken only once the server has found no mistake in it.
 * @type {(box: HTMLInputElement, change: (value: string) => void) => Promise<void>} */
async function offer(box, change) {
  try {
    await ask("player", { ...changed, overrides: { ...changed.overrides, [box.id]: box.value } });
    change(box.value);
  } catch (error) {
    flag(box, error.message);
  }
}

/** @type {(parameter: Parameter, change: (value: any) => void) => Element[]} */
function inputsFor({ key: id, kind, choices, range, step, value }, change) {
  if (kind === "switch") return [html("input", { id, type: "checkbox", checked: value, change: (event) => change(event.target.checked) })];
  if (kind === "choice") {
    const options = choices.map((word) => html("option", { selected: word === value }, word));
    return [html("select", { id, change: (event) => change(event.target.value) }, ...options)];
  }
  if (kind === "text") return [html("input", { id, type: "text", value, spellcheck: "false", change: ({ target }) => offer(target, change) })];
  const [min, max] = range;
  const grain = kind === "integer" ? 1 : "any";
  const input = ({ target }) => {
    if (target.value === "" || !target.validity.valid) return flag(box, `It must be a ${kind === "integer" ? "whole " : ""}number from ${min} to ${max}.`);
    const number = target === box ? target.valueAsNumber : Number(target.valueAsNumber.toFixed(2));
    (target === box ? slider : box).value = number;
    change(number);
  };
  // Many ranges are far wider than is useful, so the slider covers the near part and the box takes the rest.
  const reach = Math.min(max, Math.max(2 * value, value + 30 * (step ?? 1)));
  const floor = Math.max(min, Math.min(2 * value, value - 30 * (step ?? 1), min < 0 ? 0 : min));
  const box = html("input", { id, type: "number", min, max, step: grain, value, input });
  const slider = html("input", { type: "range", min: floor, max: reach, step: grain, value, "aria-label": id, input });
  return [box, slider];
}

/** @type {(parameter: Parameter) => Element} */
function control(parameter) {
  const { key, doc } = parameter;
  const row = html("div", { class: key in changed.overrides ? "control changed" : "control" },
    html("label", { for: key }, key.split(".").at(-1).replaceAll("_", " ")),
    ...inputsFor(parameter, (value) => set(parameter, value, row)),
    html("p", { class: "problem", role: "alert" }),
    html("p", {}, doc.replaceAll("`", "")));
  if (refused.has(key)) flag(Object.assign(row.querySelector("input"), { value: refused.get(key).text }), refused.get(key).problem);
  return row;
}

function drawControls() {
  const wanted = byId("tune-filter").value.trim().toLowerCase();
  const isWanted = ({ key, doc }) => wanted.split(/[\s_]+/).every((word) => `${key} ${doc}`.toLowerCase().includes(word));
  const tables = Map.groupBy(parameters.filter(isWanted), ({ key }) => tableOf(key));
  const place = (name) => (FIRST.indexOf(name.split(".")[0]) + FIRST.length + 1) % (FIRST.length + 1);
  const section = (name) => {
    const toggle = ({ target }) => wanted || (target.open ? open.add(name) : open.delete(name));
    return html("details", { open: Boolean(wanted) || open.has(name), toggle }, html("summary", {}, name), ...tables.get(name).map(control));
  };
  byId("controls").replaceChildren(...[...tables.keys()].sort((a, b) => place(a) - place(b)).map(section));
  if (wanted && tables.size === 0) byId("controls").append(html("p", {}, "No parameter of this player matches."));
}

/** @type {() => Promise<void>} */
function loadControls() {
  return loading.start(async (signal) => {
    const described = await ask("player", changed, signal);
    parameters = described.parameters.filter(({ key }) => !described.taught.includes(key));
    for (const key of refused.keys()) if (parameters.every((parameter) => parameter.key !== key)) refused.delete(key);
    drawControls();
  });
}

function startAfresh() {
  const hasEdits = Object.keys(changed.overrides).length > 0 || hasText();
  if (hasEdits && !confirm(`Discard your changes to ${changed.name}, and start from ${byId("tune-base").value}?`)) {
    byId("tune-base").value = changed.name;
    return;
  }
  Object.assign(changed, { name: byId("tune-base").value, overrides: {}, tables: "" });
  parameters = [];
  refused.clear();
  resetEditor();
  drawControls();
  stepIn();
  loadControls();
}

async function save(signal) {
  if (!(await takeText(signal))) return notify(`Nothing was downloaded. ${mistakeInEditor()}`);
  for (const [key, { problem }] of refused) return notify(`Nothing was downloaded, because of ${key}. ${problem}`);
  download("my-player.toml", (await ask("player", changed, signal)).toml);
}

/** @type {Mode} */
export const tune = {
  name: "tune",
  menus: ["tune-base"],
  player: () => changed,
  ignoresThoughts: true,
  arrive: (marks) => warnOfAbsentees(marks.absentees),
  enter() {
    resumeEditor();
    byId("editor").open ||= hasText();
    loadControls();
  },
};

wireEditor(() => Promise.all([stepIn(), loadControls()]));
byId("tune-base").onchange = byId("tune-reset").onclick = startAfresh;
byId("tune-filter").oninput = drawControls;
byId("tune-save").onclick = () => saving.start(save);
