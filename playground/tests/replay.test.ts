/** The page that `--html` writes, from the command that `cargo build` made, or the one that KDSEARCH names. */

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { frameAt } from "../viewer/frame.ts";
import type { Replay } from "../viewer/replay.ts";
import { launch, overflowsSideways, PHONE, press, visit } from "./browser.ts";

const command = resolve(process.env.KDSEARCH ?? "../target/debug/kdsearch");
const folder = mkdtempSync(join(tmpdir(), "kdsearch-"));
const browser = await launch();
after(() => browser.close().finally(() => rmSync(folder, { recursive: true })));

/** Runs the command with `--html`, and gives the page's address. */
function record(words: string, rules = ""): string {
  const page = join(folder, "replay.html");
  rmSync(page, { force: true });
  writeFileSync(join(folder, "own.pl"), rules);
  const { error, stderr } = spawnSync(command, [...words.split(" "), "--html", page], { cwd: folder });
  assert.ifError(error);
  assert(statSync(page, { throwIfNoEntry: false }), String(stderr));
  return pathToFileURL(page).href;
}

function recordIn(url: string): Replay {
  return JSON.parse(readFileSync(fileURLToPath(url), "utf8").match(/id="replay">(.*?)<\/script>/)?.[1] ?? "");
}

const queue = async (page: Page) =>
  (await page.locator(".queue tbody tr").allInnerTexts()).map((row) => row.split("\t"));

test("the state at the head of the viewer's queue is the one that the search expands next", () => {
  const strategies = ["astar", "dijkstra", "greedy", "bfs", "dfs", "ida", "iddfs"].map((name) => `--strategy ${name}`);
  const tangle = `move(A, B, K, C) :- between(1, 4, K), B is (A * K * K + K // 2) mod 61, C is (A + K) mod 4.
    heuristic(A, H) :- H is A mod 3. start(1). goal(-1).`;
  for (const problem of ["roads compare", "jugs compare", "pancakes compare", "own.pl compare"]) {
    const { searches } = recordIn(record(`${problem} ${strategies.join(" ")} --max-expanded 300`, tangle));
    assert.equal(searches.length, strategies.length);
    for (const search of searches) {
      assert(search.steps.length > 1);
      for (const [time, { state, g, h, bound }] of search.steps.entries()) {
        if (bound !== undefined) continue;
        const head = frameAt(search, time).queue[0];
        assert.deepEqual([head?.state, head?.g, head?.h], [state, g, h], `${problem}, ${search.name}, step ${time}`);
      }
    }
  }
});

test("a graph is stepped, scrubbed and played, and its nodes keep their places", () =>
  visit(browser, record("roads path"), async (page) => {
    await page.getByText("Found a path of 5 moves, cost 29").waitFor();
    await page.locator('[data-state="mill"]').waitFor();
    const mill = () => page.evaluate(`JSON.stringify(document.querySelector('[data-state="mill"] rect').getBBox().x)`);
    const place = await mill();
    await press(page, "First step");
    assert.deepEqual(await queue(page), [["harbour", "0", "24", "24"]]);
    await press(page, "Step forward");
    assert.deepEqual(await queue(page), [
      ["market", "5", "20", "25"],
      ["saltings", "11", "15", "26"],
    ]);
    await page.keyboard.press("ArrowRight");
    assert.equal(await page.locator(".node.current").getAttribute("data-state"), "market");
    assert.match((await page.locator('[data-state="mill"]').getAttribute("class")) ?? "", /queued/);
    assert.equal(await mill(), place);
    await page.getByRole("slider").fill("1");
    await page.getByText("1 expanded, 2 queued").waitFor();
    await page.getByLabel("Speed").selectOption("20");
    await press(page, "Play");
    await page.getByText("Found a path").waitFor();
    assert.equal(await page.locator(".node.path").count(), 6);
  }));

test("the bounds of IDA* rise, and states are drawn by their rules", () =>
  visit(browser, record("puzzle8 path [4,1,3,7,2,6,5,0,8] --strategy ida --heuristic misplaced"), async (page) => {
    assert.equal(await page.locator("ol.path li").count(), 8);
    assert.equal(await page.locator(".bounds strong").innerText(), "7");
    await page.keyboard.press("Home");
    assert.equal(await page.locator(".bounds strong").innerText(), "6");
    assert.deepEqual(await page.locator(".news .drawing text").allTextContents(), [..."41372658"]);
  }));

test("strategies stand side by side, and one above another on a phone", async () => {
  const url = record("knight8x8 compare 2 15 --strategy bfs --strategy iddfs --strategy astar");
  const tops = async (page: Page) => {
    const boxes = await Promise.all((await page.locator(".panel").all()).map((panel) => panel.boundingBox()));
    assert(!(await overflowsSideways(page)));
    return new Set(boxes.map((box) => box?.y)).size;
  };
  await visit(browser, url, async (page) => {
    await page.getByRole("slider").fill("3");
    assert.equal(await page.getByText(/^3 expanded/).count(), 3);
    assert.equal(await tops(page), 1);
  });
  await visit(browser, url, async (page) => assert.equal(await tops(page), 3), PHONE);
});

test("a long search is cut short, and says so", async () => {
  const url = record("own.pl path 1 20000", "move(N, M) :- M is N + 1 ; M is N * 2.");
  assert(statSync(fileURLToPath(url)).size < 1_000_000);
  await visit(browser, url, async (page) => {
    await page.getByText(/shows the first 5,000 of [\d,]+ steps/).waitFor();
    await page.getByText("Found a path of 18 moves").waitFor();
    await press(page, "Step back");
    await page.getByText(/^5,000 expanded/).waitFor();
  });
});

test("markup in a state, an action or a drawing stays text", () => {
  const markup = "</script><img src=x onerror=alert(1)><!--<script>";
  const rules = `start('${markup}'). goal(z). move(S, z, S, 1) :- start(S). draw_state(z, [['<img src=x>']]).`;
  return visit(browser, record("own.pl path", rules), async (page) => {
    assert.equal(await page.title(), `From '${markup}' to z`);
    await page.locator("ol.path text", { hasText: "<img src=x>" }).waitFor();
    await press(page, "First step");
    assert.equal((await queue(page))[0]?.[0], `'${markup}'`);
    assert.equal(await page.locator("img").count(), 0);
  });
});
