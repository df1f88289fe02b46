/** Runs kdsearch, off the page's thread. */

import init, { respond } from "kdsearch";
import type { News, Order } from "./protocol.ts";

/** A program that prints without end must not bury the page, whose Stop button has to work. */
const MOST_CHARACTERS = 100_000;
const MOST_PIECES = 3000;

const tell = (news: News) => postMessage(news);
let room = { characters: 0, pieces: 0 };

const host = {
  print(text: string) {
    if (room.characters <= 0 || room.pieces <= 0) return;
    tell({ kind: "printed", text: text.slice(0, room.characters) });
    room = { characters: room.characters - text.length, pieces: room.pieces - 1 };
    if (room.characters <= 0 || room.pieces <= 0) tell({ kind: "printed", text: "\n(The rest is not shown.)\n" });
  },
  progress: (text: string) => tell({ kind: "progress", text }),
};
Object.assign(globalThis, { host });

let started: Promise<unknown> | undefined;

addEventListener("message", async ({ data: { module, request } }: MessageEvent<Order>) => {
  room = { characters: MOST_CHARACTERS, pieces: MOST_PIECES };
  try {
    started ??= init({ module_or_path: module });
    await started;
    // Half of a surrogate pair is no character, and JSON that holds one is refused.
    const whole = (_: string, value: unknown) =>
      typeof value === "string" ? value.replace(/\p{Cs}/gu, "\ufffd") : value;
    tell({ kind: "reply", reply: JSON.parse(respond(JSON.stringify(request, whole))) });
  } catch (error) {
    // Firefox has an error of its own for a stack that overflows.
    const isOverflow = error instanceof RangeError || (error instanceof Error && error.name === "InternalError");
    tell({ kind: "crash", text: String(error), isOverflow });
  }
});
