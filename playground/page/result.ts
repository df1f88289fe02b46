/** What the last command printed and found. */

import { html } from "../viewer/dom.ts";
import { Viewer } from "../viewer/viewer.ts";
import { element } from "./elements.ts";
import type { Reply } from "./protocol.ts";

/** A longer answer goes below its replay, which would otherwise be pushed out of sight. */
const SHORT_ANSWER = 4;

export class Result {
  private readonly area = element("result", HTMLElement);
  private printed = html("pre");
  private viewer: Viewer | null = null;

  constructor() {
    this.area.addEventListener("keydown", (event) => this.viewer?.press(event));
  }

  clear(): void {
    this.viewer?.close();
    this.viewer = null;
    this.printed = html("pre", { class: "printed" });
    this.area.replaceChildren(this.printed);
  }

  print(text: string): void {
    this.printed.append(text);
  }

  show({ warnings, error, text, replay }: Reply): void {
    const block = (kind: string, content: string) => html("pre", { class: kind }, content.trimEnd());
    const answer = block("answer", text);
    this.area.append(...warnings.map((warning) => block("warning", warning)), block("error", error ?? ""), answer);
    if (!replay) return;
    this.viewer = new Viewer(replay);
    if (text.trimEnd().split("\n").length > SHORT_ANSWER) answer.before(this.viewer.element);
    else answer.after(this.viewer.element);
  }
}
