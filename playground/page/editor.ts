/** The editor of the rules. Tab is left to move the focus, so that the keyboard is never trapped in it. */

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { prolog } from "./prolog.ts";
import type { Mark } from "./protocol.ts";

export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension[];

  constructor(parent: HTMLElement, edited: () => void) {
    // The page runs the search at Ctrl-Enter.
    const keys = [...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap].filter(
      ({ key }) => key !== "Mod-Enter",
    );
    this.extensions = [
      lintGutter(),
      lineNumbers(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      history(),
      bracketMatching(),
      prolog,
      keymap.of(keys),
      EditorView.contentAttributes.of({ "aria-label": "Rules" }),
      EditorView.updateListener.of((update) => update.docChanged && edited()),
    ];
    this.view = new EditorView({ parent });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Begins afresh, with nothing to undo. */
  open(text: string): void {
    this.view.setState(EditorState.create({ doc: text, extensions: this.extensions }));
  }

  /** Underlines the places, unless the text has changed since it was `judged`. Says whether it did. */
  mark(marks: Mark[], judged: string): boolean {
    const isCurrent = judged === this.text;
    if (isCurrent) this.view.dispatch(setDiagnostics(this.view.state, marks));
    return isCurrent;
  }

  lineOf(mark: Mark): number {
    return this.view.state.doc.lineAt(mark.from).number;
  }

  goTo(mark: Mark): void {
    this.view.dispatch({
      selection: { anchor: Math.min(mark.from, this.view.state.doc.length) },
      scrollIntoView: true,
    });
    this.view.focus();
  }
}
