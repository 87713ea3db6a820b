// A pasted position or game, or a PGN or log file.

/** @import {Mode} from "../session.js" */
import { drawCollection, openFile } from "../collection.js";
import { byId, notify } from "../dom.js";
import { playerIn } from "../players.js";
import { fetchMarks, refresh, search, stepIn } from "../screen.js";
import { claim, keep, session } from "../session.js";
import { Task } from "../tasks.js";

const SCORE_MS = 100;
const PLIES_A_SAVE = 4;
const IDLE = "Score the game";

const scoring = new Task();

function stopScoring() {
  scoring.stop();
  byId("score-all").textContent = IDLE;
}

/** Searches each position that this player has not scored yet. @type {(signal: AbortSignal) => Promise<void>} */
async function scoreAll(signal) {
  const [{ record }, player] = [session, structuredClone(replay.player())];
  const key = JSON.stringify(player);
  const { legal } = await fetchMarks({ ply: record.plies.length }, signal);
  let hasBegun = false;
  for (let ply = 0; ply < record.plies.length + Math.sign(legal.length); ply += 1) {
    byId("score-all").textContent = `Stop (${ply} of ${record.plies.length})`;
    const isNew = !record.reviews[key]?.[ply];
    const thought = record.reviews[key]?.[ply] ?? (await search(player, SCORE_MS, ply, signal));
    const review = Object.assign((record.reviews[key] ??= {}), { [ply]: thought });
    if (ply === 1 && !review[0].score && !review[1].score) return notify(`${thought.player} does not search, so it has no scores to give.`);
    if (thought.score && !hasBegun) {
      [record.shownScores, hasBegun] = [key, true];
      claim();
    }
    if (isNew && ply % PLIES_A_SAVE === 0) keep(record);
    if (isNew) refresh();
  }
}

async function score() {
  const { record } = session;
  notify();
  byId("score-all").textContent = "Stop";
  await scoring.start(scoreAll, score);
  keep(record);
  if (scoring.isRunning) return;
  byId("score-all").textContent = IDLE;
  refresh();
}

/** @type {Mode} */
export const replay = {
  name: "replay",
  menus: ["replay-player"],
  player: () => playerIn("replay-player"),
  leave: stopScoring,
  arrive: drawCollection,
};

byId("load").onclick = () => openFile(new Blob([byId("pasted").value]), "what was pasted");
byId("file").onchange = async ({ target }) => {
  if (target.files.length) await openFile(new Blob([await target.files[0].arrayBuffer()]), target.files[0].name);
  target.value = "";
};
byId("replay-player").onchange = () => {
  stopScoring();
  stepIn();
  if (session.record.shownScores in session.record.reviews) score();
};
byId("score-all").onclick = () => (scoring.isRunning ? stopScoring() : score());
