//! Calls of predicates: finds their clauses and starts a branch for each.

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use super::branch::{Branch, LATE, control_parts, is_control};
use super::collect::FOLD;
use super::large::Table;
use super::symbol::Symbol;
use super::unify::Bindings;
use super::{Answer, Answers, Call, Obstacle, UNUSABLE_TERM, Unfolder, variable_count};
use crate::engine::{Clause, Resolved, Scope};
use crate::model::graph::{Condition, Graph, INTEGERS};
use crate::syntax::{Operators, Place, Reader, Source};
use crate::term::{Atom, Term};

/// This many ground facts in a row are looked up as a table.
const TABLE_ROWS: usize = 24;

/// Reading a clause back from the engine and indexing it, in steps of unfolding.
const WORK_PER_CLAUSE: usize = 25;

/// Built-ins restated as clauses, for unknown values.
static PRELUDE: LazyLock<Vec<Term>> = LazyLock::new(|| {
    let text = concat!(include_str!("prelude.pl"), include_str!("constraints.pl"));
    let (mut reader, operators) = (Reader::new(Source::new("prelude", text)), Operators::default());
    std::iter::from_fn(|| reader.next_clause(&operators))
        .map(|clause| clause.expect("the prelude is valid").term)
        .collect()
});

#[derive(Clone)]
pub(super) enum Callee {
    Builtin,
    Clauses(Scope, Rc<[Part]>),
    Refused(&'static str),
    /// Reading its clauses would use up the budget.
    TooLarge,
}

pub(super) enum Part {
    Rule(Rule),
    /// The heads of ground facts, and the place of the first.
    Facts(Vec<Term>, Option<Rc<Place>>),
    /// The same, where they are many.
    Table(Arc<Table>, Option<Rc<Place>>),
}

pub(super) struct Rule {
    pub(super) head: Symbol,
    pub(super) goals: Vec<(Symbol, Option<Rc<Place>>)>,
    pub(super) variable_count: u32,
    is_fact: bool,
    /// Only the user's clauses have one.
    pub(super) place: Option<Rc<Place>>,
}

/// A call that is under way.
pub(super) struct Activation {
    name: Atom,
    arity: usize,
    guard: Condition,
    input_size: usize,
    /// The size of each argument that is a list with gaps, and 0 for the others.
    list_sizes: Vec<usize>,
    /// How many of the calls that led here made progress only by testing the state.
    guesses: usize,
}

impl Activation {
    fn of(call: &Call, name: Atom) -> Self {
        let arguments = call.goal.arguments();
        let input_size = arguments.iter().filter(|argument| argument.is_ground()).map(Symbol::size).sum();
        let list_size = |argument: &Symbol| if let Symbol::List(list) = argument { list.size() } else { 0 };
        let list_sizes = arguments.iter().filter(|_| call.goal.contents().has_list).map(list_size).collect();
        Self { name, arity: arguments.len(), guard: call.guard, input_size, list_sizes, guesses: 0 }
    }

    /// Whether it is plainly nearer to the end of its recursion.
    fn is_nearer_than(&self, outer: &Self) -> bool {
        self.input_size < outer.input_size
            || self.list_sizes.iter().zip(&outer.list_sizes).any(|(size, outer)| (1..*outer).contains(size))
    }
}

impl Rule {
    /// Whether it takes the argument at `position` apart as a list, and calls `name` with the rest in its place.
    fn recurses_on(&self, name: Atom, position: usize) -> bool {
        let (items, Symbol::Variable(rest)) = self.head.arguments()[position].split_list() else { return false };
        let is_recursion = |part: &Symbol| match part {
            Symbol::Compound(call) if call.name == name && call.arguments.len() == self.head.arguments().len() => {
                call.arguments[position].mentions(*rest)
            }
            _ => false,
        };
        !items.is_empty() && self.goals.iter().any(|goal| goal.0.subterms().any(is_recursion))
    }
}

impl Unfolder<'_> {
    pub(super) fn is_active(&self, name: Atom, arity: usize) -> bool {
        self.activation(name, arity).is_some()
    }

    fn activation(&self, name: Atom, arity: usize) -> Option<&Activation> {
        // A recursion through more predicates than this is too rare to look for.
        self.active.iter().rev().take(8).find(|active| active.name == name && active.arity == arity)
    }

