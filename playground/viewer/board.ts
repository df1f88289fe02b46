/** A search on the board that `board/2` and `square/3` describe. */

import { svg } from "./dom.ts";
import { statuses, wayTo } from "./frame.ts";
import type { Board, Replay, Square } from "./replay.ts";
import { entries, rank, type Scenery, STATUSES } from "./scene.ts";
import { arrow, CHARACTER, label, line, type Point, rectangle } from "./shapes.ts";

/** Of a longer side, only the part that the search met is shown. */
const LONGEST_SIDE = 1024;
const LARGEST_SQUARE = 110;
/** The smallest square that holds a number, and the smallest that is drawn apart from its neighbours. */
const LEGIBLE_SQUARE = 22;
const DISTINCT_SQUARE = 8;

function extent(length: number, used: number[]): { first: number; length: number } {
  if (length <= LONGEST_SIDE) return { first: 0, length };
  const first = Math.max(0, used.reduce((a, b) => Math.min(a, b), length) - 2);
  const end = Math.min(length, used.reduce((a, b) => Math.max(a, b), 0) + 3);
  return { first, length: end - first };
}

export function boardScenery(replay: Replay, board: Board): Scenery {
  const used = replay.states.flatMap((state) => (state.square ? [state.square] : []));
  const along = (axis: 0 | 1) => used.map((square) => square[axis]);
  const [rows, columns] = [extent(board.rows, along(0)), extent(board.columns, along(1))];

  return (room, zoom) => {
    const fitted = Math.min(room.width / columns.length, room.height / rows.length, LARGEST_SQUARE) * zoom;
    const side = fitted >= DISTINCT_SQUARE ? Math.floor(fitted) : fitted;
    const [width, height] = [columns.length * side, rows.length * side];
    const centre = ([row, column]: Square) => ({
      x: (column - columns.first + 0.5) * side,
      y: (row - rows.first + 0.5) * side,
    });
    const place = (state: number) => {
      const square = replay.states[state]?.square;
      return square && centre(square);
    };
    const places = (states: number[]) => states.flatMap((state) => place(state) ?? []);
    const squares = (kind: string, centres: Point[], length: number) =>
      svg("path", { class: kind, d: centres.map((at) => rectangle(at, { width: length, height: length })).join("") });
    const backdrop = [
      svg("rect", { class: "floor", width, height }),
      svg("path", { class: "grid", d: side >= DISTINCT_SQUARE ? gridLines(width, height, side) : "" }),
      squares("wall", board.walls.map(centre), side),
    ];
    const stroke = Math.max(2, side / 14);

    return {
      width,
      height,
      place,
      draw(search, frame, isVisible) {
        const shown = [...statuses(search, frame)];
        const filled = side >= DISTINCT_SQUARE ? side - 1 : Math.max(side, 1.5);
        const fills = STATUSES.map((status) => {
          const states = shown.filter((each) => each[1] === status).map((each) => each[0]);
          return squares(`fill ${status}`, places(states), filled);
        });

        const way = places(frame.isResult ? search.path : wayTo(frame.current));
        const kind = frame.isResult ? "route" : "way";
        const marks: SVGElement[] = [svg("path", { class: kind, d: line(way), "stroke-width": stroke })];
        const from = frame.current && place(frame.current.state);
        if (from && frame.step && side >= LEGIBLE_SQUARE) {
          const box = { width: side / 2, height: side / 2 };
          const arrows = places(frame.step.queued.map(([to]) => to)).map((to) => arrow(from, to, box, side / 6));
          marks.push(svg("path", { class: "fresh", d: arrows.join("") }));
        }
        const goal = search.isPathWhole ? search.path.slice(-1) : [];
        marks.push(squares("start", places(search.starts.map(([state]) => state)), Math.max(side - 3, 8)));
        marks.push(squares("goal", places(goal), Math.max(side - 3, 8)));
        if (side < LEGIBLE_SQUARE) return [...backdrop, ...fills, ...marks];

        for (const [row, column, name] of side >= 1.5 * LEGIBLE_SQUARE ? board.labels : []) {
          const { x, y } = centre([row, column]);
          const corner = { x: x - side * 0.41, y: y - side * 0.3 };
          if (isVisible(corner)) marks.push(label(name, corner, Math.max(9, side * 0.21), "own"));
        }
        // A square that holds several states shows the number of the last.
        const numbers = new Map<string, [Point, string, string]>();
        const note = (state: number, text: string, kind: string) => {
          const at = place(state);
          if (at && isVisible(at)) numbers.set(`${at.x} ${at.y}`, [at, text, kind]);
        };
        for (const [state, entry] of entries(frame)) note(state, rank(search, entry), "rank");
        if (frame.isResult) {
          for (const [index, state] of search.path.entries()) note(state, String(index), "stop");
        }
        for (const [at, text, kind] of numbers.values()) {
          const share = kind === "stop" ? 0.46 : 0.84;
          if (kind === "stop") marks.push(svg("circle", { class: "stop", cx: at.x, cy: at.y, r: side * 0.27 }));
          marks.push(label(text, at, side * Math.min(0.36, share / CHARACTER / text.length), kind));
        }
        return [...backdrop, ...fills, ...marks];
      },
    };
  };
}

function gridLines(width: number, height: number, side: number): string {
  const lines = [];
  for (let x = 0; x <= width; x += side) lines.push(`M${x} 0V${height}`);
  for (let y = 0; y <= height; y += side) lines.push(`M0 ${y}H${width}`);
  return lines.join("");
}
