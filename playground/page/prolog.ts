/** Colours for Prolog. What is wrong with a program is for kdsearch to say. */

import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

const TOKENS: [RegExp, string][] = [
  [/^%.*/, "comment"],
  [/^0'(\\.|''|.)/u, "number"],
  [/^\d[\w]*(\.\d+(e[+-]?\d+)?)?/, "number"],
  [/^(['"`])(\\.|(?!\1).)*\1?/, "string"],
  [/^[\p{Lu}_][\p{L}\d_]*/u, "variableName"],
  [/^(:-|-->|->|\\\+|!|;|is\b)/, "keyword"],
];

function token(stream: StringStream, state: { inComment: boolean }): string | null {
  if (state.inComment || stream.match("/*")) {
    state.inComment = !stream.match(/^.*?\*\//);
    if (state.inComment) stream.skipToEnd();
    return "comment";
  }
  const known = TOKENS.find(([pattern]) => stream.match(pattern));
  if (known) return known[1];
  const opensClause = stream.sol();
  if (stream.match(/^\p{L}[\p{L}\d_]*/u)) return opensClause ? "heading" : null;
  stream.next();
  return null;
}

export const prolog = [
  StreamLanguage.define({
    token,
    startState: () => ({ inComment: false }),
    languageData: { commentTokens: { line: "%" } },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.comment, color: "#5c6779" },
      { tag: tags.heading, color: "#1d4f91", fontWeight: "bold" },
      { tag: tags.variableName, color: "#9a3412" },
      { tag: tags.keyword, color: "#6d28d9" },
      { tag: [tags.number, tags.string], color: "#15703a" },
    ]),
  ),
];
