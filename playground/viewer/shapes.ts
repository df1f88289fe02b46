/** The pieces that boards and graphs are drawn from. All lengths are in pixels. */

import { svg } from "./dom.ts";
import type { Drawing } from "./replay.ts";

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** The width of a character of the monospace font, as a fraction of the font's size. */
export const CHARACTER = 0.62;

export function label(text: string, { x, y }: Point, size: number, kind = ""): SVGElement {
  return svg("text", { x, y: y + 0.35 * size, "font-size": size, class: kind }, text);
}

export function line(points: Point[]): string {
  return points.map(({ x, y }, index) => `${index ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}`).join("");
}

export function rectangle({ x, y }: Point, { width, height }: Size): string {
  return `M${(x - width / 2).toFixed(2)} ${(y - height / 2).toFixed(2)}h${width}v${height}h${-width}z`;
}

/** An arrow between two boxes of one size, from edge to edge. */
export function arrow(from: Point, to: Point, box: Size, head: number): string {
  const [across, down] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(across, down);
  if (length === 0) return "";
  const inside = Math.min(box.width / 2 / Math.abs(across), box.height / 2 / Math.abs(down), 0.45);
  const along = (part: number) => ({ x: from.x + across * part, y: from.y + down * part });
  const tip = along(1 - inside);
  const neck = along(1 - inside - head / length);
  const barb = (side: number) => ({
    x: neck.x - (side * down * head) / length / 2,
    y: neck.y + (side * across * head) / length / 2,
  });
  return line([along(inside), tip]) + line([barb(1), tip, barb(-1)]);
}

/** The room that some drawings need, in units of a cell's height, and the width of a cell in those units. */
export function measure(drawings: Drawing[]): Size & { cell: number } {
  let [rows, columns, characters] = [1, 1, 1];
  for (const drawing of drawings) {
    rows = Math.max(rows, drawing.length);
    for (const row of drawing) {
      columns = Math.max(columns, row.length);
      for (const cell of row) characters = Math.max(characters, cell.length);
    }
  }
  const cell = Math.max(1, characters * CHARACTER * 0.62 + 0.22);
  return { width: columns * cell, height: rows, cell };
}

/** A drawing as tiles, with its middle at `centre`. An empty cell has no tile, and `#` is a wall. */
export function tiles(drawing: Drawing, centre: Point, cell: Size): SVGElement {
  const columns = Math.max(0, ...drawing.map((row) => row.length));
  const gap = cell.height >= 9 ? Math.min(2, cell.height / 12) : 0;
  const tile = { width: cell.width - gap, height: cell.height - gap };
  const [outlines, walls, labels] = [[] as string[], [] as string[], [] as SVGElement[]];
  for (const [row, cells] of drawing.entries()) {
    for (const [column, text] of cells.entries()) {
      const x = centre.x + (column + 0.5 - columns / 2) * cell.width;
      const y = centre.y + (row + 0.5 - drawing.length / 2) * cell.height;
      if (text === "#") {
        walls.push(rectangle({ x, y }, cell));
      } else if (text.trim()) {
        outlines.push(rectangle({ x, y }, tile));
        labels.push(label(text, { x, y }, cell.height * (cell.height < 14 ? 0.74 : 0.62)));
      }
    }
  }
  const paths = [
    svg("path", { class: "tile", d: outlines.join("") }),
    svg("path", { class: "wall", d: walls.join("") }),
  ];
  return svg("g", {}, ...paths, ...labels);
}

/** A drawing as a picture of its own, no larger than `room`. */
export function picture(drawing: Drawing, description: string, room: Size): SVGElement {
  const units = measure([drawing]);
  const unit = Math.min(room.width / units.width, room.height / units.height, 40);
  const [width, height] = [units.width * unit + 4, units.height * unit + 4];
  const drawn = tiles(drawing, { x: width / 2, y: height / 2 }, { width: units.cell * unit, height: unit });
  return svg("svg", { class: "drawing", width, height, role: "img" }, svg("title", {}, description), drawn);
}
