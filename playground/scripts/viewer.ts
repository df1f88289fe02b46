/**
 * Bundles the viewer into `src/render/replay`, where the crate includes it, so that Cargo needs no node.
 *
 * With `--check` it writes nothing, and fails if the files there are out of date.
 */

import { readFile, writeFile } from "node:fs/promises";
import { build } from "esbuild";

const notice = "/* Generated from playground/viewer by `npm run viewer`. Do not edit. */";
const { outputFiles } = await build({
  entryPoints: ["ts", "css"].map((extension) => ({ in: `viewer/standalone.${extension}`, out: "viewer" })),
  outdir: "../src/render/replay",
  banner: { js: notice, css: notice },
  bundle: true,
  minify: true,
  lineLimit: 120,
  target: "es2022",
  write: false,
});

for (const { path, text } of outputFiles) {
  if (!process.argv.includes("--check")) {
    await writeFile(path, text);
  } else if ((await readFile(path, "utf8")) !== text) {
    console.error(`${path} is out of date: run \`npm run viewer\``);
    process.exitCode = 1;
  }
}
