//! Tokens to a term, by operator precedence on explicit stacks, so that depth costs no Rust stack.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::clause::joins_goals;
use super::lexer::{Kind, Lexer, Token};
use super::literals::Magnitude;
use super::mistake::{Cause, Mistake};
use super::operators::Roles;
use super::spelling::needs_quotes;
use super::{Clause, DoubleQuotes, Operator, OperatorKind, Operators, Span};
use crate::term::{Atom, Number, Term};

/// A finished term that waits to become an argument.
struct Operand {
    term: Term,
    priority: u16,
    span: Span,
    /// Where its goals start in [`Stacks::goal_spans`].
    first_goal: usize,
}

/// An operator that waits for its right operand.
struct Pending {
    name: Atom,
    operator: Operator,
    arity: usize,
    span: Span,
}

/// A bracket that waits to be closed.
struct Group {
    kind: GroupKind,
    /// Where the term starts: at the functor, if there is one.
    start: Span,
    bracket: Span,
    first_operand: usize,
    first_pending: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum GroupKind {
    Parentheses,
    Arguments(Atom),
    List,
    ListTail,
    Braces,
}

struct Variable {
    number: u32,
    span: Span,
    repeated: bool,
}

/// The parser's working memory, kept from one clause to the next.
#[derive(Default)]
pub(super) struct Stacks {
    operands: Vec<Operand>,
    pending: Vec<Pending>,
    groups: Vec<Group>,
    goal_spans: Vec<Span>,
    variables: IndexMap<Atom, Variable, FxBuildHasher>,
}

/// What may come next.
#[derive(PartialEq)]
enum Expect {
    Term,
    Operator,
    Nothing,
}

pub(super) struct Parser<'a> {
    lexer: Lexer<'a>,
    operators: &'a Operators,
    stacks: &'a mut Stacks,
    variable_names: Vec<Atom>,
    token: Token,
    previous: Option<Token>,
    full_stop_optional: bool,
}

impl<'a> Parser<'a> {
    pub(super) fn new(mut lexer: Lexer<'a>, operators: &'a Operators, stacks: &'a mut Stacks) -> Self {
        let token = lexer.next_token();
        Self { lexer, operators, stacks, variable_names: Vec::new(), token, previous: None, full_stop_optional: false }
    }

    pub(super) fn with_optional_full_stop(self) -> Self {
        Self { full_stop_optional: true, ..self }
    }

    pub(super) fn at_end(&self) -> bool {
        self.token.kind == Kind::EndOfText
    }

    pub(super) fn offset(&self) -> usize {
        self.lexer.offset()
    }

    /// Reads up to the next full stop.
    pub(super) fn clause(&mut self) -> Result<Clause, Box<Mistake>> {
        let start = self.token.span;
        let mut expect = Expect::Term;
        loop {
            let step = if expect == Expect::Term { self.before_term() } else { self.after_term() };
            expect = step.map_err(|cause| self.give_up(cause, start))?;
            if expect == Expect::Nothing {
                return Ok(self.finish());
            }
            self.advance();
        }
    }

    #[inline]
    fn advance(&mut self) {
        self.previous = Some(std::mem::replace(&mut self.token, self.lexer.next_token()));
    }

    #[cold]
    fn give_up(&mut self, cause: Cause, start: Span) -> Box<Mistake> {
        let open_bracket = self.stacks.groups.last().map(|group| group.bracket);
        *self.stacks = Stacks::default();
        Box::new(Mistake { cause, clause_start: start.start, token: self.token, previous: self.previous, open_bracket })
    }

    fn finish(&mut self) -> Clause {
        let Operand { term, span, .. } = self.stacks.operands.swap_remove(0);
        let goal_spans = SmallVec::from_slice(&self.stacks.goal_spans);
        self.stacks.goal_spans.clear();
        let mut singletons = Vec::new();
        if !self.stacks.variables.is_empty() {
            let variables = std::mem::take(&mut self.stacks.variables).into_iter();
            let once = variables.filter(|(name, variable)| !variable.repeated && !name.name().starts_with('_'));
            singletons.extend(once.map(|(name, variable)| (name, variable.span)));
        }
        Clause { term, variable_names: std::mem::take(&mut self.variable_names), singletons, span, goal_spans }
    }

