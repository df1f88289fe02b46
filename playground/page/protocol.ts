/** What the page and its worker say to each other. `src/playground` reads the requests and writes the replies. */

import type { Replay } from "../viewer/replay.ts";

/** All that the user has typed and chosen. A link carries it, and so does each request. */
export const FIELDS = ["rules", "grid", "from", "to", "heuristic", "strategy", "rival"] as const;
export type Program = Record<(typeof FIELDS)[number], string>;

export type Command = "path" | "solve" | "check" | "explain";

export interface Request extends Partial<Program> {
  command: Command | "lint" | "ask" | "next";
  query?: string;
  /** Whether to leave the rules uncompiled. */
  inEngine?: boolean;
}

/** A message about a place in the rules. */
export interface Mark {
  from: number;
  to: number;
  severity: "error" | "warning";
  message: string;
}

export interface Reply {
  text: string;
  warnings: string[];
  marks: Mark[];
  error: string | null;
  replay: Replay | null;
  /** Whether a query waits to be asked for its next answer. */
  hasMore: boolean;
}

export interface Order {
  module: WebAssembly.Module;
  request: Request;
}

export type News =
  | { kind: "printed" | "progress"; text: string }
  | { kind: "reply"; reply: Reply }
  | { kind: "crash"; text: string; isOverflow: boolean };
