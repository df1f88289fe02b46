/** kdsearch in a worker. Nothing can interrupt WebAssembly, so stopping it means ending the worker. */

import type { News, Order, Reply, Request } from "./protocol.ts";

export interface Listener {
  printed?(text: string): void;
  progress?(text: string): void;
}

/** Compiled once, for every worker. Not as a stream, for which the server would have to know the file's type. */
const compiled = fetch("kdsearch.wasm").then(async (response) => WebAssembly.compile(await response.arrayBuffer()));

function failure(error: string): Reply {
  return { text: "", warnings: [], marks: [], error, replay: null, hasMore: false };
}

export class Engine {
  private worker: Worker | null = null;
  /** Ends the request that is running, if one is. */
  private cancel: (() => void) | null = null;

  /** `null` where the request was stopped, which a later request also does. */
  async ask(request: Request, listener: Listener = {}): Promise<Reply | null> {
    this.stop();
    const news = await this.send(request, listener);
    if (news?.kind === "reply") return news.reply;
    if (news?.kind !== "crash") return null;
    this.endWorker();
    // The compiler recurses, and a browser's stack is small. The engine does not.
    if (news.isOverflow && !request.inEngine && request.command !== "next") {
      return this.ask({ ...request, inEngine: true }, listener);
    }
    return failure(`error: kdsearch could not go on in this browser (${news.text})`);
  }

  stop(): void {
    if (!this.cancel) return;
    this.endWorker();
    this.cancel();
  }

  private endWorker(): void {
    if (this.worker) this.worker.onmessage = null;
    this.worker?.terminate();
    this.worker = null;
  }

  private send(request: Request, listener: Listener): Promise<News | null> {
    return new Promise((resolve) => {
      const finish = (news: News | null) => {
        if (this.cancel === cancel) this.cancel = null;
        resolve(news);
      };
      const cancel = () => finish(null);
      const crash = (text: string) => finish({ kind: "crash", text, isOverflow: false });
      this.cancel = cancel;
      this.worker ??= new Worker("worker.js");
      const worker = this.worker;
      worker.onerror = (event) => crash(event.message ?? "its worker did not load");
      worker.onmessage = ({ data: news }: MessageEvent<News>) => {
        if (news.kind === "printed" || news.kind === "progress") listener[news.kind]?.(news.text);
        else finish(news);
      };
      compiled
        .then((module) => worker.postMessage({ module, request } satisfies Order))
        .catch((error) => crash(String(error)));
    });
  }
}
