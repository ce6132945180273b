// Whole games of `play --browser`, in Chromium. `.ci/browser` runs this. With SCREENSHOTS set, pictures go to that folder.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "playtest-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const servers = [];
after(async () => {
  await browser.close();
  servers.forEach((server) => server.kill());
  rmSync(folder, { recursive: true });
});

// Fails on any error in the page, and on any request to another server.
async function sit(command, options = {}) {
  const env = { ...process.env, PLAYTEST_CACHE: "" };
  const server = spawn(process.env.PLAYTEST, ["play", ...command, "--browser"], { env, stdio: ["ignore", "pipe", "inherit"] });
  servers.push(server);
  const address = String(await once(server.stdout, "data")).split(" ")[1];
  const page = await (await browser.newContext({ viewport: { width: 1280, height: 860 }, ...options })).newPage();
  page.on("pageerror", assert.ifError);
  page.on("request", (request) => assert.ok(request.url().startsWith(address), request.url()));
  await page.goto(address);
  return page;
}

const reloading = (page, act) => Promise.all([page.waitForEvent("load"), act()]);
const press = (page, key) => reloading(page, () => page.keyboard.press(key));
const click = (page, selector) => reloading(page, () => page.locator(selector).first().click());
const isOver = async (page) => (await page.locator("#result").count()) > 0;
const shoot = (page, name) => process.env.SCREENSHOTS && page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true });

test("the deck-builder is played to its end by keyboard, with hints", async () => {
  const page = await sit(["scenarios/games/deck-builder.luau", "--adviser", "money"]);
  assert.match(await page.locator(".table button.card", { hasText: "Shilling" }).innerText(), /cost 3/);
  for (let moves = 0; !(await isOver(page)); moves++) {
    await press(page, "h");
    if (moves === 4) await shoot(page, "deck-builder");
    await press(page, "Enter");
  }
  const [replay] = await Promise.all([page.context().waitForEvent("page"), page.getByText("Replay it").click()]);
  await replay.waitForLoadState();
  assert.match(await replay.locator("body").innerText(), /Seat 1 is you/);
  await shoot(replay, "replay");
});

test("Hex has six neighbours to a cell, is played by clicking, and a move can be taken back", async () => {
  const page = await sit(["scenarios/games/hex.luau", "--set", "size=5"], { colorScheme: "dark" });
  const cell = (row, column) => page.locator(`[aria-label="row ${row}, column ${column}"]`).boundingBox();
  const middle = await cell(3, 3);
  const away = async (row, column) => cell(row, column).then(({ x, y }) => Math.hypot(x - middle.x, y - middle.y) / middle.width);
  for (const [row, column] of [[2, 3], [2, 4], [3, 2], [3, 4], [4, 2], [4, 3]]) assert.ok(Math.abs((await away(row, column)) - 1) < 0.05);
  assert.ok((await away(2, 2)) > 1.5 && (await away(4, 4)) > 1.5);
  await click(page, '[aria-label="row 3, column 3"]');
  assert.equal(await page.locator(".board .changed [data-piece]").count(), 2);
  assert.equal(await page.locator("meter").count(), 2);
  await shoot(page, "hex");
  await press(page, "b");
  assert.equal(await page.locator("[data-piece]").count(), 0);
  await page.keyboard.press("ArrowDown");
  await press(page, "Enter");
  assert.match(await page.locator(".news").innerText(), /Seat 1 plays row 2, column 1/);
  while (!(await isOver(page))) await click(page, ".board button");
  await shoot(page, "hex-end");
});

test("the worker-placement game fits a narrow window, and is logged", async () => {
  const log = join(folder, "plays.csv");
  const page = await sit(["scenarios/games/worker-placement.luau", "--log", log], { viewport: { width: 360, height: 740 } });
  for (let moves = 0; !(await isOver(page)); moves++) {
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    if (moves === 3) await shoot(page, "worker-placement");
    await click(page, ".moves button");
  }
  assert.match(readFileSync(log, "utf8"), /^1,\d{4}-\d\d-\d\d,v\w+,you,1,/m);
  assert.match(await page.locator("ol").innerText(), /you chose odd jobs/);
});

test("a saved edit offers a new game, an error shows its line, and a card's text stays text", async () => {
  const [game, text] = [join(folder, "edited.luau"), "<img src=x onerror=alert(1)>"];
  const save = (move) =>
    writeFileSync(game, `-- ${text}\nreturn { cards = "c.csv", setup = function() return {} end,\nturn = function(_, seat) ask(seat, "go", { ${move}, "axe" }) end }`);
  writeFileSync(join(folder, "c.csv"), `name,text\nAxe,${text}\n`);
  save('"left"');
  const page = await sit([game, "--adviser", "learned:games=50", "--set", "max_turns=4"]);
  assert.ok((await page.locator(".moves").innerText()).includes(text));
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.locator("meter").count(), 2);
  save("!");
  await page.locator("#edited", { hasText: "edited.luau:3" }).waitFor();
  save('"right"');
  await page.locator("#edited", { hasText: "have been edited" }).waitFor();
  await click(page, "#edited button");
  assert.match(await page.locator(".moves").innerText(), /right/);
});
