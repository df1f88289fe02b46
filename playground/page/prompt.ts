/** The `?-` prompt. As at a terminal, `;` asks for the next answer and Enter takes no more. */

import { html } from "../viewer/dom.ts";
import { element } from "./elements.ts";
import type { Listener } from "./engine.ts";
import type { Reply, Request } from "./protocol.ts";

/** The oldest pieces of the log are dropped beyond this many. */
const MOST_PIECES = 5000;

type Ask = (request: Request, listener: Listener) => Promise<Reply | null>;

export class Prompt {
  private readonly log = element("log", HTMLPreElement);
  private readonly input = element("query", HTMLInputElement);
  private readonly nextButton = element("next", HTMLButtonElement);
  private readonly history: string[] = [];
  private recalled = 0;
  private isScrolling = false;

  constructor(private readonly ask: Ask) {
    element("prompt", HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      this.submit();
    });
    this.nextButton.addEventListener("click", () => this.next());
    this.input.addEventListener("keydown", (event) => this.press(event));
  }

  /** Ends the query that waits, if one does. */
  abandon(): void {
    if (!this.nextButton.hidden) this.write(" .\n");
    this.nextButton.hidden = true;
  }

  private press(event: KeyboardEvent): void {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (step) {
      this.recalled = Math.max(0, Math.min(this.recalled + step, this.history.length));
      this.input.value = this.history[this.recalled] ?? "";
      event.preventDefault();
    } else if (event.key === ";" && !this.input.value && !this.nextButton.hidden) {
      this.next();
      event.preventDefault();
    }
  }

  private submit(): void {
    const query = this.input.value.trim();
    this.abandon();
    if (!query) return;
    this.recalled = this.history.push(query);
    this.input.value = "";
    this.writeLine(`?- ${query}\n`, "asked");
    void this.run({ command: "ask", query });
  }

  private next(): void {
    this.write(" ;\n");
    this.nextButton.hidden = true;
    this.input.focus();
    void this.run({ command: "next" });
  }

  private async run(request: Request): Promise<void> {
    const reply = await this.ask(request, { printed: (text) => this.write(text) });
    if (!reply) {
      this.writeLine("Stopped. What was asserted here is forgotten.\n", "warning");
      return;
    }
    for (const warning of reply.warnings) this.writeLine(`${warning}\n`, "warning");
    if (reply.error) this.writeLine(`${reply.error}\n`, "error");
    else this.writeLine(reply.hasMore ? reply.text : `${reply.text}\n`, "answer");
    this.nextButton.hidden = !reply.hasMore;
  }

  private writeLine(text: string, kind: string): void {
    if (this.log.lastChild?.textContent?.endsWith("\n") === false) this.write("\n");
    this.write(text, kind);
  }

  private write(text: string, kind = ""): void {
    if (text) this.log.append(html("span", { class: kind }, text));
    if (this.log.childNodes.length > MOST_PIECES) this.log.firstChild?.remove();
    if (this.isScrolling) return;
    this.isScrolling = true;
    requestAnimationFrame(() => {
      this.isScrolling = false;
      this.log.scrollTop = this.log.scrollHeight;
    });
  }
}