    fn before_term(&mut self) -> Result<Expect, Cause> {
        let span = self.token.span;
        let term = match self.token.kind {
            Kind::Name | Kind::QuotedName => return self.name_before_term(),
            Kind::Number(magnitude) => signed(magnitude, false).ok_or(Cause::NumberTooLarge)?.into(),
            Kind::Variable => self.variable(),
            Kind::DoubleQuoted => text_term(self.lexer.unquoted(), self.operators.double_quotes),
            Kind::BackQuoted => text_term(self.lexer.unquoted(), DoubleQuotes::Codes),
            Kind::Open('(') => return Ok(self.open(GroupKind::Parentheses, span, span)),
            Kind::Open('[') => return Ok(self.open_or_empty(GroupKind::List, ']', Atom::NIL)),
            Kind::Open(_) => return Ok(self.open_or_empty(GroupKind::Braces, '}', Atom::CURLY)),
            Kind::Bad(flaw) => return Err(Cause::Flaw(flaw)),
            Kind::Close(_) | Kind::Comma | Kind::Bar | Kind::FullStop | Kind::EndOfText => {
                return if self.demote_prefix() { self.after_term() } else { Err(Cause::TermExpected) };
            }
        };
        self.push_leaf(term, span);
        Ok(Expect::Operator)
    }

    fn name_before_term(&mut self) -> Result<Expect, Cause> {
        let (name, span) = (self.name(), self.token.span);
        if let Some(bracket) = self.lexer.take_open_parenthesis() {
            let expect = self.open(GroupKind::Arguments(name), span, bracket);
            self.token = Token { kind: Kind::Open('('), span: bracket };
            return Ok(expect);
        }
        if name == Atom::MINUS
            && self.token.kind == Kind::Name
            && self.lexer.rest().starts_with(|next: char| next.is_ascii_digit())
            && let Kind::Number(magnitude) = self.lexer.peek()
        {
            self.advance();
            let number = signed(magnitude, true).ok_or(Cause::NumberTooLarge)?;
            self.push_leaf(number.into(), span.to(self.token.span));
            return Ok(Expect::Operator);
        }
        let roles = self.roles(name);
        if let Some(operator) = roles.prefix {
            self.stacks.pending.push(Pending { name, operator, arity: 1, span });
            return Ok(Expect::Term);
        }
        if roles.infix.is_some() && self.lexer.peek().starts_term() && self.demote_prefix() {
            return self.after_term();
        }
        self.push_leaf(Term::Atom(name), span);
        Ok(Expect::Operator)
    }

    /// Takes a prefix operator that turns out to have no operand, as in `f(-)` or `- = X`, for an atom.
    fn demote_prefix(&mut self) -> bool {
        if self.stacks.pending.len() == self.first_pending() {
            return false;
        }
        let Some(prefix) = self.stacks.pending.pop_if(|pending| pending.arity == 1) else { return false };
        self.push_leaf(Term::Atom(prefix.name), prefix.span);
        true
    }

    fn after_term(&mut self) -> Result<Expect, Cause> {
        let group = self.stacks.groups.last().map(|group| group.kind);
        match (self.token.kind, group) {
            (Kind::Comma, Some(GroupKind::Arguments(_) | GroupKind::List)) => self.reduce(u16::MAX)?,
            (Kind::Comma | Kind::Bar, Some(GroupKind::ListTail)) => return Err(Cause::SecondTail),
            (Kind::Bar, Some(GroupKind::List)) => {
                self.reduce(u16::MAX)?;
                self.stacks.groups.last_mut().into_iter().for_each(|group| group.kind = GroupKind::ListTail);
            }
            (Kind::Comma, _) => self.infix(Atom::COMMA, Operator { priority: 1000, kind: OperatorKind::Xfy })?,
            (Kind::Bar, _) => self.infix(Atom::BAR, self.operators.infix(Atom::BAR).ok_or(Cause::OperatorExpected)?)?,
            (Kind::Name | Kind::QuotedName, _) => return self.name_after_term(),
            (Kind::Close(bracket), _) => return self.close(bracket),
            (Kind::FullStop | Kind::EndOfText, Some(_)) => return Err(Cause::Unclosed),
            (Kind::EndOfText, None) if !self.full_stop_optional => return Err(Cause::OperatorExpected),
            (Kind::FullStop | Kind::EndOfText, None) => return self.reduce(u16::MAX).map(|()| Expect::Nothing),
            (Kind::Bad(flaw), _) => return Err(Cause::Flaw(flaw)),
            _ => return Err(Cause::OperatorExpected),
        }
        Ok(Expect::Term)
    }

