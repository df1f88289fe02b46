//! Recording the first part of a search, for `--dot`.

use std::path::Path;

use indexmap::IndexMap;

use crate::api::{Cost, Counts, Fault, Interest, Move, Route, Task, Watcher};
use crate::cli::Failure;
use crate::cli::files::write_file;
use crate::cli::loaded::print_warnings;
use crate::render::dot::{self, Edge, FEW_STATES, Node, Role};
use crate::render::figure::{self, Artist, move_label};
use crate::render::words::{counted, grouped};
use crate::term::{Number, Term};

/// A state that shares its parts can double in size at each move, and recording it means walking all of it.
const LARGEST_STATE: usize = 1_000_000;

pub(super) struct DotGraph {
    most: usize,
    states: IndexMap<Term, Visit>,
    /// The cheapest move between each two states.
    moves: IndexMap<(usize, usize), (Option<Term>, Number)>,
    /// The state being expanded, if it is among `states`.
    current: Option<usize>,
    expanded: u64,
    is_cut: bool,
}

#[derive(Default)]
struct Visit {
    /// The lowest g so far, and h.
    values: Option<(Number, Number)>,
    order: Option<u64>,
    parent: Option<usize>,
}

impl DotGraph {
    pub(super) fn new<'a>(starts: impl Iterator<Item = &'a Term>, most: usize) -> Self {
        let states = starts.take(most.max(1)).map(|start| (start.clone(), Visit::default())).collect();
        Self { most, states, moves: IndexMap::new(), current: None, expanded: 0, is_cut: false }
    }

    pub(super) fn save(
        mut self,
        task: &mut Task,
        route: Option<&Route>,
        counts: Counts,
        file: &Path,
    ) -> Result<(), Failure> {
        let mut title = route.map_or("No path found".into(), |route| figure::title(task, route));
        title += &format!(", {} expanded", counted(counts.expanded, "state"));
        if self.is_cut {
            title += &format!(" (only the first {} met are shown)", grouped(self.states.len() as u64));
        }
        let path = route.map_or(Ok(Vec::new()), |route| self.add_path(task, route))?;
        let goal = path.last().copied().filter(|_| route.is_some_and(|route| route.states.len() == path.len()));
        let edges = self.edges(task, &path)?;
        let mut artist = Artist::default();
        let node = |(state, visit): (&Term, &Visit)| Node {
            state: task.abridge(state),
            drawing: artist.draw(task, state),
            values: visit.values,
            order: visit.order,
        };
        let nodes: Vec<Node> = self.states.iter().map(node).collect();
        print_warnings(artist.take_warning().as_slice());
        write_file(file, |writer| dot::graph(writer, &nodes, &edges, goal, &title))
    }

    /// Adds what the record lacks of the route's first states, and gives their numbers.
    fn add_path(&mut self, task: &mut Task, route: &Route) -> Result<Vec<usize>, Fault> {
        let (mut path, mut total) = (Vec::<usize>::new(), Some(Number::ZERO));
        for (step, state) in route.states.iter().enumerate().take(self.most.saturating_add(1)) {
            let entry = self.states.entry(state.clone());
            let number = entry.index();
            entry.or_default();
            if let Some(&from) = path.last() {
                let cost = match self.moves.get(&(from, number)) {
                    Some(known) => Some(known.1),
                    None => task.cheapest_move(&route.states[step - 1], state)?.map(|found| found.1),
                };
                total = total.zip(cost).and_then(|(total, cost)| total.plus(cost));
                let action = route.actions.as_ref().map(|actions| actions[step - 1].clone());
                self.moves.insert((from, number), (action, cost.unwrap_or(Number::Integer(1))));
            }
            if self.states[number].values.is_none() {
                self.states[number].values = total.zip(task.estimate(state)?);
            }
            path.push(number);
        }
        Ok(path)
    }

    fn edges(&self, task: &mut Task, path: &[usize]) -> Result<Vec<Edge>, Fault> {
        let mut before_on_path = vec![None; self.states.len()];
        path.windows(2).for_each(|pair| before_on_path[pair[1]] = Some(pair[0]));
        let shows_costs = self.moves.values().any(|(_, cost)| *cost != Number::Integer(1));
        let state = |number| self.states.get_index(number).map_or(Term::NIL, |entry| entry.0.clone());
        let mut edges = Vec::new();
        for (&(from, to), (action, cost)) in &self.moves {
            let role = match (before_on_path[to], self.states[to].parent) {
                (Some(before), _) if before == from => Role::Path,
                (None, Some(parent)) if parent == from => Role::Tree,
                _ if self.states.len() > FEW_STATES || self.states[from].parent == Some(to) => continue,
                _ if from > to && self.moves.contains_key(&(to, from)) => continue,
                _ => Role::Other,
            };
            let action = match action {
                None if task.conventions.named => {
                    task.cheapest_move(&state(from), &state(to))?.and_then(|found| found.0)
                }
                known => known.clone(),
            };
            let label = move_label(action.map(|action| task.abridge(&action)), shows_costs.then_some(*cost));
            edges.push(Edge { from, to, label, role });
        }
        Ok(edges)
    }
}

impl Watcher for DotGraph {
    fn interest(&self) -> Interest {
        if self.is_cut { Interest::Ticks } else { Interest::Moves }
    }

    fn expanding(&mut self, state: &Term, cost: Number, estimate: Number) -> Result<(), Fault> {
        self.expanded += 1;
        self.current = if self.is_cut { None } else { self.states.get_index_of(state) };
        if let Some(current) = self.current {
            self.states[current].order.get_or_insert(self.expanded);
            self.states[current].values.get_or_insert((cost, estimate));
        }
        Ok(())
    }

    fn moved(&mut self, step: Move) {
        let Some(from) = self.current else { return };
        if step.to.subterms().nth(LARGEST_STATE).is_some() {
            return self.is_cut = true;
        }
        let to = match self.states.get_index_of(&step.to) {
            Some(known) => known,
            None if step.queued.is_none() => return,
            None if self.states.len() >= self.most => return self.is_cut = true,
            None => self.states.insert_full(step.to, Visit::default()).0,
        };
        let visit = &mut self.states[to];
        if step.queued.is_some_and(|new| visit.values.is_none_or(|old| new.0.rank() < old.0.rank())) {
            (visit.values, visit.parent) = (step.queued, Some(from));
        }
        if self.moves.get(&(from, to)).is_none_or(|known| step.cost.rank() < known.1.rank()) {
            self.moves.insert((from, to), (step.action, step.cost));
        }
    }
}