    /// Solves a goal that is no control construct.
    pub(super) fn solve(&mut self, call: &Call) -> Answers {
        self.charge(1, call)?;
        let Some((name, arguments)) = call.goal.as_callable(self.graph) else { return call.bail("this is not a goal") };
        match (name, arguments) {
            (Atom::FAIL | Atom::FALSE, []) => return Ok(Vec::new()),
            (Atom::CALL, [closure, extra @ ..]) => return self.call_closure(call, closure, extra),
            (_, [goal]) if name.name() == LATE => {
                let is_condition = matches!(control_parts(goal), Some((Atom::IF_THEN | Atom::SOFT_IF_THEN, _)));
                return match goal {
                    Symbol::Scalar(_) if goal.as_callable(self.graph).is_none() => self.split_cases(call, goal),
                    _ if is_condition || has_cut(goal, self.graph) => {
                        call.bail("a variable that stands for a cut or an if-then cannot be compiled here; use call/1")
                    }
                    _ => self.call_closure(call, goal, &[]),
                };
            }
            (Atom::COLON, [_, _]) if has_cut(&call.goal, self.graph) => {
                return call.bail("a cut inside Module:Goal cannot be compiled; write it outside");
            }
            (Atom::COLON, [_, _]) => return self.call_closure(call, &call.goal, &[]),
            _ => {}
        }
        self.call_predicate(call, call.scope, name)
    }

    /// Calls the predicate that `name` means in `scope`.
    fn call_predicate(&mut self, call: &Call, scope: Scope, name: Atom) -> Answers {
        let qualified = self.with_qualified_goals(call, scope, name);
        let call = qualified.as_ref().unwrap_or(call);
        let arguments = call.goal.arguments();
        match self.callee(scope, name, arguments.len()) {
            Callee::Builtin => self.builtin(call, name, arguments),
            Callee::Clauses(Scope::Library, _) if let Some(item) = item_at(name, arguments, self.graph) => {
                self.unify(call, &arguments[2], item)
            }
            Callee::Clauses(Scope::Library, _)
                if self.merges_lists()
                    && let Some(answers) = self.list_predicate(call, name) =>
            {
                Ok(answers)
            }
            Callee::Clauses(scope, parts) => self.activate(call, name, scope, &parts),
            Callee::TooLarge => {
                Err(call.obstacle(format!("{}/{} has too many clauses to compile", name.name(), arguments.len())))
            }
            Callee::Refused(why) => call.bail(format!("{}/{} {why}", name.name(), arguments.len())),
        }
    }

    /// The call with its module before each goal that it hands to another scope, if it hands over any.
    fn with_qualified_goals(&mut self, call: &Call, scope: Scope, name: Atom) -> Option<Call> {
        let positions = self.source.program.goal_arguments(scope, name, call.goal.arguments().len());
        let module = (positions != 0).then(|| Symbol::from_term(&Term::Atom(scope.name()), 0, self.graph))??;
        let mut arguments = call.goal.arguments().to_vec();
        for (_, argument) in (0..u32::BITS).zip(&mut arguments).filter(|(position, _)| positions >> position & 1 != 0) {
            if !matches!(argument.as_callable(self.graph), Some((Atom::COLON, [_, _]))) {
                *argument = Symbol::compound(Atom::COLON, vec![module.clone(), argument.clone()]);
            }
        }
        Some(call.for_goal(Symbol::compound(name, arguments)))
    }

    fn call_closure(&mut self, call: &Call, closure: &Symbol, extra: &[Symbol]) -> Answers {
        let (mut scope, mut closure) = (call.scope.for_goals(), closure);
        while let Some((Atom::COLON, [module, inner])) = closure.as_callable(self.graph) {
            let Some((module, [])) = module.as_callable(self.graph) else { return self.split_cases(call, module) };
            (scope, closure) = (self.source.program.module_scope(module), inner);
        }
        let Some((name, arguments)) = closure.as_callable(self.graph) else { return self.split_cases(call, closure) };
        let goal = Symbol::compound(name, [arguments, extra].concat());
        let call = Call { scope: scope.for_goals(), ..call.for_goal(goal) };
        let is_construct = control_parts(&call.goal).is_some()
            || matches!(name, Atom::CALL | Atom::COLON | Atom::CUT | Atom::TRUE | Atom::FAIL | Atom::FALSE);
        if scope != Scope::Library || is_construct {
            self.solve_body(&call)
        } else {
            self.call_predicate(&call, scope, name)
        }
    }

