//! Reduces a clause body to the few kinds of goal that the machine has instructions for.

use super::instruction::{MAX_ARITY, Orders, Relation, TypeTest};
use super::{MAX_VARIABLES, TooLarge, Variables};
use crate::engine::database::{PredicateId, Program, Scope};
use crate::term::{Atom, Term};

/// Library predicates that run the user's goals and then return. A call of one keeps its frame even in last place,
/// so that an error in those goals can be traced to it.
const RUNNERS: [&str; 13] = [
    "forall",
    "not",
    "ignore",
    "maplist",
    "foldl",
    "include",
    "exclude",
    "partition",
    "predsort",
    "bagof",
    "setof",
    "aggregate_all",
    "time",
];

pub(super) enum Action {
    Call(PredicateId, Vec<Term>),
    Unify(Term, Term),
    Evaluate(Term, Term),
    Compare(Orders, Term, Term),
    Relate(Relation, Term, Term),
    Test(TypeTest, Term),
    Fail,
    /// Does nothing but keep the goal before it from being a last call.
    Return,
    /// Levels of the choice stack are held in variables, numbered after the clause's own.
    Mark(u32),
    Cut(u32),
    SoftCut(u32),
    /// A disjunction, which needs a choice point.
    Either(Vec<Goal>, Vec<Goal>),
    /// An if-then-else whose condition leaves nothing to undo.
    Branch(Vec<Goal>, Vec<Goal>, Vec<Goal>),
}

pub(super) struct Goal {
    pub(super) action: Action,
    pub(super) variables: Variables,
    /// The goal as it was written.
    pub(super) source: Term,
}

pub(super) fn variables_of<'a>(terms: impl IntoIterator<Item = &'a Term>) -> Variables {
    let bit = |term: &Term| if let Term::Variable(number) = term { 1 << number } else { 0 };
    terms.into_iter().flat_map(Term::subterms).fold(0, |set, term| set | bit(term))
}

pub(super) fn variables_in(goals: &[Goal]) -> Variables {
    goals.iter().fold(0, |set, goal| set | goal.variables)
}

impl Goal {
    fn new(action: Action, source: &Term) -> Self {
        let variables = match &action {
            Action::Call(_, arguments) => variables_of(arguments),
            Action::Unify(left, right)
            | Action::Evaluate(left, right)
            | Action::Compare(_, left, right)
            | Action::Relate(_, left, right) => variables_of([left, right]),
            Action::Test(_, term) => variables_of([term]),
            Action::Fail | Action::Return => 0,
            Action::Mark(level) | Action::Cut(level) | Action::SoftCut(level) => 1 << level,
            Action::Either(first, second) => variables_in(first) | variables_in(second),
            Action::Branch(tests, then, otherwise) => {
                variables_in(tests) | variables_in(then) | variables_in(otherwise)
            }
        };
        Self { action, variables, source: source.clone() }
    }

    /// Whether the registers may be lost while it runs.
    pub(super) fn loses_registers(&self) -> bool {
        match &self.action {
            Action::Call(..) | Action::Either(..) => true,
            Action::Branch(_, then, otherwise) => then.iter().chain(otherwise).any(Self::loses_registers),
            _ => false,
        }
    }

    fn is_test(&self) -> bool {
        matches!(self.action, Action::Compare(..) | Action::Relate(..) | Action::Test(..))
    }

    /// The sides of a unification with a one-cell constant, which binds nothing when it fails.
    pub(super) fn as_constant_match(&self) -> Option<(&Term, crate::engine::cell::Cell)> {
        let Action::Unify(left, right) = &self.action else { return None };
        super::constant(right).map(|cell| (left, cell)).or_else(|| super::constant(left).map(|cell| (right, cell)))
    }
}

pub(super) struct Lowering<'a> {
    pub(super) program: &'a mut Program,
    pub(super) scope: Scope,
    pub(super) variable_count: u32,
}

