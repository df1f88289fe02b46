/** Places for the states of a graph, from all that the searches ever met. */

import { movesOf, type Replay } from "./replay.ts";

export interface Move {
  from: number;
  to: number;
  cost: number;
}

/** Each pair of states that a recorded move joins, once, with the lowest cost seen. */
export function recordedMoves(replay: Replay): Move[] {
  const moves = new Map<string, Move>();
  for (const step of replay.searches.flatMap((search) => search.steps)) {
    for (const [to, cost] of movesOf(step)) {
      const key = `${step.state} ${to}`;
      if (cost < (moves.get(key)?.cost ?? Number.POSITIVE_INFINITY)) moves.set(key, { from: step.state, to, cost });
    }
  }
  return [...moves.values()];
}

/** A state and how far along its layer it lies, from 0 to 1. */
export type Seat = [state: number, along: number];

/**
 * The states in layers, by the fewest recorded moves from the start.
 *
 * Each layer keeps the order of its states' parents, so the moves by which states were first met never cross.
 */
export function layers(replay: Replay, moves: Move[]): Seat[][] {
  const successors = replay.states.map((): number[] => []);
  for (const { from, to } of moves) successors[from]?.push(to);
  // A path may run on beyond the steps that were recorded.
  for (const { path } of replay.searches) {
    for (const [index, to] of path.slice(1).entries()) successors[path[index] ?? 0]?.push(to);
  }
  const parents = new Map(replay.searches.flatMap((search) => search.starts.map(([state]) => [state, -1])));
  const children = (parent: number) =>
    (successors[parent] ?? []).filter((state) => !parents.has(state) && parents.set(state, parent));
  const found = [];
  for (let layer = [...parents.keys()]; layer.length > 0; layer = layer.flatMap(children)) found.push(layer);

  const widest = found.reduce((most, layer) => Math.max(most, layer.length), 1);
  const seats = new Map<number, number>();
  return found.map((layer) => {
    // A layer of few states is spaced more widely than the widest, and still leaves itself room to move.
    const gap = Math.max(1, 0.6 * Math.sqrt(widest / layer.length)) / widest;
    const wanted = layer.map((state) => seats.get(parents.get(state) ?? -1) ?? 0.5);
    return spaced(wanted, gap).map((along, index): Seat => {
      const state = layer[index] ?? 0;
      seats.set(state, along);
      return [state, along];
    });
  });
}

/** The places between 0 and 1 that are nearest to `wanted`, in order and `gap` apart: neighbours that crowd pool. */
function spaced(wanted: number[], gap: number): number[] {
  const pools: { sum: number; count: number }[] = [];
  for (const [index, place] of wanted.entries()) {
    const pool = { sum: place - index * gap, count: 1 };
    for (let last = pools.at(-1); last && last.sum / last.count > pool.sum / pool.count; last = pools.at(-1)) {
      pool.sum += last.sum;
      pool.count += last.count;
      pools.pop();
    }
    pools.push(pool);
  }
  const within = (first: number) => Math.max(gap / 2, Math.min(first, 1 - (wanted.length - 0.5) * gap));
  const firsts = pools.flatMap(({ sum, count }) => Array<number>(count).fill(within(sum / count)));
  return firsts.map((first, index) => first + index * gap);
}
