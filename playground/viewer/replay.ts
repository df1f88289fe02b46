/** The record of some searches, as `src/render/replay` writes it. States are known by their index. */
export interface Replay {
  title: string;
  board: Board | null;
  states: State[];
  searches: Search[];
}

export interface Board {
  rows: number;
  columns: number;
  walls: Square[];
  /** The squares' own names, where they are short. */
  labels: [row: number, column: number, label: string][];
}

export type Square = [row: number, column: number];

/** What `draw_state/2` gave: rows of cells. */
export type Drawing = string[][];

export interface State {
  text: string;
  square?: Square;
  drawing?: Drawing;
}

export interface Search {
  name: string;
  /** What leaves the queue first: the lowest g + h, the lowest h, the oldest entry, or the first of the newest. */
  order: "total" | "estimate" | "oldest" | "newest";
  /** What iterative deepening puts a bound on. */
  bounded: "total" | "moves" | null;
  starts: Successor[];
  steps: Step[];
  /** How many steps the search took, which is more than `steps` holds where the record was cut short. */
  expanded: number;
  /** The path that was found, or its first states. */
  path: number[];
  isPathWhole: boolean;
  actions: string[];
  result: string;
}

export type Successor = [state: number, g: number, h: number];

/** The expansion of one state. */
export interface Step {
  state: number;
  g: number;
  h: number;
  /** On the first step of each round of iterative deepening. */
  bound?: number;
  queued: Successor[];
  /** Left out because they lie beyond the bound. */
  beyond?: Successor[];
  /** Left out because a way to them that is as good is known. */
  known?: [state: number, cost: number][];
}

/** Every move of a step, with its cost. */
export function movesOf(step: Step): [to: number, cost: number][] {
  const fresh = [...step.queued, ...(step.beyond ?? [])];
  return [...fresh.map(([to, g]): [number, number] => [to, g - step.g]), ...(step.known ?? [])];
}
