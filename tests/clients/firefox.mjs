// The page's main flows in real Firefox, which Playwright cannot drive. Usage: node firefox.mjs MARCHANT FIREFOX

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

const puppeteer = createRequire(new URL("../../.ci/package.json", import.meta.url))("puppeteer-core");
const [marchant, executablePath] = process.argv.slice(2);

const folder = mkdtempSync(join(tmpdir(), "marchant-"));
execFileSync(marchant, ["compare", "-q", "mab-cmgs", "march", "--depth", "1", "--pairs", "1", "--out", join(folder, "duel")]);
const server = spawn(marchant, ["serve", "--port", "0", "--runs", folder]);
const [address] = `${await once(server.stdout, "data")}`.match(/http\S+/);
const browser = await puppeteer.launch({ browser: "firefox", executablePath, defaultViewport: { width: 1400, height: 900 } });

after(async () => {
  await browser.close();
  server.kill();
  rmSync(folder, { recursive: true });
});

const sees = (page, selector, text) =>
  page.waitForFunction((own, words) => document.querySelector(own)?.textContent.includes(words), { polling: 50 }, selector, text);
const seesPlies = (page, count) =>
  page.waitForFunction((own) => document.querySelectorAll("#history button").length === own, { polling: 50 }, count);

async function centre(page, square) {
  const { x, y, width } = await (await page.$("#board")).boundingBox();
  return [x + (("abcdefgh".indexOf(square[0]) + 0.5) * width) / 8, y + ((8.5 - Number(square[1])) * width) / 8];
}

function flow(name, fragment, steps) {
  test(name, async () => {
    const [page, errors] = [await browser.newPage(), []];
    page.on("pageerror", (error) => errors.push(error));
    await page.goto(`${address}#${fragment}`);
    await sees(page, "#status", "to move");
    await steps(page);
    await page.close();
    assert.deepEqual(errors, []);
  });
}

flow("a game is played, and outlasts a reload and a new game", "mode=play&opponent=mab-cmgs&play-time=20", async (page) => {
  await page.mouse.move(...(await centre(page, "g1")));
  await page.mouse.down();
  await page.mouse.move(...(await centre(page, "f3")), { steps: 4 });
  await page.mouse.up();
  await seesPlies(page, 2);
  await page.type("#typed", "a3\n");
  await seesPlies(page, 4);
  await page.reload();
  await seesPlies(page, 4);
  await page.click("#why");
  await sees(page, "#reason", "marked");
  page.once("dialog", (question) => question.accept());
  await page.click("#resign");
  await sees(page, "#status", "Black wins by resignation");
  await page.click("#new-game");
  await seesPlies(page, 0);
  await page.evaluate(() => history.back());
  await sees(page, "#status", "Black wins by resignation");
});

flow("a file's scores stay beside ours, and its address has its players", "mode=replay&replay-player=plain", async (page) => {
  await page.type("#pasted", '[White "Müller"] 1. e4 {[%eval 7.77]} e5 1-0');
  await page.click("#load");
  await sees(page, "#scored-by", "from the file");
  await page.click("#score-all");
  await sees(page, "#scored-by", "by plain");
  await sees(page, "#score-all", "Score the game");
  await page.select("#series", await page.$eval("#series option", ({ value }) => value));
  await sees(page, "#history", "+7.77");
  const friend = await (await browser.createBrowserContext()).newPage();
  await friend.goto(await page.evaluate(() => location.href));
  await sees(friend, "#near", "Müller");
  await friend.close();
});

flow("a behaviour acts as it is typed", "mode=tune", async (page) => {
  await page.click("#editor > summary");
  await page.type("#tables", '[behaviours.edge]\nwho = ["knight"]\nwhen = "to.file == 1"\nweight = 50');
  await sees(page, "#list tbody th", "Na3");
});

flow("a run's game is replayed, and a piece shows its inbox", "mode=runs", async (page) => {
  await page.locator("#run-list button").click();
  await sees(page, "#game-total", "of 2 in duel");
  await page.click("#talk");
  await sees(page, "#round-caption", "tells the Board");
  await page.click("#round-next");
  await page.mouse.click(...(await centre(page, "a2")));
  await sees(page, "#mail", "From the white rook on a1: I protect you");
});
