// A pasted position or game, or a PGN or log file.

/** @import {Mode} from "../session.js" */
import { drawCollection, openFile } from "../collection.js";
import { byId, notify } from "../dom.js";
import { playerIn } from "../players.js";
import { fetchMarks, refresh, search, stepIn } from "../screen.js";
import { keep, session } from "../session.js";
import { Task } from "../tasks.js";

const SCORE_MS = 100;
const PLIES_A_SAVE = 4;

const scoring = new Task();

function stopScoring() {
  scoring.stop();
  byId("score-all").textContent = "Score the game";
}

/** Searches each position that this player has not scored yet. @type {(signal: AbortSignal) => Promise<void>} */
async function scoreAll(signal) {
  const [{ record }, player] = [session, structuredClone(replay.player())];
  const key = JSON.stringify(player);
  const review = record.reviews[key] ?? {};
  const { legal } = await fetchMarks({ ply: record.plies.length }, signal);
  for (let ply = 0; ply < record.plies.length + Math.sign(legal.length); ply += 1) {
    byId("score-all").textContent = `Stop (${ply} of ${record.plies.length})`;
    const isNew = !review[ply];
    review[ply] ??= await search(player, SCORE_MS, ply, signal);
    if (ply === 1 && !review[0].score && !review[1].score) return notify(`${review[0].player} does not search, so it has no scores to give.`);
    Object.assign(record, { reviewer: key, isDraft: false }).reviews[key] = review;
    if (isNew && ply % PLIES_A_SAVE === 0) keep(record);
    if (isNew) refresh();
  }
}

async function score() {
  const { record } = session;
  notify();
  await scoring.start(scoreAll, score);
  keep(record);
  if (scoring.isRunning) return;
  stopScoring();
  refresh();
}

/** @type {Mode} */
export const replay = {
  name: "replay",
  menus: ["replay-player"],
  player: () => playerIn("replay-player"),
  leave: stopScoring,
  arrive() {
    drawCollection();
    const { record } = session;
    if (record.reviewer == null || record.reviewer === JSON.stringify(replay.player())) return;
    record.reviewer = null;
    score();
  },
};

byId("load").onclick = () => openFile(new Blob([byId("pasted").value]), "what was pasted");
byId("file").onchange = async ({ target }) => {
  if (target.files.length) await openFile(new Blob([await target.files[0].arrayBuffer()]), target.files[0].name);
  target.value = "";
};
byId("replay-player").onchange = () => {
  stopScoring();
  stepIn();
};
byId("score-all").onclick = () => (scoring.isRunning ? stopScoring() : score());
