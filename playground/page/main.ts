/** The playground: an editor, the commands, the prompt, and where the program is kept. */

import { html } from "../viewer/dom.ts";
import { Editor } from "./editor.ts";
import { element } from "./elements.ts";
import { Engine, type Listener } from "./engine.ts";
import { BLANK, EXAMPLES, FIRST_EXAMPLE } from "./examples.ts";
import { drafts, fromFragment, toFragment } from "./keeping.ts";
import { Prompt } from "./prompt.ts";
import type { Command, Mark, Program, Reply, Request } from "./protocol.ts";
import { Result } from "./result.ts";

/** The name under which a program that came by a link is listed and kept. */
const LINKED = "from a link";
/** In milliseconds after the last key. */
const LINT_DELAY = 400;

const boxes = {
  grid: element("grid", HTMLTextAreaElement),
  from: element("from", HTMLInputElement),
  to: element("to", HTMLInputElement),
  heuristic: element("heuristic", HTMLInputElement),
  strategy: element("strategy", HTMLSelectElement),
  rival: element("rival", HTMLSelectElement),
};
const chooser = element("examples", HTMLSelectElement);
const form = element("search", HTMLFormElement);
const status = element("status", HTMLElement);
const stopButton = element("stop", HTMLButtonElement);
const resetButton = element("reset", HTMLButtonElement);
const link = element("link", HTMLInputElement);

/** The linter has a worker of its own, so that it goes on while a search runs. */
const [engine, linter] = [new Engine(), new Engine()];
const editor = new Editor(element("editor", HTMLElement), () => {
  keep();
  lintSoon();
});
const result = new Result();
const prompt = new Prompt(work);
let lintTimer: number | undefined;
let requests = 0;

function program(): Program {
  const values = Object.entries(boxes).map(([name, box]) => [name, box.value]);
  return { ...BLANK, ...Object.fromEntries(values), rules: editor.text };
}

function open(name: string, chosen: Program): void {
  if (name === LINKED) listLinked();
  chooser.value = name;
  drafts.choose(name);
  editor.open(chosen.rules);
  for (const [field, box] of Object.entries(boxes)) box.value = chosen[field as keyof typeof boxes];
  boxes.strategy.value ||= BLANK.strategy;
  element("grid-part", HTMLDetailsElement).open = chosen.grid !== "";
  resetButton.disabled = name === LINKED;
  forgetLink();
  void run("path");
}

function openKept(name: string): void {
  const kept = drafts.read(name) ?? EXAMPLES.get(name);
  open(kept ? name : FIRST_EXAMPLE, kept ?? EXAMPLES.get(FIRST_EXAMPLE) ?? BLANK);
}

/** Says whether the address carried a program, whole or not. */
async function openLink(): Promise<boolean> {
  try {
    const linked = await fromFragment(location.hash);
    if (!linked) return false;
    drafts.write(LINKED, linked);
    open(LINKED, linked);
  } catch {
    openKept(drafts.current() ?? FIRST_EXAMPLE);
    element("notice", HTMLElement).textContent = "That link is cut short, damaged or too large, so it was not opened.";
  }
  return true;
}

function listLinked(): void {
  if (![...chooser.options].some((option) => option.value === LINKED)) chooser.append(html("option", {}, LINKED));
}

/** An address that still held an older program would undo the edits at the next reload. */
function forgetLink(): void {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
  link.hidden = true;
  element("notice", HTMLElement).textContent = "";
}

function keep(): void {
  drafts.write(chooser.value, program());
  forgetLink();
}

function lintSoon(): void {
  clearTimeout(lintTimer);
  lintTimer = window.setTimeout(async () => {
    const linted = program();
    const reply = await linter.ask({ ...linted, command: "lint" });
    if (reply) mark(reply.marks, linted.rules);
  }, LINT_DELAY);
}

/** Underlines the places, and names the worst under the editor, for those who cannot point at it. */
function mark(marks: Mark[], rules: string): void {
  if (!editor.mark(marks, rules)) return;
  const problem = element("problem", HTMLButtonElement);
  const worst = marks.find(({ severity }) => severity === "error") ?? marks[0];
  problem.hidden = !worst;
  if (!worst) return;
  problem.className = worst.severity;
  problem.textContent = `Line ${editor.lineOf(worst)}: ${worst.message}`;
  problem.onclick = () => editor.goTo(worst);
}

/** Runs one request in place of any other, with the status line and the Stop button. */
async function work(request: Request, listener: Listener): Promise<Reply | null> {
  const [number, began, asked] = [++requests, performance.now(), program()];
  clearTimeout(lintTimer);
  linter.stop();
  stopButton.disabled = false;
  status.textContent = "Running…";
  const progress = (text: string) => status.replaceChildren(`Running… ${text}`);
  const reply = await engine.ask({ ...asked, ...request }, { ...listener, progress });
  if (number !== requests) return null;
  if (document.activeElement === stopButton) element("path", HTMLButtonElement).focus();
  stopButton.disabled = true;
  const seconds = ((performance.now() - began) / 1000).toFixed(2);
  status.textContent = !reply ? "Stopped" : `${reply.error ? "Failed after" : "Done in"} ${seconds} s`;
  if (reply && (reply.marks.length > 0 || !["ask", "next"].includes(request.command))) mark(reply.marks, asked.rules);
  return reply;
}

async function run(command: Command): Promise<void> {
  prompt.abandon();
  result.clear();
  const reply = await work({ command }, { printed: (text) => result.print(text) });
  if (reply) result.show(reply);
}

async function share(): Promise<void> {
  history.replaceState(null, "", await toFragment(program()));
  link.value = location.href;
  link.hidden = false;
  link.select();
  const isCopied = await navigator.clipboard?.writeText(link.value).then(
    () => true,
    () => false,
  );
  element("notice", HTMLElement).textContent = `This link carries the program${isCopied ? ", and is copied" : ""}.`;
}

chooser.append(...[...EXAMPLES.keys()].map((name) => html("option", {}, name)));
if (drafts.read(LINKED)) listLinked();
boxes.rival.append(...[...boxes.strategy.options].map((option) => option.cloneNode(true)));

chooser.addEventListener("change", () => openKept(chooser.value));
resetButton.addEventListener("click", () => {
  if (drafts.read(chooser.value) && !confirm(`Discard your edits to ${chooser.value}?`)) return;
  drafts.discard(chooser.value);
  openKept(chooser.value);
});
for (const box of Object.values(boxes)) box.addEventListener("input", keep);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  void run((event.submitter?.id ?? "path") as Command);
});
stopButton.addEventListener("click", () => engine.stop());
element("share", HTMLButtonElement).addEventListener("click", share);
element("present", HTMLButtonElement).addEventListener("click", ({ currentTarget }) => {
  const isPresenting = document.documentElement.classList.toggle("presenting");
  if (currentTarget instanceof HTMLElement) currentTarget.setAttribute("aria-pressed", String(isPresenting));
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") engine.stop();
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  void run("path");
});
window.addEventListener("hashchange", openLink);

void openLink().then((isLinked) => isLinked || openKept(drafts.current() ?? FIRST_EXAMPLE));
