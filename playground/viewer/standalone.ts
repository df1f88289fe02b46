/** The script of the page that `--html` writes, which holds its record in the element `#replay`. */

import type { Replay } from "./replay.ts";
import { Viewer } from "./viewer.ts";

const replay: Replay = JSON.parse(document.getElementById("replay")?.textContent ?? "");
const viewer = new Viewer(replay);
document.querySelector("main")?.append(viewer.element);
document.addEventListener("keydown", (event) => viewer.press(event));
