//! A term to text, with SWI-Prolog's brackets and spacing.

use super::characters::{is_symbol, is_word};
use super::spelling::{format_float, in_quotes, needs_quotes, variable_letter};
use super::{Operator, Operators};
use crate::term::{Atom, Term};

const ARGUMENT_PRIORITY: u16 = 999;

#[derive(Clone, Copy, Debug)]
pub(crate) struct WriteOptions<'a> {
    pub(crate) quoted: bool,
    pub(crate) ignore_ops: bool,
    /// Writes `'$VAR'(1)` as `B`.
    pub(crate) number_vars: bool,
    /// A space after each comma.
    pub(crate) spacing: bool,
    /// A term of higher priority gets brackets.
    pub(crate) priority: u16,
    /// By number. A variable past the end is written as `_` and its number.
    pub(crate) variable_names: &'a [Atom],
}

impl WriteOptions<'_> {
    /// As `write/1`.
    pub(crate) const PLAIN: Self = Self {
        quoted: false,
        ignore_ops: false,
        number_vars: true,
        spacing: false,
        priority: 1200,
        variable_names: &[],
    };
    /// As `writeq/1`.
    pub(crate) const QUOTED: Self = Self { quoted: true, ..Self::PLAIN };
    /// As `write_canonical/1`.
    pub(crate) const CANONICAL: Self = Self { ignore_ops: true, number_vars: false, ..Self::QUOTED };
}

pub(crate) fn write_term(term: &Term, operators: &Operators, options: WriteOptions<'_>) -> String {
    write_up_to(term, operators, options, usize::MAX)
}

/// The start of a term, with `...` where there is more than `max_chars`. The rest of it costs no time.
pub(crate) fn write_abridged(
    term: &Term,
    operators: &Operators,
    options: WriteOptions<'_>,
    max_chars: usize,
) -> String {
    let mut text = write_up_to(term, operators, options, max_chars.saturating_mul(char::MAX_LEN_UTF8));
    if let Some((cut, _)) = text.char_indices().nth(max_chars) {
        text.replace_range(cut.., "...");
    }
    text
}

/// Stops once the text is longer than `bytes`.
fn write_up_to(term: &Term, operators: &Operators, options: WriteOptions<'_>, bytes: usize) -> String {
    let mut writer = Writer { operators, options, text: String::new(), steps: Vec::new(), after_prefix: None };
    match *term {
        Term::Atom(name) if options.priority < ARGUMENT_PRIORITY => {
            writer.lone_atom(name, operators.roles(name).iter().any(|role| role.priority > options.priority));
        }
        _ => writer.term(term, options.priority),
    }
    while writer.text.len() <= bytes
        && let Some(step) = writer.steps.pop()
    {
        writer.take(step);
    }
    writer.text
}

