//! What a beginner most likely meant.

use super::Span;
use super::characters::{is_curly_quote, is_word};
use super::lexer::{Flaw, Kind};
use super::mistake::{Cause, Mistake};

/// Operators of other languages, and what Prolog has in their place.
const HABITS: &[(&[&str], &str)] = &[
    (&["<=", "≤"], "less than or equal is written `=<`"),
    (&["=>", "≥"], "greater than or equal is written `>=`"),
    (&["!=", "<>", "/=", "~=", "=/=", "≠"], r"not equal is written `=\=` for numbers and `\=` for other terms"),
    (&["==="], "equal is written `=:=` for numbers and `==` for other terms"),
    (&["&&", "&", "and"], "\"and\" is written `,`"),
    (&["||", "or"], "\"or\" is written `;`"),
    (&["not"], r"negation is written `\+ Goal` or `not(Goal)`"),
    (&["if", "then", "else"], "a choice is written `( Test -> Then ; Else )`, and a rule `Head :- Body`"),
    (&["<-", "-:", ":–", ":−", ":—"], "a rule is written `Head :- Body`"),
    (&["+=", "-=", "++"], "a variable never changes: name a new one, as in `Next is Count + 1`"),
    (&["–", "−", "—"], "this dash is not a minus sign; type `-`"),
    (&["×"], "multiplication is written `*`"),
    (&["#=", "#<", "#>", "#=<", "#>=", r"#\=", "ins"], "constraints are not supported: use `between/3` and `is/2`"),
];

/// The entry of [`HABITS`] that the text starts with.
fn habit(text: &str) -> Option<&'static str> {
    let starts = |written: &&str| {
        text.strip_prefix(written).is_some_and(|rest| !(written.starts_with(is_word) && rest.starts_with(is_word)))
    };
    HABITS.iter().find(|(spellings, _)| spellings.iter().any(starts)).map(|&(_, hint)| hint)
}

pub(super) fn for_mistake(mistake: &Mistake, text: &str) -> Option<String> {
    let hint = match mistake.cause {
        Cause::Flaw(Flaw::Character(quote)) if is_curly_quote(quote) => {
            "type a straight quote, ' or \"; word processors replace them"
        }
        Cause::Flaw(Flaw::Character('\x1b')) => "it starts a terminal's colour code; save the text without colours",
        Cause::Flaw(Flaw::Escape) => r"a backslash inside quotes is written `\\`",
        Cause::Flaw(Flaw::UnclosedComment) => "end the comment with `*/`",
        Cause::Flaw(_) | Cause::Unopened => return None,
        Cause::NumberTooLarge => "big integers are not supported; a float such as 1.0e30 reaches further",
        Cause::SecondTail => "the items come first, as in `[A, B | Rest]`",
        Cause::Unclosed => "close it before the clause ends",
        Cause::Clash { operator, inner } => match (&text[operator.range()], inner.name()) {
            ("=>", _) | (_, "=>") => habit("=>")?,
            (":-", ":-") => "a clause has one `:-`; does the one before end in a comma where a full stop should be?",
            ("<" | "=<" | ">" | ">=", "<" | "=<" | ">" | ">=") => "compare two at a time, as in `0 < X, X < 9`",
            _ => "put brackets round the part that goes together",
        },
        Cause::TermExpected => match (mistake.previous?, mistake.token.kind) {
            (previous, Kind::Bar) if previous.kind == Kind::Bar => habit("||")?,
            (previous, _) if previous.kind == Kind::Comma => "remove the comma before it",
            (previous, Kind::Close(')')) if previous.kind == Kind::Open('(') => {
                "without arguments there are no brackets: `go`, not `go()`"
            }
            _ => return None,
        },
        Cause::OperatorExpected => return for_missing_operator(mistake, text),
    };
    Some(hint.to_owned())
}

fn for_missing_operator(mistake: &Mistake, text: &str) -> Option<String> {
    let (previous, token) = (mistake.previous?, mistake.token);
    let (before, found) = (&text[previous.span.range()], &text[token.span.range()]);
    let gap = &text[previous.span.end as usize..token.span.start as usize];
    let hint = match (previous.kind, token.kind) {
        (Kind::Name | Kind::QuotedName, Kind::Open('(')) if before != "!" && !gap.contains('\n') => {
            return Some(format!("remove the space: `{before}(` must be written together"));
        }
        _ if let Some(hint) = habit(&text[token.span.start as usize..]) => hint,
        _ if let Some(hint) = habit(before) => hint,
        (Kind::Variable, Kind::Open('(')) if gap.is_empty() => {
            "a name that starts with a capital is a variable; the name of a predicate starts in lower case"
        }
        (Kind::Number(_), Kind::Name | Kind::Variable | Kind::Open('(')) if gap.is_empty() && found != "." => {
            "a name cannot start with a digit, and multiplication needs its `*`"
        }
        (Kind::Name, Kind::Name) if found == "." && gap.is_empty() && mistake.open_bracket.is_some() => {
            let rest = &text[token.span.end as usize..];
            let ending = rest.split(|letter| !is_word(letter) && letter != '.').next().unwrap_or_default();
            return Some(format!("a name with a dot in it, such as a file's, needs quotes: '{before}.{ending}'"));
        }
        (_, Kind::Name) if found.starts_with('.') => {
            "a full stop ends a clause only where a space or a new line follows"
        }
        (Kind::Name, Kind::Number(_)) if before == "." => "a number starts with a digit, as in 0.5",
        (_, Kind::Name) if found.starts_with(":-") || found.starts_with("=-") || found.starts_with(r"=\+") => {
            "put a space between the two operators"
        }
        _ if gap.contains('\n') && mistake.open_bracket.is_some() => {
            "the line before needs a comma or a closing bracket at its end"
        }
        _ if gap.contains('\n') => "the line before needs a comma or a full stop at its end",
        _ => return None,
    };
    Some(hint.to_owned())
}

/// `last` is the clause's last token.
pub(super) fn for_missing_full_stop(text: &str, last: Span) -> &'static str {
    let rest_of_line = text[last.end as usize..].lines().next().unwrap_or_default().trim();
    if rest_of_line.starts_with('%') && rest_of_line.ends_with(['.', ',']) {
        "`%` starts a comment, so put the full stop before it; the remainder of a division is `mod`"
    } else {
        "put a full stop after this, or a comma if the clause goes on"
    }
}
