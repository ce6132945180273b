// The pages that `playtest` writes, in Chromium. `.ci/browser` runs this.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "playtest-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

let pages = 0;
function written(file, ...command) {
  const out = join(folder, String(pages++));
  execFileSync(process.env.PLAYTEST, [...command, "--out", out], { env: { ...process.env, PLAYTEST_CACHE: "" }, stdio: "pipe" });
  return join(out, file);
}

// Fails on any error in the page, and on any request for another file. The browser is handed the page's
// bytes, because a snap, as Ubuntu's Chromium is, has a /tmp of its own and reads little outside the home folder.
async function open(file, options = {}) {
  const address = "http://pages.invalid/page.html";
  const page = await (await browser.newContext(options)).newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url() === address || faults.push(request.url()));
  await page.route("**/*", (route) => route.abort());
  await page.route(address, (route) => route.fulfill({ contentType: "text/html", body: readFileSync(file) }));
  await page.goto(address);
  assert.deepEqual(faults, []);
  return page;
}

const audit = written("report.html", "audit", "pig", "--set", "goal=20", "--training", "off", "--games", "5000");
const run = written("report.html", "run", "polarity", "--games", "300");
const replay = written("replay.html", "replay", "scenarios/games/draft.luau");

test("the scorecard is on the first screen, and it and the contents lead to sections", async () => {
  const page = await open(audit, { viewport: { width: 1200, height: 800 } });
  const flaw = page.locator(".scorecard .fail", { hasText: "The first seat's edge" });
  assert.ok((await flaw.boundingBox()).y < 800);
  const targets = await page.$$eval(".scorecard a, nav a", (links) => links.map((link) => document.querySelector(link.hash)?.tagName));
  assert.deepEqual([...new Set(targets)], ["H2"]);
});

test("a chart is beside its finding", async () => {
  const page = await open(audit, { viewport: { width: 1200, height: 800 } });
  const finding = page.locator(".finding", { hasText: "the first seat wins 62%" }).first();
  const [text, chart] = [await finding.locator("p").boundingBox(), await finding.locator("svg").boundingBox()];
  assert.ok(text.x + text.width <= chart.x && Math.abs(text.y - chart.y) < 40);
});

test("a long table is folded, and sorts by its figures either way", async () => {
  const page = await open(run);
  const events = page.locator("details", { hasText: "Clean leans" });
  assert.ok(!(await events.locator("table").isVisible()));
  await events.locator("summary").click();
  for (const way of [1, -1]) {
    await events.getByRole("button", { name: "per game" }).click();
    const figures = (await events.locator("td.figure").allTextContents()).map(parseFloat);
    assert.equal(figures.length, 31);
    assert.deepEqual(figures, figures.toSorted((a, b) => way * (a - b)));
  }
});

test("print unfolds the tables, keeps within the sheet, and is never dark", async () => {
  const page = await open(run, { colorScheme: "dark", viewport: { width: 720, height: 1000 } });
  await page.emulateMedia({ media: "print" });
  assert.ok(await page.getByText("Clean leans").evaluate((cell) => cell.checkVisibility()));
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(255, 255, 255)");
});

test("on a phone no page scrolls sideways", async () => {
  for (const file of [audit, run, replay]) {
    const page = await open(file, { viewport: { width: 360, height: 740 } });
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), file);
  }
});

test("text has the contrast of WCAG's level AA, in light and in dark", async () => {
  const luminance = (colour) => {
    const [red, green, blue] = colour.match(/\d+/g).map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  for (const colorScheme of ["light", "dark"]) {
    const page = await open(audit, { colorScheme });
    const paper = luminance(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
    assert.equal(paper < 0.1, colorScheme === "dark");
    for (const ink of await page.$$eval("p, td, a, b", (all) => all.map((each) => getComputedStyle(each).color))) {
      const ratio = (luminance(ink) + 0.05) / (paper + 0.05);
      assert.ok(Math.max(ratio, 1 / ratio) >= 4.5, `${ink} in ${colorScheme}`);
    }
  }
});

test("a replay shows one step at a time, with its piles, and needs no script", async () => {
  const page = await open(replay, { javaScriptEnabled: false });
  const piles = () => page.locator(".step:visible .table").innerText();
  const first = await piles();
  await page.locator(".step:visible").getByRole("link", { name: "Next" }).click();
  assert.equal(await page.locator(".step:visible").count(), 1);
  assert.notEqual(await piles(), first);
  assert.doesNotMatch(first, /hidden/);
});

test("a seat's replay hides the hands of the others", async () => {
  const page = await open(written("replay.html", "replay", "scenarios/games/leduc-poker.luau", "--seat", "1"));
  const hands = await page.locator("#turn-1 .area dl > div", { hasText: /^hand/ }).allTextContents();
  assert.deepEqual(hands.map((hand) => hand.endsWith("hidden")), [false, true]);
});

test("best and learned players give chances to win, and others none", async () => {
  const chances = async (player) => {
    const page = await open(written("replay.html", "replay", "scenarios/games/pig.luau", "--set", "goal=20", "-p", player));
    return page.$$eval("#turn-0 meter", (meters) => meters.map((meter) => meter.value));
  };
  const [best, learned] = [await chances("optimal"), await chances("learned:games=20000")];
  // The first seat's chance at the start, which `solve pig --set goal=20` gives too.
  assert.deepEqual(best, [0.616, 0.384]);
  assert.ok(Math.abs(learned[0] - best[0]) < 0.1, String(learned));
  assert.deepEqual(await chances("hold"), []);
});

test("a designer's text stays text", async () => {
  const [game, text] = [join(folder, "marked.luau"), "<img src=x onerror=alert(1)></script>"];
  writeFileSync(
    game,
    `return { title = "${text}", seat_titles = { "${text}" },
      setup = function() new_pile("${text}", "all") add("${text}", "${text}") return { note = "${text}" } end,
      turn = function() win(if roll(6) > 2 then 1 else 2) end }`,
  );
  for (const file of [written("report.html", "run", game, "--games", "1000"), written("replay.html", "replay", game)]) {
    const page = await open(file);
    assert.equal(await page.locator("img").count(), 0);
    assert.ok((await page.locator("h1").innerText()).includes(text));
  }
});