    fn activate(&mut self, call: &Call, name: Atom, scope: Scope, parts: &[Part]) -> Answers {
        let arguments = call.goal.arguments();
        let mut activation = Activation::of(call, name);
        if let Some(outer) = self.activation(name, arguments.len()) {
            activation.guesses =
                outer.guesses + usize::from(outer.guard != call.guard && !activation.is_nearer_than(outer));
        }
        if activation.guesses > self.settings.fuel {
            let reason = format!(
                "{}/{} recurses further than compiled code follows it; make each turn a move, or give it a smaller bound",
                name.name(),
                arguments.len()
            );
            return Ok(call.bail_for_values(call.guard, reason));
        }
        self.active.push(activation);
        let walk = self.walk(call, name, parts);
        let is_walk = usize::from(walk.is_some());
        self.walks += is_walk;
        let (with_first, without_first) = walk.unzip();
        let mut branches = self.start_clauses(with_first.as_ref().unwrap_or(call), parts)?;
        branches.extend(without_first.map(|branch| branch.continuing(branches.len(), &None)));
        let answers = self.run(branches, scope, call)?;
        let mut answers = self.drop_unseen(call, answers);
        self.walks -= is_walk;
        self.active.pop();
        match &mut answers[..] {
            _ if self.is_active(name, arguments.len()) => {}
            [only] => only.guard = self.graph.summarise(only.guard, call.guard),
            _ if self.settings.expects_first_answers => answers = self.take_first(call, answers),
            _ => {}
        }
        Ok(answers)
    }

    /// A branch for each answer that facts have given.
    fn after(&self, call: &Call, answers: Vec<Answer>) -> Vec<Branch> {
        let start =
            |answer: Answer| Branch::new(answer.guard, answer.outcome.map(|values| self.new_work(call, values)));
        answers.into_iter().map(start).collect()
    }

    /// Where the predicate recurses down a list with gaps: the call for the states that have its first cell, and for
    /// the others a branch that makes the call again without it.
    fn walk(&mut self, call: &Call, name: Atom, parts: &[Part]) -> Option<(Call, Branch)> {
        let arguments = call.goal.arguments();
        let is_walked = |position: usize| {
            parts.iter().any(|part| matches!(part, Part::Rule(rule) if rule.recurses_on(name, position)))
        };
        let (position, (present, lists)) = arguments.iter().enumerate().find_map(|(position, argument)| {
            let Symbol::List(list) = argument else { return None };
            Some((position, is_walked(position).then(|| self.with_and_without_first(list, call.guard))??))
        })?;
        let [with_first, without_first] = lists.map(|list| {
            let mut arguments = arguments.to_vec();
            arguments[position] = list;
            Symbol::compound(name, arguments)
        });
        let mut work = self.new_work(call, call.wanted.clone());
        self.push(&mut work, &without_first, &call.place);
        let (here, elsewhere) = (self.graph.assume(call.guard, present), self.graph.deny(call.guard, present));
        Some((Call { guard: here, ..call.for_goal(with_first) }, Branch::new(elsewhere, Ok(work))))
    }

    fn start_clauses(&mut self, call: &Call, parts: &[Part]) -> Result<Vec<Branch>, Obstacle> {
        let mut branches = Vec::new();
        for part in parts {
            let (started, place) = match part {
                Part::Rule(rule) => (self.start(call, rule), &rule.place),
                Part::Facts(rows, place) => {
                    let answers = match call.goal.contents().has_list {
                        true => self.match_each(call, rows)?,
                        false => self.look_up(call, rows)?,
                    };
                    (self.after(call, answers), place)
                }
                Part::Table(table, place) => {
                    let answers = self.look_up_large(call, table)?;
                    (self.after(call, answers), place)
                }
            };
            self.first_clause = self.first_clause.take().or_else(|| place.clone());
            // A fact that a move looks up, such as a direction, says less about it than the clause that does so.
            let is_rule = matches!(part, Part::Rule(rule) if !rule.is_fact);
            let origin = place.clone().filter(|_| parts.len() > 1 && (is_rule || self.active.len() == 1));
            // The cases of one rule run one after another, as clauses do, each with the item that it has found.
            let (first, step) = (branches.len(), usize::from(matches!(part, Part::Rule(_))));
            branches.extend((0..).zip(started).map(|(case, branch)| branch.continuing(first + case * step, &origin)));
        }
        Ok(branches)
    }

