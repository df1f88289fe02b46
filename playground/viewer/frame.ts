/**
 * What a search knows at one moment, worked out by playing its record from the start.
 *
 * Frame 0 has only the starts in the queue, frame n follows the nth expansion, and the last frame shows the result.
 */

import type { Search, Step } from "./replay.ts";

/** A state in the queue, with the way that led to it. */
export interface Entry {
  state: number;
  g: number;
  h: number;
  parent: Entry | null;
  /** The step that queued it, from 1, and its place among that step's successors. */
  step: number;
  place: number;
}

export interface Frame {
  /** How many states have been expanded. */
  count: number;
  isResult: boolean;
  /** The step that was just taken, and the entry that it expanded. */
  step: Step | null;
  current: Entry | null;
  /** The next to be expanded comes first. */
  queue: Entry[];
  /** These two start again with each round of iterative deepening. */
  expanded: Map<number, Entry>;
  beyond: Map<number, Entry>;
}

const newestFirst = (a: Entry, b: Entry) => b.step - a.step || b.place - a.place;

const ORDERS: Record<Search["order"], (a: Entry, b: Entry) => number> = {
  total: (a, b) => a.g + a.h - (b.g + b.h) || b.g - a.g || newestFirst(a, b),
  estimate: (a, b) => a.h - b.h || a.g - b.g || newestFirst(a, b),
  oldest: (a, b) => newestFirst(b, a),
  newest: (a, b) => b.step - a.step || a.place - b.place,
};

export function lastFrame(search: Search): number {
  return search.steps.length + 1;
}

export function frameAt(search: Search, time: number): Frame {
  const starts = search.starts.map(([state, g, h], place): [number, Entry] => {
    return [state, { state, g, h, parent: null, step: 0, place }];
  });
  let queue = new Map(starts);
  const expanded = new Map<number, Entry>();
  const beyond = new Map<number, Entry>();
  const taken = search.steps.slice(0, time);
  let current: Entry | null = null;

  for (const [index, step] of taken.entries()) {
    if (step.bound !== undefined) {
      queue = new Map(starts);
      expanded.clear();
      beyond.clear();
    }
    const parent: Entry = queue.get(step.state) ?? { ...step, parent: null, step: index, place: 0 };
    current = parent;
    queue.delete(step.state);
    expanded.set(step.state, parent);
    for (const [place, [state, g, h]] of step.queued.entries()) {
      // A better way to a state replaces the one that waits. Of two moves in one step, a stack takes the first.
      const isTwin = search.order === "newest" && search.bounded !== "total" && queue.get(state)?.step === index + 1;
      if (!isTwin) queue.set(state, { state, g, h, parent, step: index + 1, place });
    }
    for (const [place, [state, g, h]] of (step.beyond ?? []).entries()) {
      beyond.set(state, { state, g, h, parent, step: index + 1, place });
    }
  }

  const isResult = time >= lastFrame(search);
  // A goal leaves the queue, but is not expanded.
  if (isResult) queue.delete(search.path.at(-1) ?? -1);
  return {
    count: isResult ? search.expanded : taken.length,
    isResult,
    step: isResult ? null : (taken.at(-1) ?? null),
    current: isResult ? null : current,
    queue: [...queue.values()].sort(ORDERS[search.order]),
    expanded,
    beyond,
  };
}

/** The states from the start to an entry. */
export function wayTo(entry: Entry | null): number[] {
  const states = [];
  for (let at = entry; at; at = at.parent) states.push(at.state);
  return states.reverse();
}

export type Status = "beyond" | "expanded" | "queued" | "path" | "current";

/** Each state that the frame shows. Later statuses hide earlier ones. */
export function statuses(search: Search, frame: Frame): Map<number, Status> {
  const groups: [Status, Iterable<number>][] = [
    ["beyond", frame.beyond.keys()],
    ["expanded", frame.expanded.keys()],
    ["queued", frame.queue.map((entry) => entry.state)],
    ["path", frame.isResult ? search.path : []],
    ["current", frame.current ? [frame.current.state] : []],
  ];
  return new Map(groups.flatMap(([status, states]) => Array.from(states, (state) => [state, status] as const)));
}
