/** A search as a graph in layers. States are dots until there is room to write or draw them. */

import { amount, svg } from "./dom.ts";
import { type Entry, type Status, statuses, wayTo } from "./frame.ts";
import { layers, type Move, recordedMoves } from "./layout.ts";
import type { Replay } from "./replay.ts";
import { entries, rank, type Scenery, STATUSES } from "./scene.ts";
import { arrow, CHARACTER, label, line, measure, type Point, type Size, tiles } from "./shapes.ts";

/** In a larger graph, the moves that led to nothing new would hide the others. */
const FEW_STATES = 40;
/** A box's size at a scale of 1: the size of its text, the height of a drawing's cell, and its margin. */
const TEXT = 15;
const CELL = 18;
const PADDING = 6;
/** The least room between boxes, along a layer and from one layer to the next. */
const GAP_ALONG = 12;
const GAP_BETWEEN = 26;
const LEGIBLE_SCALE = 0.48;
const LARGEST_SCALE = 1.35;
/** A box shows this many characters of its state. */
const LONGEST_TEXT = 32;

export function graphScenery(replay: Replay): Scenery {
  const moves = recordedMoves(replay);
  const layered = layers(replay, moves);
  const widest = layered.reduce((most, layer) => Math.max(most, layer.length), 1);
  const units = measure(replay.states.flatMap((state) => (state.drawing ? [state.drawing] : [])));
  const shortened = (text: string) => (text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT - 1)}…` : text);
  const natural = { width: 0, height: 0 };
  for (const { text, drawing } of replay.states) {
    const width = drawing ? units.width * CELL : (shortened(text).length * CHARACTER + 0.4) * TEXT;
    natural.width = Math.max(natural.width, width + 2 * PADDING);
    natural.height = Math.max(natural.height, (drawing ? units.height * CELL : TEXT + 4) + 2 * PADDING);
  }

  /** How large the boxes can be where the layers lie one below another, or else side by side. */
  const scaleIn = (room: Size, isDownwards: boolean) => {
    const [along, between] = isDownwards ? (["width", "height"] as const) : (["height", "width"] as const);
    const byLayer = room[along] / widest / (natural[along] + GAP_ALONG);
    return Math.min(byLayer, room[between] / layered.length / (natural[between] + GAP_BETWEEN));
  };

  return (room, zoom) => {
    const isDownwards = scaleIn(room, true) >= Math.min(scaleIn(room, false), 1);
    const scale = Math.min(scaleIn(room, isDownwards) * zoom, LARGEST_SCALE);
    // Zooming stretches a direction only as far as its boxes need.
    const needed = (count: number, length: number, least: number) => Math.max(least, count * length * scale);
    const [width, height] = isDownwards
      ? [
          needed(widest, natural.width + GAP_ALONG, room.width),
          needed(layered.length, natural.height + GAP_BETWEEN, room.height),
        ]
      : [
          needed(layered.length, natural.width + GAP_BETWEEN, room.width),
          needed(widest, natural.height + GAP_ALONG, room.height),
        ];
    const places: Point[] = [];
    for (const [depth, layer] of layered.entries()) {
      for (const [state, along] of layer) {
        const between = (depth + 0.5) / layered.length;
        const [x, y] = isDownwards ? [along, between] : [between, along];
        places[state] = { x: x * width, y: y * height };
      }
    }
    const place = (state: number) => places[state] ?? { x: 0, y: 0 };
    const isLegible = scale >= LEGIBLE_SCALE;
    const dot = Math.min(Math.max(scale * Math.min(natural.width, natural.height), 3.5), 16);
    const box = isLegible
      ? { width: natural.width * scale, height: natural.height * scale }
      : { width: dot, height: dot };
    const join = (from: number, to: number) =>
      isLegible ? arrow(place(from), place(to), box, 7 * scale) : line([place(from), place(to)]);
    const joined = (states: number[]) => states.slice(1).map((to, index) => join(states[index] ?? 0, to));
    const backdrop = replay.states.length <= FEW_STATES ? allMoves(moves, place, isLegible) : [];

    const node = (state: number, status: Status | undefined, number: string | undefined) => {
      const [at, { text = "", drawing = undefined } = {}] = [place(state), replay.states[state]];
      const corner = { x: at.x - box.width / 2, y: at.y - box.height / 2 };
      const cell = { width: units.cell * CELL * scale, height: CELL * scale };
      const group = svg(
        "g",
        { class: `node ${status ?? "unmet"}`, "data-state": text },
        svg("rect", { ...corner, ...box, rx: 6 * scale }),
        drawing ? tiles(drawing, at, cell) : label(shortened(text), at, TEXT * scale),
      );
      if (number && scale >= 0.7)
        group.append(label(number, { x: corner.x + box.width, y: corner.y }, 12 * scale, "badge"));
      return group;
    };
    const dots = (kind: string, states: number[], size: number) =>
      svg("path", {
        class: `dots ${kind}`,
        "stroke-width": size,
        d: states.map((state) => `${line([place(state)])}h0`).join(""),
      });

    return {
      width,
      height,
      place: (state) => places[state],
      draw(search, frame, isVisible) {
        const [shown, known] = [statuses(search, frame), entries(frame)];
        const toParent = ({ parent, state }: Entry) => (parent ? join(parent.state, state) : "");
        const fresh = frame.step?.queued.map(([to]) => join(frame.step?.state ?? 0, to)) ?? [];
        const way = joined(frame.isResult ? search.path : wayTo(frame.current));
        const lines = [
          ...backdrop,
          svg("path", { class: isLegible ? "tree" : "tree fine", d: [...known.values()].map(toParent).join("") }),
          svg("path", { class: frame.isResult ? "route" : "way", d: way.join(""), "stroke-width": 3 }),
          svg("path", { class: "fresh", d: fresh.join("") }),
        ];
        const states = [...replay.states.keys()].filter((state) => places[state] && isVisible(place(state)));
        if (isLegible) {
          const number = (entry?: Entry) => entry && rank(search, entry);
          return [...lines, ...states.map((state) => node(state, shown.get(state), number(known.get(state))))];
        }
        const having = (status?: Status) => states.filter((state) => shown.get(state) === status);
        const size = (status: Status) => (status === "current" ? dot + 7 : status === "path" ? dot + 3 : dot);
        const marked = STATUSES.map((status) => dots(status, having(status), size(status)));
        return [dots("unmet", having(), dot), ...lines, ...marked];
      },
    };
  };
}

/** Every move as a faint line, with its cost unless they all cost 1. */
function allMoves(moves: Move[], place: (state: number) => Point, hasRoom: boolean): SVGElement[] {
  const ends = ({ from, to }: Move) => [place(from), place(to)] as const;
  const lines = svg("path", { class: "moves", d: moves.map((move) => line([...ends(move)])).join("") });
  if (!hasRoom || moves.every((move) => amount(move.cost) === "1")) return [lines];
  const isReturn = (move: Move) =>
    move.from > move.to &&
    moves.some(({ from, to, cost }) => from === move.to && to === move.from && amount(cost) === amount(move.cost));
  const cost = (move: Move) => {
    // Nearer the tail, so that the costs of opposite and of crossing moves stay apart.
    const [from, to] = ends(move);
    const at = { x: from.x + (to.x - from.x) * 0.44, y: from.y + (to.y - from.y) * 0.44 - 9 };
    return label(amount(move.cost), at, 13, "cost");
  };
  return [lines, ...moves.filter((move) => move.from !== move.to && !isReturn(move)).map(cost)];
}