    fn name_after_term(&mut self) -> Result<Expect, Cause> {
        let name = self.name();
        let roles = self.roles(name);
        if let Some(operator) = roles.infix.filter(|_| roles.postfix.is_none() || self.lexer.peek().starts_term()) {
            return self.infix(name, operator).map(|()| Expect::Term);
        }
        let operator = roles.postfix.ok_or(Cause::OperatorExpected)?;
        let span = self.left_operand(operator)?.to(self.token.span);
        self.build(name, self.stacks.operands.len() - 1, operator.priority, span);
        Ok(Expect::Operator)
    }

    fn name(&self) -> Atom {
        Atom::new(if self.token.kind == Kind::Name { self.lexer.text(self.token) } else { self.lexer.unquoted() })
    }

    /// Quotes that a name does not need keep it from being an operator.
    fn roles(&self, name: Atom) -> Roles {
        let plain = self.token.kind == Kind::QuotedName
            && (matches!(name, Atom::COMMA | Atom::BAR) || !needs_quotes(self.lexer.unquoted()));
        if plain { Roles::default() } else { self.operators.roles(name) }
    }

    fn variable(&mut self) -> Term {
        let (text, span) = (self.lexer.text(self.token), self.token.span);
        let (name, number) = (Atom::new(text), self.variable_names.len() as u32);
        if let Some(known) = self.stacks.variables.get_mut(&name) {
            known.repeated = true;
            return Term::Variable(known.number);
        }
        if text != "_" {
            self.stacks.variables.insert(name, Variable { number, span, repeated: false });
        }
        self.variable_names.push(name);
        Term::Variable(number)
    }

    fn infix(&mut self, name: Atom, operator: Operator) -> Result<(), Cause> {
        self.left_operand(operator)?;
        self.stacks.pending.push(Pending { name, operator, arity: 2, span: self.token.span });
        Ok(())
    }

    /// Finishes the term to the left of the current operator, and gives its span.
    fn left_operand(&mut self, operator: Operator) -> Result<Span, Cause> {
        self.reduce(operator.left_limit())?;
        self.last_operand_within(operator.left_limit(), self.token.span)
    }

    fn last_operand_within(&self, limit: u16, operator: Span) -> Result<Span, Cause> {
        let operand = &self.stacks.operands[self.stacks.operands.len() - 1];
        match operand.term.as_callable() {
            Some((inner, _)) if operand.priority > limit => Err(Cause::Clash { operator, inner }),
            _ => Ok(operand.span),
        }
    }

    fn first_pending(&self) -> usize {
        self.stacks.groups.last().map_or(0, |group| group.first_pending)
    }

    /// Applies the waiting operators of the innermost group, up to a priority.
    #[inline]
    fn reduce(&mut self, limit: u16) -> Result<(), Cause> {
        while self.stacks.pending.len() > self.first_pending()
            && let Some(pending) = self.stacks.pending.pop_if(|pending| pending.operator.priority <= limit)
        {
            let end = self.last_operand_within(pending.operator.right_limit(), pending.span)?;
            let first = self.stacks.operands.len() - pending.arity;
            let start = if pending.arity == 1 { pending.span } else { self.stacks.operands[first].span };
            self.build(pending.name, first, pending.operator.priority, start.to(end));
        }
        Ok(())
    }

