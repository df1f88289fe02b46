/** Searches side by side, under one set of controls. The playground and the page of `--html` both show this. */

import { boardScenery } from "./board.ts";
import { grouped, html, svg } from "./dom.ts";
import { lastFrame } from "./frame.ts";
import { graphScenery } from "./graph.ts";
import { Panel } from "./panel.ts";
import type { Replay } from "./replay.ts";

/** In steps a second. The first under which the replay lasts at most `PLAYING_SECONDS` is chosen to begin with. */
const SPEEDS = [1, 2, 5, 20, 100, 500];
const PLAYING_SECONDS = 30;
const LARGEST_ZOOM = 256;

const ICONS = {
  first: "M3 3h2v10H3zM13 3v10L6 8z",
  back: "M11 3v10L4 8z",
  play: "M4 2v12l10-6z",
  pause: "M3 2h4v12H3zM9 2h4v12H9z",
  forward: "M5 3v10l7-5z",
  last: "M11 3h2v10h-2zM3 3v10l7-5z",
  out: "M2 7h12v2H2z",
  in: "M2 7h5V2h2v5h5v2H9v5H7V9H2z",
};

function dress(button: HTMLButtonElement, name: string, icon: keyof typeof ICONS): HTMLButtonElement {
  button.title = name;
  button.setAttribute("aria-label", name);
  button.replaceChildren(svg("svg", { viewBox: "0 0 16 16" }, svg("path", { d: ICONS[icon] })));
  return button;
}

function button(name: string, icon: keyof typeof ICONS, act: () => void): HTMLButtonElement {
  const element = html("button", { type: "button" });
  element.addEventListener("click", act);
  return dress(element, name, icon);
}

export class Viewer {
  readonly element: HTMLElement;
  private readonly panels: Panel[];
  private readonly last: number;
  private readonly slider: HTMLInputElement;
  private readonly position = html("span", { class: "position" });
  private readonly speed = html("select", { "aria-label": "Speed" });
  private readonly playButton = button("Play", "play", () => this.togglePlaying());
  private time = 0;
  private zoom = 1;
  private animation: number | null = null;

  /** It opens on the result. */
  constructor(replay: Replay) {
    const scenery = replay.board ? boardScenery(replay, replay.board) : graphScenery(replay);
    this.panels = replay.searches.map((search) => new Panel(replay, search, scenery));
    this.last = Math.max(...replay.searches.map(lastFrame));
    this.slider = html("input", { type: "range", min: 0, max: this.last, "aria-label": "Step" });
    this.slider.addEventListener("input", () => this.jump(this.slider.valueAsNumber));
    this.speed.append(...SPEEDS.map((speed) => html("option", { value: speed }, `${speed} a second`)));
    this.speed.value = String(SPEEDS.find((speed) => this.last / speed <= PLAYING_SECONDS) ?? SPEEDS.at(-1));

    this.playButton.className = "play";
    const moves = html(
      "div",
      { class: "buttons" },
      button("First step", "first", () => this.jump(0)),
      button("Step back", "back", () => this.jump(this.time - 1)),
      this.playButton,
      button("Step forward", "forward", () => this.jump(this.time + 1)),
      button("Result", "last", () => this.jump(this.last)),
    );
    const zooms = [button("Zoom out", "out", () => this.zoomBy(1 / 2)), button("Zoom in", "in", () => this.zoomBy(2))];
    const settings = html("div", { class: "buttons" }, this.speed, ...zooms);
    const controls = html("div", { class: "controls" }, moves, this.slider, this.position, settings);
    const panels = html("div", { class: "panels" }, ...this.panels.map((panel) => panel.element));
    const hasSteps = this.last > 1;
    this.element = html("div", { class: "viewer" }, ...(hasSteps ? [controls, panels, legend(replay)] : [panels]));
    this.show(this.last);
  }

  /** The arrow keys step, Home and End jump, and the space bar plays, unless a control has its own use for the key. */
  press(event: KeyboardEvent): void {
    const isTaken = event.target instanceof (event.key === " " ? HTMLButtonElement : HTMLInputElement);
    if (isTaken || event.target === this.speed || event.altKey || event.ctrlKey || event.metaKey) return;
    const actions: Record<string, () => void> = {
      ArrowLeft: () => this.jump(this.time - 1),
      ArrowRight: () => this.jump(this.time + 1),
      Home: () => this.jump(0),
      End: () => this.jump(this.last),
      " ": () => this.togglePlaying(),
      "+": () => this.zoomBy(2),
      "-": () => this.zoomBy(1 / 2),
    };
    const action = actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  close(): void {
    this.pause();
    for (const panel of this.panels) panel.stage.close();
  }

  private jump(time: number): void {
    this.pause();
    this.show(time);
  }

  private show(time: number): void {
    this.time = Math.max(0, Math.min(time, this.last));
    this.slider.valueAsNumber = this.time;
    const position = this.time === this.last ? "Result" : `Step ${grouped(this.time)} of ${grouped(this.last - 1)}`;
    this.position.textContent = position;
    this.slider.setAttribute("aria-valuetext", position);
    for (const panel of this.panels) panel.show(this.time);
  }

  private togglePlaying(): void {
    if (this.animation !== null) {
      this.pause();
      return;
    }
    if (this.time === this.last) this.show(0);
    dress(this.playButton, "Pause", "pause");
    let [exact, before] = [this.time, performance.now()];
    const advance = () => {
      const now = performance.now();
      exact += ((now - before) / 1000) * Number(this.speed.value);
      before = now;
      this.animation = requestAnimationFrame(advance);
      this.show(Math.floor(exact));
      if (this.time === this.last) this.pause();
    };
    advance();
  }

  private pause(): void {
    if (this.animation === null) return;
    cancelAnimationFrame(this.animation);
    this.animation = null;
    dress(this.playButton, "Play", "play");
  }

  private zoomBy(factor: number): void {
    this.zoom = Math.max(1, Math.min(this.zoom * factor, LARGEST_ZOOM));
    for (const panel of this.panels) panel.stage.setZoom(this.zoom);
  }
}

function legend({ board, searches }: Replay): HTMLElement {
  const keys: [kind: string, meaning: string, isUsed: boolean][] = [
    ["current", "just expanded", true],
    ["queued", "in the queue", true],
    ["expanded", "expanded", true],
    ["beyond", "beyond the bound", searches.some((search) => search.bounded)],
    ["path", "the path", searches.some((search) => search.path.length > 0)],
    ["wall", "wall", Boolean(board?.walls.length)],
  ];
  const items = keys
    .filter((key) => key[2])
    .map(([kind, meaning]) => html("li", {}, html("i", { class: kind }), meaning));
  const number = searches.some((search) => search.order === "estimate") ? "f, or h in greedy search" : "f";
  const meanings = `g: cost so far · h: estimate · f = g + h · states show ${number}`;
  return html("ul", { class: "legend" }, ...items, html("li", {}, meanings));
}
