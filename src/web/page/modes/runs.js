// The matches, tunings and studies in the folder of `serve --runs`.

/** @import {Mode} from "../session.js" */
import { ask } from "../api.js";
import { openRun } from "../collection.js";
import { byId, capital, html } from "../dom.js";
import { playerIn } from "../players.js";
import { Task } from "../tasks.js";

/** @typedef {{path: string, kind: string, summary: ?string, has_report: boolean, matches: {path: string, title: string}[]}} Run */

const listing = new Task();

/** @type {(path: string) => Promise<void>} */
async function replay(path) {
  if (await openRun(path)) byId("modes").querySelector('[data-mode="replay"]').click();
}

/** @type {(run: Run) => HTMLElement} */
function cardOf({ path, kind, summary, has_report: hasReport, matches }) {
  /** @type {HTMLSelectElement} */
  const menu = html("select", { "aria-label": "Match", hidden: matches.length < 2 }, ...matches.map((own) => html("option", { value: own.path }, own.title)));
  return html("li", { class: "card" },
    html("div", { class: "heading" }, html("h2", {}, path || "This folder"), html("span", { class: "tag" }, capital(kind))),
    html("p", {}, summary ?? "It has not finished."),
    html("div", { class: "actions" },
      hasReport && html("a", { class: "button", href: `api/runs/report?${new URLSearchParams({ path })}`, target: "_blank", rel: "noopener" }, "Report"),
      matches.length > 0 && html("button", { click: () => replay(menu.value) }, "Replay games"),
      menu));
}

/** @type {(signal: AbortSignal) => Promise<void>} */
async function list(signal) {
  /** @type {{runs: ?Run[], is_cut_short?: boolean}} */
  const { runs, is_cut_short: isCutShort } = await ask("runs", undefined, signal);
  const count = runs?.length ? `${isCutShort ? "The first " : ""}${runs.length} run${runs.length > 1 ? "s" : ""}, the latest first.` : "The folder holds no match, tuning or study yet.";
  byId("runs-summary").textContent = runs ? count : "Start the server as “marchant serve --runs DIR” to see the matches, tunings and studies in that folder.";
  byId("run-list").replaceChildren(...(runs ?? []).map(cardOf));
}

/** @type {Mode} */
export const runs = { name: "runs", menus: [], player: () => playerIn("replay-player"), enter: () => listing.start(list), leave: () => listing.stop() };
