/** The playground that `npm run build` made, driven as its users would. */

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { context } from "esbuild";
import type { Page } from "playwright-core";
import { launch, overflowsSideways, PHONE, press, visit } from "./browser.ts";

const server = await context({});
const { port } = await server.serve({ servedir: "dist", host: "127.0.0.1", port: 0 });
const url = `http://127.0.0.1:${port}/`;
const browser = await launch();
after(() => browser.close().finally(() => server.dispose()));

/** Waits for what is running to end, and gives the text of the result. */
async function result(page: Page): Promise<string> {
  await page.locator("#status", { hasText: /^(Done|Failed|Stopped)/ }).waitFor();
  return (await page.locator("#result > pre").allInnerTexts()).join("\n");
}

async function run(page: Page, command: string): Promise<string> {
  await press(page, command);
  return result(page);
}

const editor = (page: Page) => page.getByRole("textbox", { name: "Rules" });

/** Replaces the rules, and blanks From and To. */
async function write(page: Page, rules: string): Promise<void> {
  await result(page);
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(rules);
  for (const end of ["From", "To"]) await page.getByLabel(end, { exact: true }).fill("");
}

/** Types at the prompt, and gives the whole log. */
async function ask(page: Page, query: string): Promise<string> {
  await page.getByLabel("?-").fill(query);
  await page.keyboard.press("Enter");
  await result(page);
  return page.getByRole("log").innerText();
}

test("it loads under 3 MB compressed", (t) => {
  const bytes = readdirSync("dist").reduce((sum, file) => sum + gzipSync(readFileSync(`dist/${file}`)).length, 0);
  t.diagnostic(`${bytes} bytes`);
  assert(bytes < 3_000_000);
});

test("it opens on the knight's path, which can be replayed beside another strategy", () =>
  visit(browser, url, async (page) => {
    assert.match(await result(page), /2 -> 12 -> 22 -> 5 -> 15\n4 moves/);
    assert.match(await editor(page).innerText(), /A knight on a chessboard/);
    await page.getByLabel("Beside").selectOption("dfs");
    await run(page, "Path");
    await press(page, "First step");
    await page.keyboard.press("ArrowRight");
    assert.equal(await page.getByText("1 expanded, 3 queued").count(), 2);
  }));

test("every example runs", () =>
  visit(browser, url, async (page) => {
    const names = await page.locator("#examples option").allInnerTexts();
    assert.equal(names.length, readdirSync("../rules").length);
    for (const name of names) {
      await page.locator("#examples").selectOption(name);
      assert.match(await result(page), /^\d+ moves?/m, name);
      assert.equal(await page.locator("#result > :is(.warning, .error):visible").count(), 0, name);
    }
  }));

test("the hardest 8-puzzle is searched blind, and solved", (t) =>
  visit(browser, url, async (page) => {
    await page.locator("#examples").selectOption("puzzle8");
    await result(page);
    await page.locator("#heuristic").fill("zero");
    for (const command of ["Path", "Solve"]) {
      assert.match(await run(page, command), /^31 moves/m);
      t.diagnostic(`${command}: ${await page.locator("#status").innerText()}`);
      assert.equal(await page.locator("ol.path li").count(), 32);
    }
    assert.match(await run(page, "Explain"), /The moves compile/);
  }));

test("errors and findings are marked at their place", () =>
  visit(browser, url, async (page) => {
    await write(page, "% 🐴🐴\nstart(a).\nmove(a, b) :- tall(a) wide.\n");
    await page.getByRole("button", { name: /^Line 3: syntax error/ }).waitFor();
    assert.equal(await page.locator(".cm-lintRange-error").innerText(), "wide");
    assert.match(await run(page, "Path"), /syntax error/);

    await write(page, "start(a). goal(b). move(a, b).\nheuristic(a, 5).\nheuristic(b, 0).\n");
    assert.match(await run(page, "Check"), /inadmissible|overestimate/);
    await page.getByRole("button", { name: /^Line 2/ }).waitFor();
  }));

