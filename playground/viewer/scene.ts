/** What boards and graphs have in common. */

import { amount } from "./dom.ts";
import type { Entry, Frame, Status } from "./frame.ts";
import type { Search } from "./replay.ts";
import type { Point, Size } from "./shapes.ts";

/** The states laid out at one size. Their places depend on the whole record, and never on the frame. */
export interface Scene extends Size {
  place(state: number): Point | undefined;
  /** Text is drawn only where `isVisible`, which keeps a frame quick however far it is zoomed. */
  draw(search: Search, frame: Frame, isVisible: (point: Point) => boolean): SVGElement[];
}

/** Lays the states out to fill `room`, magnified `zoom` times. */
export type Scenery = (room: Size, zoom: number) => Scene;

export const STATUSES: Status[] = ["beyond", "expanded", "queued", "path", "current"];

/** The number that the search goes by, to write beside a state. */
export function rank(search: Search, entry: Entry): string {
  return amount(search.order === "estimate" ? entry.h : entry.g + entry.h);
}

/** Each state's newest entry. */
export function entries(frame: Frame): Map<number, Entry> {
  return new Map([...frame.beyond, ...frame.expanded, ...frame.queue.map((entry) => [entry.state, entry] as const)]);
}