/// What is still to be written, the last first.
enum Step<'a> {
    Term(&'a Term, u16),
    /// As `Term`, but an atom that is an operator gets brackets.
    Operand(&'a Term, u16),
    MoreArguments(&'a [Term]),
    MoreItems(&'a Term),
    Infix(Atom),
    Postfix(Atom),
    Close(char),
}

struct Writer<'a> {
    operators: &'a Operators,
    options: WriteOptions<'a>,
    text: String,
    steps: Vec<Step<'a>>,
    /// The prefix operator that was the last token.
    after_prefix: Option<Atom>,
}

impl<'a> Writer<'a> {
    fn take(&mut self, step: Step<'a>) {
        match step {
            Step::Operand(&Term::Atom(name), _) => {
                self.lone_atom(name, self.operators.roles(name).iter().next().is_some());
            }
            Step::Term(term, limit) | Step::Operand(term, limit) => self.term(term, limit),
            Step::MoreArguments([]) => self.text.push(')'),
            Step::MoreArguments([next, rest @ ..]) => {
                self.comma();
                self.steps.extend([Step::MoreArguments(rest), Step::Term(next, ARGUMENT_PRIORITY)]);
            }
            Step::MoreItems(tail) => self.more_items(tail),
            Step::Infix(Atom::COMMA) => self.comma(),
            Step::Infix(Atom::BAR) => self.text.push('|'),
            Step::Infix(name) => {
                let start = self.text.len();
                self.atom(name);
                // An operator with a space before it gets one after it too.
                if self.text[start..].starts_with(' ') {
                    self.text.push(' ');
                }
            }
            Step::Postfix(name) => self.atom(name),
            Step::Close(bracket) => self.text.push(bracket),
        }
    }

    fn term(&mut self, term: &'a Term, limit: u16) {
        match term {
            Term::Variable(number) => match self.options.variable_names.get(*number as usize) {
                Some(name) => self.token(name.name()),
                None => self.token(&format!("_{number}")),
            },
            Term::Integer(value) => self.token(itoa::Buffer::new().format(*value)),
            Term::Float(value) => self.token(&format_float(*value)),
            Term::Atom(name) => self.atom(*name),
            Term::Text(text) if self.options.quoted => self.token(&in_quotes(text, '"')),
            Term::Text(text) => self.token(text),
            Term::Compound(compound) => self.compound(compound.name, &compound.arguments, limit),
        }
    }

    fn compound(&mut self, name: Atom, arguments: &'a [Term], limit: u16) {
        let roles = if self.options.ignore_ops { Default::default() } else { self.operators.roles(name) };
        match (name, arguments) {
            (Atom::CONS, [item, tail]) => {
                self.token("[");
                self.steps.extend([Step::MoreItems(tail), Step::Term(item, ARGUMENT_PRIORITY)]);
            }
            (Atom::CURLY, [inside]) if !self.options.ignore_ops => {
                self.token("{");
                self.steps.extend([Step::Close('}'), Step::Term(inside, 1200)]);
            }
            (Atom::NUMBERED_VARIABLE, &[Term::Integer(number)]) if self.options.number_vars => {
                let magnitude = number.unsigned_abs();
                self.token(&if number < 0 { format!("S_{magnitude}") } else { variable_letter(magnitude) });
            }
            (_, [left, right]) if let Some(operator) = roles.infix => {
                self.bracket_above(operator, limit);
                let (left, right) =
                    (Step::Operand(left, operator.left_limit()), Step::Operand(right, operator.right_limit()));
                self.steps.extend([right, Step::Infix(name), left]);
            }
            (_, [operand]) if let Some(operator) = roles.prefix => {
                self.bracket_above(operator, limit);
                self.atom(name);
                self.after_prefix = Some(name);
                self.steps.push(Step::Operand(operand, operator.right_limit()));
            }
            (_, [operand]) if let Some(operator) = roles.postfix => {
                self.bracket_above(operator, limit);
                self.steps.extend([Step::Postfix(name), Step::Operand(operand, operator.left_limit())]);
            }
            (_, [first, rest @ ..]) => {
                self.atom(name);
                self.text.push('(');
                self.steps.extend([Step::MoreArguments(rest), Step::Term(first, ARGUMENT_PRIORITY)]);
            }
            (_, []) => self.atom(name),
        }
    }

    fn more_items(&mut self, tail: &'a Term) {
        match tail.as_callable() {
            Some((Atom::NIL, [])) => self.text.push(']'),
            Some((Atom::CONS, [item, rest])) => {
                self.comma();
                self.steps.extend([Step::MoreItems(rest), Step::Term(item, ARGUMENT_PRIORITY)]);
            }
            _ => {
                self.text.push('|');
                self.steps.extend([Step::Close(']'), Step::Term(tail, ARGUMENT_PRIORITY)]);
            }
        }
    }

    fn bracket_above(&mut self, operator: Operator, limit: u16) {
        if operator.priority > limit {
            self.token("(");
            self.steps.push(Step::Close(')'));
        }
    }

    fn lone_atom(&mut self, name: Atom, bracketed: bool) {
        if bracketed {
            self.token("(");
            self.steps.push(Step::Close(')'));
        }
        self.atom(name);
    }

    fn comma(&mut self) {
        self.text.push_str(if self.options.spacing { ", " } else { "," });
    }

    fn atom(&mut self, name: Atom) {
        let name = name.name();
        if self.options.quoted && needs_quotes(name) { self.token(&in_quotes(name, '\'')) } else { self.token(name) }
    }

    /// Writes a token, after a space if it would otherwise join the last one.
    fn token(&mut self, token: &str) {
        let prefix = self.after_prefix.take();
        let joins = self.text.chars().next_back().zip(token.chars().next()).is_some_and(|(last, first)| match first {
            '(' | '{' => prefix.is_some(),
            '0'..='9' => is_word(last) || prefix == Some(Atom::MINUS),
            '\'' => last == '\'' || last.is_ascii_digit(),
            _ => (is_word(last) && is_word(first)) || (is_symbol(last) && is_symbol(first)),
        });
        if joins {
            self.text.push(' ');
        }
        self.text.push_str(token);
    }
}
