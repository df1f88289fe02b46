/** Programs kept in the browser's storage, and carried by links. Neither is trusted to hold what was put there. */

import { BLANK } from "./examples.ts";
import { FIELDS, type Program } from "./protocol.ts";

const PREFIX = "#program=";
/** A short link can unpack to gigabytes. */
const MOST_BYTES = 4_000_000;

function parse(json: string): Program {
  const fields = JSON.parse(json);
  const program = { ...BLANK };
  for (const name of FIELDS) if (typeof fields[name] === "string") program[name] = fields[name];
  return program;
}

/** Storage may be forbidden or full. The page then works on without it. */
function stored<T>(use: (storage: Storage) => T): T | null {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

/** Each example keeps its own edits, so that choosing another loses none. */
export const drafts = {
  current: () => stored((storage) => storage.getItem("kdsearch")),
  choose: (name: string) => stored((storage) => storage.setItem("kdsearch", name)),
  read: (name: string) => stored((storage) => parse(storage.getItem(`kdsearch/${name}`) ?? "")),
  write: (name: string, program: Program) =>
    stored((storage) => storage.setItem(`kdsearch/${name}`, JSON.stringify(program))),
  discard: (name: string) => stored((storage) => storage.removeItem(`kdsearch/${name}`)),
};

/** The part of a link from `#` on, which browsers send to no server. */
export async function toFragment(program: Program): Promise<string> {
  const packed = new Blob([JSON.stringify(program)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** `null` where the fragment carries no program. It throws where one is damaged or too large. */
export async function fromFragment(fragment: string): Promise<Program | null> {
  if (!fragment.startsWith(PREFIX)) return null;
  const base64 = fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/");
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  let size = 0;
  const capped = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, next) {
      size += chunk.length;
      if (size > MOST_BYTES) throw new RangeError("the program is too large");
      next.enqueue(chunk);
    },
  });
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(capped);
  return parse(await new Response(unpacked).text());
}
