/** What `scripts/build.ts` supplies to the bundler. */

declare module "kdsearch" {
  export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  export function respond(request: string): string;
}

/** The text of each file in `rules/` and `examples/data/`, by its name. */
declare const RULES: Record<string, string>;
declare const DATA: Record<string, string>;
