/** Builds the playground into `dist/`, as static files that any server can hand out. */

import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "esbuild";

const TARGET = "wasm32-unknown-unknown";
/** The compiler of rules recurses deeply. */
const STACK_BYTES = 16 << 20;

const products = resolve("../target/playground");
const bound = join(products, "bound");

function cargo(command: string, ...rest: string[]): void {
  execFileSync("cargo", [command, "--locked", "--target-dir", products, ...rest], { stdio: "inherit" });
}

/** The text of each file in a folder, as a constant for the bundler. */
function texts(folder: string): string {
  const files = readdirSync(folder).filter((name) => statSync(join(folder, name)).isFile());
  files.sort(new Intl.Collator("en", { numeric: true }).compare);
  return JSON.stringify(Object.fromEntries(files.map((name) => [name, readFileSync(join(folder, name), "utf8")])));
}

const library = `--lib --crate-type cdylib --no-default-features --features playground --profile playground --target ${TARGET}`;
cargo(
  "rustc",
  "--manifest-path",
  "../Cargo.toml",
  ...library.split(" "),
  "--",
  `-Clink-arg=-zstack-size=${STACK_BYTES}`,
);
cargo("run", "--manifest-path", "bindgen/Cargo.toml", "--", join(products, TARGET, "playground/kdsearch.wasm"), bound);

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: ["page/main.ts", "page/worker.ts", "page/page.css"],
  outdir: "dist",
  alias: { kdsearch: join(bound, "kdsearch.js") },
  define: { RULES: texts("../rules"), DATA: texts("../examples/data") },
  bundle: true,
  minify: true,
  target: "es2022",
});
copyFileSync("page/index.html", "dist/index.html");
copyFileSync(join(bound, "kdsearch_bg.wasm"), "dist/kdsearch.wasm");
