/** The picture of one search, in a box that scrolls once it is zoomed. */

import { amount, html, svg } from "./dom.ts";
import type { Frame } from "./frame.ts";
import type { Replay, Search } from "./replay.ts";
import { entries, type Scene, type Scenery } from "./scene.ts";
import type { Point } from "./shapes.ts";

const MARGIN = 12;
/** How far outside the box a state may lie and still show in it, and how near the pointer must be to name one. */
const OVERHANG = 160;
const REACH = 40;

export class Stage {
  readonly element: HTMLElement;
  private readonly canvas = svg("svg", { "aria-hidden": "true" });
  private readonly observer = new ResizeObserver(() => this.layOut());
  private scene: Scene | null = null;
  private frame: Frame | null = null;
  private zoom = 1;

  constructor(
    private readonly replay: Replay,
    private readonly search: Search,
    private readonly scenery: Scenery,
  ) {
    const description = `The states that ${search.name} has met`;
    this.element = html("div", { class: "stage", role: "img", "aria-label": description }, this.canvas);
    this.element.addEventListener("scroll", () => this.draw());
    this.element.addEventListener("pointermove", (event) => this.point(event));
    this.observer.observe(this.element, { box: "border-box" });
  }

  show(frame: Frame): void {
    this.frame = frame;
    this.follow();
    this.draw();
  }

  setZoom(zoom: number): void {
    this.zoom = zoom;
    this.layOut();
  }

  close(): void {
    this.observer.disconnect();
  }

  private layOut(): void {
    const room = { width: this.element.offsetWidth - 2 * MARGIN, height: this.element.offsetHeight - 2 * MARGIN };
    if (room.width <= 0 || room.height <= 0) return;
    this.scene = this.scenery(room, this.zoom);
    this.canvas.setAttribute("width", String(this.scene.width));
    this.canvas.setAttribute("height", String(this.scene.height));
    this.follow();
    this.draw();
  }

  /** Scrolls to the state being expanded, if it is out of sight. */
  private follow(): void {
    const at = this.scene?.place(this.frame?.current?.state ?? 0);
    if (!at || this.isWithin(at, -MARGIN)) return;
    this.element.scrollTo(at.x - this.element.clientWidth / 2, at.y - this.element.clientHeight / 2);
  }

  private isWithin({ x, y }: Point, slack: number): boolean {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.element;
    const [across, down] = [x - scrollLeft, y - scrollTop];
    return across >= -slack && across <= clientWidth + slack && down >= -slack && down <= clientHeight + slack;
  }

  private draw(): void {
    if (!this.scene || !this.frame) return;
    const isVisible = this.zoom === 1 ? () => true : (point: Point) => this.isWithin(point, OVERHANG);
    this.canvas.replaceChildren(...this.scene.draw(this.search, this.frame, isVisible));
  }

  /** Dragging with a mouse scrolls, and resting on a state names it. */
  private point(event: PointerEvent): void {
    if (event.pointerType === "mouse" && event.buttons === 1) this.element.scrollBy(-event.movementX, -event.movementY);
    const corner = this.canvas.getBoundingClientRect();
    let [nearest, title] = [REACH, ""];
    for (const [state, { g, h }] of this.frame ? entries(this.frame) : []) {
      const at = this.scene?.place(state);
      const distance = at ? Math.hypot(corner.x + at.x - event.clientX, corner.y + at.y - event.clientY) : REACH;
      if (distance >= nearest) continue;
      nearest = distance;
      title = `${this.replay.states[state]?.text}\ng = ${amount(g)}, h = ${amount(h)}, f = ${amount(g + h)}`;
    }
    this.element.title = title;
  }
}