test("the prompt gives answers one at a time, repeats no effect, and keeps what is asserted", () =>
  visit(browser, url, async (page) => {
    await result(page);
    assert.match(await ask(page, "write(once), member(X, [a, b, c])."), /once\nX = a$/);
    await page.keyboard.press(";");
    await page.getByText("X = b").waitFor();
    await press(page, "Next");
    await page.getByText("X = c.").waitFor();
    assert.equal((await page.getByRole("log").innerText()).match(/once/g)?.length, 2);
    await ask(page, "member(X, [1, 2]), assertz(seen(X))");
    assert.match(await ask(page, "findall(X, seen(X), Xs)"), /Xs = \[1\]\.\n$/);
    assert.match(await ask(page, "path(2, 15)."), /2 -> 12 -> 22 -> 5 -> 15/);
    assert.match(await ask(page, "move(1, 2)."), /false\.\n$/);
    assert.match(await ask(page, "X is foo + 1."), /error: .*foo/);
    assert.match(await ask(page, "get_time(_), sleep(0.01), random(_), statistics(cputime, _)."), /true\.\n$/);
    assert.match(await ask(page, "consult(nosuch)."), /nosuch[^?]*$/);
  }));

test("Stop ends a search and a query that never would, and the page works on", () =>
  visit(browser, url, async (page) => {
    await write(page, "start(0). goal(-1). move(N, M) :- M is N + 1, (M mod 1000 > 0 -> true ; sleep(0.01)).");
    await press(page, "Path");
    await page.getByText(/Running… [\d,]+ states expanded/).waitFor();
    await run(page, "Stop");
    await page.getByLabel("?-").fill("repeat, writeln(again), fail.");
    await page.keyboard.press("Enter");
    await page.getByText("The rest is not shown").waitFor();
    await page.keyboard.press("Escape");
    await page.getByLabel("To", { exact: true }).fill("2");
    assert.match(await run(page, "Path"), /0 -> 1 -> 2/);
  }));

test("edits survive a reload and a look at another example, until they are reset", () =>
  visit(browser, url, async (page) => {
    await write(page, "start(here). goal(there). move(here, there).");
    await page.reload();
    assert.match(await result(page), /here -> there/);
    await page.locator("#examples").selectOption("jugs");
    await page.locator("#examples").selectOption("knight8x8");
    assert.match(await result(page), /here -> there/);
    await page.evaluate("window.confirm = () => true");
    assert.match(await run(page, "Reset"), /2 -> 12/);
  }));

test("a link carries the program to another browser, and none of it is markup", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  let link = "";
  await visit(browser, url, async (page) => {
    await write(page, `:- write('${markup}').\nstart('${markup}'). move(S, é) :- start(S).`);
    await page.getByLabel("To", { exact: true }).fill("é");
    await press(page, "Share");
    await page.getByText("This link carries the program").waitFor();
    link = await page.getByLabel("Link", { exact: true }).inputValue();
  });
  await visit(browser, link, async (page) => {
    assert((await result(page)).includes(`0  '${markup}'\n1  é`));
    assert((await ask(page, "start(S).")).includes(`S = '${markup}'`));
    assert.equal(await page.locator("img[src=x]").count(), 0);
  });
  await visit(browser, link.slice(0, -12), async (page) => {
    await page.getByText("That link is cut short").waitFor();
    assert.match(await result(page), /2 -> 12/);
  });
});

test("it works by keyboard alone, at a phone's width", () =>
  visit(
    browser,
    url,
    async (page) => {
      await result(page);
      const tabTo = async (selector: string) => {
        for (let presses = 0; (await page.locator(`${selector}:focus`).count()) === 0; presses++) {
          assert(presses < 30, `Tab does not reach ${selector}`);
          await page.keyboard.press("Tab");
        }
      };
      await tabTo("#to");
      await page.keyboard.type("64\n");
      assert.match(await result(page), /-> 64\n5 moves/);
      await tabTo("#query");
      await page.keyboard.type("move(1, To).\n");
      await page.getByText("To = 18").waitFor();
      assert(!(await overflowsSideways(page)));
    },
    PHONE,
  ));
