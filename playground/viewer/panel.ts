/** One search at one moment: its picture, what it has just done, and its queue. */

import { amount, counted, grouped, html } from "./dom.ts";
import { type Entry, type Frame, frameAt, lastFrame } from "./frame.ts";
import type { Replay, Search } from "./replay.ts";
import type { Scenery } from "./scene.ts";
import { picture } from "./shapes.ts";
import { Stage } from "./stage.ts";

/** How much is shown of the queue, of the rounds of iterative deepening, and of a path's drawings. */
const QUEUE_ROWS = 8;
const ROUNDS = 12;
const PATH_DRAWINGS = 120;

const RULES: Record<Search["order"], string> = {
  total: "lowest f first",
  estimate: "lowest h first",
  oldest: "oldest first",
  newest: "newest first",
};

export class Panel {
  readonly element: HTMLElement;
  readonly stage: Stage;
  private readonly counts = html("span", { class: "counts" });
  private readonly bounds = html("div", { class: "bounds" });
  private readonly news = html("div", { class: "news" });
  private readonly queue = html("tbody");
  private readonly more = html("p", { class: "more" });
  private readonly path: HTMLElement;
  /** The frame at which each round begins. */
  private readonly rounds: { time: number; bound: number }[];
  private time = -1;

  constructor(
    private readonly replay: Replay,
    private readonly search: Search,
    scenery: Scenery,
  ) {
    this.stage = new Stage(replay, search, scenery);
    this.rounds = search.steps.flatMap(({ bound }, index) => (bound === undefined ? [] : [{ time: index + 1, bound }]));
    this.path = this.drawnPath();
    const headings = ["state", "g", "h", "f"].map((name) => html("th", { scope: "col" }, name));
    const caption = html("caption", {}, `The queue, ${RULES[search.order]}`);
    const table = html(
      "table",
      { class: "queue" },
      caption,
      html("thead", {}, html("tr", {}, ...headings)),
      this.queue,
    );
    const aside = html("div", { class: "aside" }, this.bounds, this.news, table, this.more);
    const header = html("header", {}, html("h2", {}, search.name), this.counts);
    const body = html("div", { class: "body" }, this.stage.element, aside);
    this.element = html("section", { class: "panel", "aria-label": search.name }, header, body, this.path);
    if (search.steps.length < search.expanded) {
      const part = `the first ${grouped(search.steps.length)} of ${counted(search.expanded, "step")}`;
      header.after(html("p", { class: "cap" }, `This replay shows ${part}, and then the result.`));
    }
  }

  show(wanted: number): void {
    const time = Math.min(wanted, lastFrame(this.search));
    if (time === this.time) return;
    this.time = time;
    const frame = frameAt(this.search, time);
    this.stage.show(frame);
    // Beyond the record, the queue is not known.
    const { steps, expanded } = this.search;
    const isKnown = !frame.isResult || (steps.length === expanded && expanded > 0);
    const queue = isKnown ? frame.queue : [];
    this.counts.hidden = expanded === 0;
    this.counts.textContent = `${grouped(frame.count)} expanded${isKnown ? `, ${grouped(queue.length)} queued` : ""}`;
    this.bounds.replaceChildren(...this.roundsAround(time));
    this.news.replaceChildren(...this.tell(frame));
    this.queue.replaceChildren(...queue.slice(0, QUEUE_ROWS).map((entry) => this.row(entry, frame)));
    const hidden = queue.length - QUEUE_ROWS;
    this.more.textContent = hidden > 0 ? `and ${grouped(hidden)} more` : queue.length || !isKnown ? "" : "empty";
    this.queue.parentElement?.toggleAttribute("hidden", !isKnown);
    this.path.hidden = !frame.isResult || !this.path.hasChildNodes();
  }

  private text(state: number): string {
    return this.replay.states[state]?.text ?? "";
  }

  private row({ state, g, h, step }: Entry, frame: Frame): HTMLElement {
    const numbers = [g, h, g + h].map((value) => html("td", {}, amount(value)));
    const name = html("td", { title: this.text(state) }, this.text(state));
    return html("tr", { class: frame.step && step === frame.count ? "new" : "" }, name, ...numbers);
  }

  private roundsAround(time: number): HTMLElement[] {
    if (this.rounds.length === 0) return [];
    const now = Math.max(0, this.rounds.filter((round) => round.time <= time).length - 1);
    const first = Math.max(0, Math.min(now - ROUNDS / 2, this.rounds.length - ROUNDS));
    const chips = this.rounds
      .slice(first, first + ROUNDS)
      .map(({ bound }, index) => html(first + index === now ? "strong" : "span", {}, amount(bound)));
    return [html("small", {}, this.search.bounded === "moves" ? "Bound on moves" : "Bound on f"), ...chips];
  }

  private tell({ isResult, step }: Frame): (HTMLElement | SVGElement)[] {
    if (isResult) return [html("p", { class: "result" }, this.search.result)];
    const state = step?.state ?? 0;
    const drawing = this.replay.states[state]?.drawing;
    const drawn = drawing ? [picture(drawing, this.text(state), { width: 150, height: 96 })] : [];
    const name = html("code", {}, this.text(state));
    if (!step) return [...drawn, html("p", {}, "The search begins with ", name, " in the queue.")];
    const fates = [
      `${counted(step.queued.length, "successor")} queued`,
      step.known && `${step.known.length} already met`,
      step.beyond && `${step.beyond.length} beyond the bound`,
    ];
    const values = `g = ${amount(step.g)}, h = ${amount(step.h)}, f = ${amount(step.g + step.h)}`;
    const lines = ["Expanded ", name, html("br"), values, html("br"), fates.filter(Boolean).join(", ")];
    return [...drawn, html("p", {}, ...lines)];
  }

  /** The path as a row of pictures, where the rules draw their states. */
  private drawnPath(): HTMLElement {
    const { path, actions } = this.search;
    const items = path.slice(0, PATH_DRAWINGS).flatMap((state, index) => {
      const drawing = this.replay.states[state]?.drawing;
      const caption = html("small", {}, html("b", {}, String(index)), ` ${actions[index - 1] ?? ""}`);
      return drawing ? [html("li", {}, picture(drawing, this.text(state), { width: 130, height: 76 }), caption)] : [];
    });
    if (items.length > 0 && path.length > items.length) items.push(html("li", {}, "…"));
    return html("ol", { class: "path", "aria-label": "The path" }, ...items);
  }
}