    /// The answers of facts for a goal that no table can be keyed by.
    fn match_each(&mut self, call: &Call, facts: &[Term]) -> Answers {
        let mut answers = Vec::new();
        for fact in facts {
            self.charge(1, call)?;
            let Some(fact) = Symbol::from_term(fact, 0, self.graph) else { return call.bail(UNUSABLE_TERM) };
            answers.extend(self.unify(call, &call.goal, &fact)?);
        }
        Ok(answers)
    }

    fn start(&mut self, call: &Call, rule: &Rule) -> Vec<Branch> {
        let first = self.reserve_variables(rule.variable_count);
        let rename = |symbol: &Symbol| symbol.bind(&mut |number| Some(Symbol::Variable(first + number)));
        let unifiers = self.unifiers(call.guard, Condition::TRUE, Bindings::default(), &rename(&rule.head), &call.goal);
        let start = |(guard, bindings): (Condition, Bindings)| {
            let work = call.answer(guard, &bindings).outcome.map(|answer| {
                let mut work = self.new_work(call, answer);
                for (goal, place) in rule.goals.iter().rev() {
                    self.graph.work += goal.size() / 4;
                    let place = if place.is_some() { place } else { &call.place };
                    self.push(&mut work, &bindings.resolve(&rename(goal)), place);
                }
                work
            });
            Branch::new(guard, work)
        };
        unifiers.into_iter().map(start).collect()
    }

    pub(super) fn callee(&mut self, scope: Scope, name: Atom, arity: usize) -> Callee {
        let key = (scope, name, arity);
        if let Some(callee) = self.procedures.get(&key) {
            return callee.clone();
        }
        let callee =
            self.load(scope, name, arity).unwrap_or(Callee::Refused("has a clause that is too large to compile"));
        self.procedures.insert(key, callee.clone());
        callee
    }

    fn load(&mut self, scope: Scope, name: Atom, arity: usize) -> Option<Callee> {
        let is_helper = name.name() == FOLD || scope == Scope::Library && name.name().starts_with('$');
        let definition = match self.source.program.resolve(scope, name, arity) {
            Resolved::Predicate(definition) => definition,
            Resolved::Unknown if !is_helper => return Some(Callee::Refused("is not defined")),
            Resolved::Unknown | Resolved::Builtin => return self.load_prelude(name, arity),
        };
        if definition.is_tabled() {
            return Some(Callee::Refused(
                "is tabled, which compiled code cannot be; assert its answers as facts first",
            ));
        }
        if definition.is_dynamic() && !self.source.is_database_fixed {
            return Some(Callee::Refused(
                "is dynamic, and the rules change the database as they run; keep what changes in the state",
            ));
        }
        if let Some(table) = self.source.tables.get(name, arity, definition) {
            let place = table.place.clone().map(Rc::new);
            return Some(Callee::Clauses(definition.scope(), [Part::Table(table, place)].into()));
        }
        self.graph.work += definition.clause_count() * WORK_PER_CLAUSE;
        if self.graph.work > self.settings.budget {
            return Some(Callee::TooLarge);
        }
        let is_row = |clause: &Clause| matches!(clause.body, Term::Atom(Atom::TRUE)) && clause.head.is_ground();
        let (clauses, mut parts) = (definition.clauses(), Vec::new());
        for run in clauses.chunk_by(|left, right| is_row(left) && is_row(right)) {
            if run.len() >= TABLE_ROWS {
                let heads = run.iter().map(|clause| clause.head.clone()).collect();
                parts.push(Part::Facts(heads, run[0].place().map(Rc::new)));
                continue;
            }
            for clause in run {
                let is_users = definition.scope() != Scope::Library;
                let place = |goal: &Term| clause.goal_place(goal).or_else(|| clause.place()).filter(|_| is_users);
                let rule = self.rule(&clause.head, &clause.body, definition.scope(), &place)?;
                parts.push(Part::Rule(Rule { place: clause.place().filter(|_| is_users).map(Rc::new), ..rule }));
            }
        }
        Some(Callee::Clauses(definition.scope(), parts.into()))
    }

