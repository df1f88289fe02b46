/** The bundled rules, each with what it needs to run. */

import type { Program } from "./protocol.ts";

export const FIRST_EXAMPLE = "knight8x8";
export const BLANK: Program = { rules: "", grid: "", from: "", to: "", heuristic: "", strategy: "astar", rival: "" };

/** A file that holds only a heuristic follows the knight's moves, in place of their own. */
function withKnight(name: string): string {
  const moves = RULES["knight8x8.rules"] ?? "";
  return `${RULES[`${name}.rules`]}\n${moves.slice(0, moves.lastIndexOf("\n\n") + 1)}`;
}

const EDGES = "\nedge(a, b, 4).  edge(a, c, 1).  edge(c, b, 2).\nedge(b, d, 1).  edge(c, d, 5).  edge(d, e, 3).\n";

const SETTINGS: Record<string, Partial<Program>> = {
  knight8x8: { from: "2", to: "15" },
  knight8x8_from0: { from: "1", to: "14" },
  knight4x4: { from: "1", to: "14" },
  knight4x4_facts: { from: "1", to: "14" },
  knight_heuristic: { from: "1", to: "64", rules: withKnight("knight_heuristic"), rival: "bfs" },
  knight_exact: { from: "1", to: "64", rules: withKnight("knight_exact"), rival: "bfs" },
  puzzle15: { strategy: "ida" },
  // An example opens with Path, which has no heuristic for these, so they start near the goal.
  cube2: { from: "[r, u2, f3, r2]" },
  cube3: { from: "[r, u2, f3]" },
  topspin: { from: "[4,3,6,5,1,9,8,7,2,10,11,12]" },
  maze: { grid: DATA["maze.txt"] },
  sokoban: { grid: DATA["level.txt"] },
  // A map's first four lines are its header.
  octile: { grid: DATA["harbour.map"]?.split("\n").slice(4).join("\n"), from: "1-1", to: "6-14" },
  graph: { rules: RULES["graph.rules"] + EDGES, from: "a", to: "e" },
};

export const EXAMPLES = new Map(
  Object.entries(RULES).map(([file, rules]): [string, Program] => {
    const name = file.replace(/\.rules$/, "");
    return [name, { ...BLANK, rules, ...SETTINGS[name] }];
  }),
);