impl Lowering<'_> {
    pub(super) fn new_level(&mut self) -> Result<u32, TooLarge> {
        self.variable_count += 1;
        if self.variable_count > MAX_VARIABLES { Err(TooLarge) } else { Ok(self.variable_count - 1) }
    }

    /// `cut` is the level that a cut in `body` goes back to.
    pub(super) fn body(&mut self, body: &Term, cut: u32) -> Result<Vec<Goal>, TooLarge> {
        let (mut goals, mut pending) = (Vec::new(), vec![body]);
        while let Some(term) = pending.pop() {
            match term.as_callable() {
                Some((Atom::COMMA, [first, rest])) => pending.extend([rest, first]),
                _ if !pending.is_empty() && self.starts_debugger(term) => {
                    // Compiled code shows no ports, so the goals that follow are handed to the debugger as a term.
                    let rest =
                        pending.drain(..).cloned().reduce(|later, first| Term::compound(Atom::COMMA, [first, later]));
                    let arguments = [rest.unwrap_or(Term::NIL), Term::Atom(self.scope.name()), Term::Variable(cut)];
                    self.goal(term, cut, &mut goals)?;
                    goals.push(self.call(Scope::Library, Atom::new("debug_"), &arguments, term)?);
                }
                _ => self.goal(term, cut, &mut goals)?,
            }
        }
        Ok(goals)
    }

    fn goal(&mut self, term: &Term, cut: u32, goals: &mut Vec<Goal>) -> Result<(), TooLarge> {
        let Some((name, arguments)) = term.as_callable() else {
            goals.push(self.call(self.scope, Atom::CALL, std::slice::from_ref(term), term)?);
            return Ok(());
        };
        let fail = || vec![Goal::new(Action::Fail, term)];
        let action = match (name.name(), arguments) {
            ("true", []) => return Ok(()),
            ("fail" | "false", []) => Action::Fail,
            ("!", []) => Action::Cut(cut),
            (";" | "|", [left, right]) => match left.as_callable() {
                Some((arrow @ (Atom::IF_THEN | Atom::SOFT_IF_THEN), [condition, then])) => {
                    let branches = (self.body(then, cut)?, self.body(right, cut)?);
                    self.conditional(condition, arrow, branches, goals)?
                }
                _ => Action::Either(self.body(left, cut)?, self.body(right, cut)?),
            },
            ("->" | "*->", [condition, then]) => {
                let branches = (self.body(then, cut)?, fail());
                self.conditional(condition, name, branches, goals)?
            }
            ("\\+", [goal]) if is_body(goal) => self.conditional(goal, Atom::IF_THEN, (fail(), Vec::new()), goals)?,
            ("once", [goal]) if is_settled(goal) => {
                self.conditional(goal, Atom::IF_THEN, (Vec::new(), fail()), goals)?
            }
            ("findall", [template, goal, list]) if is_settled(goal) => {
                goals.push(self.call(Scope::Library, Atom::new("open_bag_"), &[], term)?);
                let mut generate = self.opaque(goal)?;
                generate.push(self.call(
                    Scope::Library,
                    Atom::new("add_to_bag_"),
                    std::slice::from_ref(template),
                    term,
                )?);
                generate.extend(fail());
                let close = self.call(Scope::Library, Atom::new("close_bag_"), &[list.clone(), Term::NIL], term)?;
                Action::Either(generate, vec![close])
            }
            (":", [Term::Atom(module), goal]) if is_body(goal) => {
                match (self.program.module_scope(*module), goal.as_callable()) {
                    (scope @ (Scope::User | Scope::Module(_)), _) => {
                        let outer = std::mem::replace(&mut self.scope, scope);
                        goals.extend(self.body(goal, cut)?);
                        self.scope = outer;
                    }
                    (scope, Some((name, arguments))) => goals.push(self.call(scope, name, arguments, term)?),
                    (_, None) => goals.push(self.call(self.scope, Atom::CALL, std::slice::from_ref(term), term)?),
                }
                return Ok(());
            }
            (text, _) => match inline(text, arguments) {
                Some(action) => action,
                None if RUNNERS.contains(&text) && self.scope != Scope::Library => {
                    goals.push(self.call(self.scope, name, arguments, term)?);
                    Action::Return
                }
                None => self.call(self.scope, name, arguments, term)?.action,
            },
        };
        goals.push(Goal::new(action, term));
        Ok(())
    }

    fn starts_debugger(&self, goal: &Term) -> bool {
        let Some((name, arguments)) = goal.as_callable().filter(|_| self.scope != Scope::Library) else { return false };
        matches!((name.name(), arguments), ("trace", []) | ("spy", [Term::Atom(_) | Term::Compound(_)]))
            && self.program.find_in(self.scope, name, arguments.len()).is_none()
    }

    fn call(&mut self, scope: Scope, name: Atom, arguments: &[Term], source: &Term) -> Result<Goal, TooLarge> {
        if arguments.len() > MAX_ARITY {
            return Err(TooLarge);
        }
        Ok(Goal::new(Action::Call(self.program.identify(scope, name, arguments.len()), arguments.to_vec()), source))
    }

    /// A body whose cuts stay inside it.
    fn opaque(&mut self, body: &Term) -> Result<Vec<Goal>, TooLarge> {
        let level = self.new_level()?;
        let mut goals = self.body(body, level)?;
        if variables_in(&goals) >> level & 1 != 0 {
            goals.insert(0, Goal::new(Action::Mark(level), body));
        }
        Ok(goals)
    }

    fn conditional(
        &mut self,
        condition: &Term,
        arrow: Atom,
        (then, otherwise): (Vec<Goal>, Vec<Goal>),
        goals: &mut Vec<Goal>,
    ) -> Result<Action, TooLarge> {
        let mut first = self.opaque(condition)?;
        // A binding may wake goals that have several answers, which a soft cut must keep.
        let may_bind = arrow == Atom::IF_THEN;
        let needs_no_undo = first.split_last().is_none_or(|(last, rest)| {
            rest.iter().all(Goal::is_test) && (last.is_test() || may_bind && last.as_constant_match().is_some())
        });
        if needs_no_undo {
            return Ok(Action::Branch(first, then, otherwise));
        }
        let level = self.new_level()?;
        goals.push(Goal::new(Action::Mark(level), condition));
        let commit = if arrow == Atom::IF_THEN { Action::Cut(level) } else { Action::SoftCut(level) };
        first.push(Goal::new(commit, condition));
        first.extend(then);
        Ok(Action::Either(first, otherwise))
    }
}