    fn open(&mut self, kind: GroupKind, start: Span, bracket: Span) -> Expect {
        let (first_operand, first_pending) = (self.stacks.operands.len(), self.stacks.pending.len());
        self.stacks.groups.push(Group { kind, start, bracket, first_operand, first_pending });
        Expect::Term
    }

    /// `[]` and `{}` are names.
    fn open_or_empty(&mut self, kind: GroupKind, closer: char, empty: Atom) -> Expect {
        let start = self.token.span;
        if self.lexer.peek() != Kind::Close(closer) {
            return self.open(kind, start, start);
        }
        self.advance();
        if let Some(bracket) = self.lexer.take_open_parenthesis() {
            return self.open(GroupKind::Arguments(empty), start, bracket);
        }
        self.push_leaf(Term::Atom(empty), start.to(self.token.span));
        Expect::Operator
    }

    fn close(&mut self, bracket: char) -> Result<Expect, Cause> {
        self.reduce(u16::MAX)?;
        let matching = |group: &mut Group| match group.kind {
            GroupKind::Parentheses | GroupKind::Arguments(_) => bracket == ')',
            GroupKind::List | GroupKind::ListTail => bracket == ']',
            GroupKind::Braces => bracket == '}',
        };
        let group = self.stacks.groups.pop_if(matching).ok_or(Cause::Unopened)?;
        let (first, span) = (group.first_operand, group.start.to(self.token.span));
        match group.kind {
            GroupKind::Arguments(name) => self.build(name, first, 0, span),
            GroupKind::Braces => self.build(Atom::CURLY, first, 0, span),
            GroupKind::Parentheses => {
                let operand = &mut self.stacks.operands[first];
                (operand.priority, operand.span) = (0, span);
            }
            GroupKind::List | GroupKind::ListTail => {
                self.stacks.goal_spans.truncate(self.stacks.operands[first].first_goal);
                let mut items = self.stacks.operands.drain(first..).map(|operand| operand.term);
                let tail = if group.kind == GroupKind::ListTail { items.next_back() } else { None };
                let list = Term::list_with_tail(items, tail.unwrap_or(Term::NIL));
                self.push_leaf(list, span);
            }
        }
        Ok(Expect::Operator)
    }

    #[inline]
    fn push_leaf(&mut self, term: Term, span: Span) {
        self.stacks.operands.push(Operand { term, priority: 0, span, first_goal: self.stacks.goal_spans.len() });
        self.stacks.goal_spans.push(span);
    }

    /// Replaces the operands from `first` on by a compound of them.
    fn build(&mut self, name: Atom, first: usize, priority: u16, span: Span) {
        let Stacks { operands, goal_spans, .. } = self.stacks;
        let first_goal = operands[first].first_goal;
        if !joins_goals(name, operands.len() - first) {
            goal_spans.truncate(first_goal);
            goal_spans.push(span);
        }
        let arguments: Box<[Term]> = operands.drain(first..).map(|operand| operand.term).collect();
        operands.push(Operand { term: Term::compound(name, arguments), priority, span, first_goal });
    }
}

/// `None` where the number does not fit in 64 bits.
#[inline]
pub(super) fn signed(magnitude: Magnitude, negative: bool) -> Option<Number> {
    match magnitude {
        Magnitude::Integer(value) if negative => 0_i64.checked_sub_unsigned(value).map(Number::Integer),
        Magnitude::Integer(value) => value.try_into().ok().map(Number::Integer),
        Magnitude::Float(value) => Some(Number::float(if negative && !value.is_nan() { -value } else { value })),
        Magnitude::TooLarge => None,
    }
}

fn text_term(text: &str, reading: DoubleQuotes) -> Term {
    match reading {
        DoubleQuotes::Codes => Term::list(text.chars().map(|character| Term::Integer(u32::from(character).into()))),
        DoubleQuotes::Chars => Term::list(text.chars().map(|character| Term::atom(character.encode_utf8(&mut [0; 4])))),
        DoubleQuotes::Atom => Term::atom(text),
        DoubleQuotes::Text => Term::Text(Arc::new(text.to_owned())),
    }
}