    fn load_prelude(&mut self, name: Atom, arity: usize) -> Option<Callee> {
        let mut parts = Vec::new();
        for clause in PRELUDE.iter() {
            let (head, body) = match clause.as_callable() {
                Some((Atom::NECK, [head, body])) => (head, body),
                _ => (clause, &Term::Atom(Atom::TRUE)),
            };
            if head.as_callable().is_some_and(|(other, arguments)| other == name && arguments.len() == arity) {
                parts.push(Part::Rule(self.rule(head, body, Scope::Library, &|_| None)?));
            }
        }
        Some(if parts.is_empty() { Callee::Builtin } else { Callee::Clauses(Scope::Library, parts.into()) })
    }

    fn rule(&mut self, head: &Term, body: &Term, scope: Scope, place: &dyn Fn(&Term) -> Option<Place>) -> Option<Rule> {
        let (mut goals, mut rest) = (Vec::new(), Some(body));
        while let Some(conjunction) = rest.take() {
            let goal = match conjunction.as_callable() {
                Some((Atom::COMMA, [first, second])) => {
                    rest = Some(second);
                    first
                }
                _ => conjunction,
            };
            let symbol = Symbol::from_term(goal, 0, self.graph)?;
            let symbol = self.as_body(&symbol);
            let own_place = place(goal).map(Rc::new);
            own_place.iter().for_each(|own_place| self.note_inner_places(own_place, goal, place));
            goals.push((if scope == Scope::Library { self.with_users_goals(&symbol) } else { symbol }, own_place));
        }
        let variable_count = variable_count(head).max(variable_count(body));
        let head = Symbol::from_term(head, 0, self.graph)?;
        Some(Rule {
            head: self.as_body(&head),
            goals,
            variable_count,
            is_fact: *body == Term::Atom(Atom::TRUE),
            place: None,
        })
    }

    /// Where a control construct calls one predicate twice, its own place stands for both.
    fn note_inner_places(&mut self, outer: &Rc<Place>, goal: &Term, place: &dyn Fn(&Term) -> Option<Place>) {
        let Some((_, parts)) = goal.as_callable().filter(|(name, parts)| is_control(*name, parts.len())) else {
            return;
        };
        for part in parts {
            match part.as_callable() {
                Some((name, arguments)) if !is_control(name, arguments.len()) => {
                    let entry = self.inner_places.entry((Rc::as_ptr(outer).addr(), name, arguments.len()));
                    entry.and_modify(|twice| *twice = None).or_insert_with(|| place(part).map(Rc::new));
                }
                _ => self.note_inner_places(outer, part, place),
            }
        }
    }

    /// A goal that the library was handed must find the user's predicates, as it does through `call/1`.
    fn with_users_goals(&self, body: &Symbol) -> Symbol {
        if let Some((name, parts)) = control_parts(body) {
            return Symbol::compound(name, parts.iter().map(|part| self.with_users_goals(part)).collect());
        }
        let Some((name, arguments)) = body.as_callable(self.graph) else { return body.clone() };
        let position = match (name.name(), arguments.len()) {
            ("catch", 3) => 0,
            ("findall" | "aggregate_all", 3) => 1,
            _ => return body.clone(),
        };
        let mut arguments = arguments.to_vec();
        arguments[position] = self.with_users_goals(&self.as_body(&arguments[position]));
        Symbol::compound(name, arguments)
    }
}

/// The item that `nth0/3` or `nth1/3` finds at a known index. Unfolding the walk to it would make each rearrangement of
/// a list take the square of its length.
fn item_at<'a>(name: Atom, arguments: &'a [Symbol], graph: &Graph) -> Option<&'a Symbol> {
    let [Symbol::Scalar(index), list, _] = arguments else { return None };
    let base = ["nth0", "nth1"].iter().position(|&known| known == name.name())?;
    let index = graph.as_constant(*index).filter(|&index| INTEGERS.holds(index))?;
    list.split_list().0.get(usize::try_from(index).ok()?.checked_sub(base)?).copied()
}

/// Whether a qualified goal holds a cut, which reaches the whole clause or not by how the goal came to be run.
pub(super) fn has_cut(goal: &Symbol, graph: &Graph) -> bool {
    match (goal.as_callable(graph), control_parts(goal)) {
        (Some((Atom::CUT, [])), _) => true,
        (Some((Atom::COLON, [_, inner])), _) => has_cut(inner, graph),
        (_, parts) => parts.is_some_and(|(_, parts)| parts.iter().any(|part| has_cut(part, graph))),
    }
}