/// Whether every goal in `body` is a variable or callable.
pub(crate) fn is_body(body: &Term) -> bool {
    let mut pending = vec![body];
    while let Some(term) = pending.pop() {
        match term.as_callable() {
            Some((name, pair @ [_, _])) if is_connective(name) => {
                pending.extend(pair);
            }
            None if !matches!(term, Term::Variable(_)) => return false,
            _ => {}
        }
    }
    true
}

/// Whether an argument that is called can be compiled in place. A variable in it could become a cut or a condition.
fn is_settled(goal: &Term) -> bool {
    let mut pending = vec![goal];
    while let Some(term) = pending.pop() {
        match term.as_callable() {
            Some((name, parts @ [_, _])) if is_connective(name) => pending.extend(parts),
            Some((Atom::NOT_PROVABLE, parts @ [_])) => pending.extend(parts),
            Some(_) => {}
            None => return matches!(goal, Term::Variable(_)),
        }
    }
    true
}

/// The built-ins that are instructions. All are ISO predicates, which a program cannot redefine.
fn inline(name: &str, arguments: &[Term]) -> Option<Action> {
    if let [term] = arguments {
        let test = match name {
            "var" => TypeTest::Variable,
            "nonvar" => TypeTest::Bound,
            "atom" => TypeTest::Atom,
            "number" => TypeTest::Number,
            "integer" => TypeTest::Integer,
            "float" => TypeTest::Float,
            "atomic" => TypeTest::Atomic,
            "compound" => TypeTest::Compound,
            "callable" => TypeTest::Callable,
            _ => return None,
        };
        return Some(Action::Test(test, term.clone()));
    }
    let [left, right] = arguments else { return None };
    let (left, right) = (left.clone(), right.clone());
    Some(match name {
        "=" => Action::Unify(left, right),
        "is" => Action::Evaluate(left, right),
        "<" => Action::Compare(Orders::LESS, left, right),
        ">" => Action::Compare(Orders::GREATER, left, right),
        "=<" => Action::Compare(Orders::AT_MOST, left, right),
        ">=" => Action::Compare(Orders::AT_LEAST, left, right),
        "=:=" => Action::Compare(Orders::EQUAL, left, right),
        "=\\=" => Action::Compare(Orders::UNEQUAL, left, right),
        "==" => Action::Relate(Relation::Identical, left, right),
        "\\==" => Action::Relate(Relation::NotIdentical, left, right),
        "\\=" => Action::Relate(Relation::NotUnifiable, left, right),
        "@<" => Action::Relate(Relation::Ordered(Orders::LESS), left, right),
        "@>" => Action::Relate(Relation::Ordered(Orders::GREATER), left, right),
        "@=<" => Action::Relate(Relation::Ordered(Orders::AT_MOST), left, right),
        "@>=" => Action::Relate(Relation::Ordered(Orders::AT_LEAST), left, right),
        _ => return None,
    })
}

/// Whether `name/2` joins two goals in a way that cuts pass through.
pub(crate) fn is_connective(name: Atom) -> bool {
    matches!(name, Atom::COMMA | Atom::SEMICOLON | Atom::BAR | Atom::IF_THEN | Atom::SOFT_IF_THEN)
}
