//! The record of some searches, and the page that replays it.
//!
//! `playground/viewer/replay.ts` describes the JSON. The script and style sheet beside this file are bundled from that
//! folder and committed, so that building the crate needs no node.

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::figure::Artist;
use super::json::{self, Object};
use super::svg::escaped;
use super::words::{counted, grouped};
use crate::api::{Expansion, PathAnswer, Recorder, Trial, Valued};
use crate::problem::{Route, Task};
use crate::search::{Cost, Ending, Strategy};
use crate::syntax::Diagnostic;
use crate::term::{Number, Term};

/// How many are kept of the starts and of the states of a path, and how many terms such a state may have.
const MOST_STATES: usize = 20_000;
const LARGEST_STATE: usize = 100_000;
/// Once the drawings have this many cells, further states are shown as text.
const MOST_CELLS: usize = 1_000_000;

/// A search that has ended, with the recorder that watched it.
pub(crate) struct Recorded<'a> {
    name: String,
    strategy: Strategy,
    ending: &'a Ending<Route, Term, Number>,
    expanded: u64,
    recorder: &'a Recorder,
}

impl<'a> Recorded<'a> {
    /// The search of `path`.
    pub(crate) fn path(task: &Task, answer: &'a PathAnswer, recorder: &'a Recorder) -> Self {
        let strategy = answer.options.strategy;
        let heuristic = task.conventions.heuristic_predicate.filter(|_| task.conventions.heuristic.is_some());
        let name = name(strategy, heuristic.map_or("zero", |(name, _)| name.name()));
        Self { name, strategy, ending: &answer.ending, expanded: answer.counts.expanded, recorder }
    }

    /// One search of `compare`.
    pub(crate) fn trial(trial: &'a Trial, recorder: &'a Recorder) -> Self {
        let (strategy, report) = (trial.strategy.1, &trial.report);
        let name = name(strategy, &trial.heuristic);
        Self { name, strategy, ending: &report.ending, expanded: report.counts.expanded, recorder }
    }

    fn route(&self) -> Option<&Route> {
        if let Ending::Found(route) = self.ending { Some(route) } else { None }
    }
}

/// Searches of one problem. They share their states, so that each has the same place in every picture.
#[derive(Default)]
pub(crate) struct Replay {
    title: String,
    board: Option<Value>,
    states: IndexMap<Term, Object>,
    searches: Vec<Value>,
    cells: usize,
    artist: Artist,
}

impl Replay {
    /// Gives a warning where the rules could not draw a state.
    pub(crate) fn add(&mut self, task: &mut Task, search: &Recorded<'_>) -> Option<Diagnostic> {
        task.lift_deadline();
        if self.searches.is_empty() {
            (self.title, self.board) = (title(task, search.route()), board(task));
        }
        let (steps, route) = (&search.recorder.steps, search.route());
        let starts: Vec<Term> = task.starts().take(MOST_STATES).cloned().collect();
        let starts: Vec<Value> = starts.iter().map(|start| self.start(task, start, search.strategy)).collect();
        // The path comes before the steps, so that its states are the last to go without a drawing.
        let states = route.iter().flat_map(|route| &route.states).take(MOST_STATES);
        let states = states.take_while(|state| state.subterms().nth(LARGEST_STATE).is_none());
        let path: Vec<usize> = states.map(|state| self.number(task, state)).collect();
        let actions = route.iter().flat_map(|route| route.actions.iter().flatten()).take(path.len());
        let actions: Vec<String> = actions.map(|action| task.abridge(action)).collect();
        let steps: Vec<Object> = steps.iter().map(|step| self.step(task, step)).collect();
        let (order, bounded) = match search.strategy {
            Strategy::BestFirst | Strategy::Dijkstra => ("total", None),
            Strategy::Greedy => ("estimate", None),
            Strategy::BreadthFirst => ("oldest", None),
            Strategy::DepthFirst => ("newest", None),
            Strategy::Ida => ("newest", Some("total")),
            Strategy::IterativeDeepening => ("newest", Some("moves")),
        };
        let mut fields = json!({
            "name": search.name,
            "order": order,
            "bounded": bounded,
            "starts": starts,
            "expanded": search.expanded,
            "isPathWhole": route.is_some_and(|route| route.states.len() == path.len()),
            "path": path,
            "actions": actions,
            "result": result(search),
        });
        fields["steps"] = steps.into();
        self.searches.push(fields);
        self.artist.take_warning()
    }

    pub(crate) fn into_json(self) -> Value {
        // A state that is off the board could not be shown on it.
        let board = self.board.filter(|_| self.states.values().all(|state| state.contains_key("square")));
        let (states, searches) = (self.states.into_values().collect(), self.searches.into());
        json::object([
            ("title", self.title.into()),
            ("board", board.into()),
            ("states", states),
            ("searches", searches),
        ])
        .into()
    }

    /// One file of HTML, which fetches nothing.
    pub(crate) fn into_page(self) -> String {
        let title = escaped(&self.title);
        // Only a `<` can end the element that holds the record.
        let record = self.into_json().to_string().replace('<', "\\u003c");
        let (style, script) = (include_str!("viewer.css"), include_str!("viewer.js"));
        format!(
            r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<main><h1>{title}</h1><noscript>The replay needs JavaScript.</noscript></main>
<script type="application/json" id="replay">{record}</script>
<script>{script}</script>
</body>
</html>
"#
        )
    }

    fn start(&mut self, task: &mut Task, start: &Term, strategy: Strategy) -> Value {
        let estimate = strategy.uses_heuristic().then(|| task.estimate(start).ok().flatten()).flatten();
        self.valued(
            task,
            &Valued { state: start.clone(), cost: Number::ZERO, estimate: estimate.unwrap_or(Number::ZERO) },
        )
    }

    fn step(&mut self, task: &mut Task, step: &Expansion) -> Object {
        let state = self.number(task, &step.of.state).into();
        let mut fields = json::object([("state", state), ("g", finite(step.of.cost)), ("h", finite(step.of.estimate))]);
        fields.extend(step.bound.filter(|_| step.begins_round).map(|bound| ("bound".into(), finite(bound))));
        fields.insert("queued".into(), step.queued.iter().map(|next| self.valued(task, next)).collect());
        if !step.beyond.is_empty() {
            fields.insert("beyond".into(), step.beyond.iter().map(|next| self.valued(task, next)).collect());
        }
        if !step.known.is_empty() {
            let known = step.known.iter().map(|(state, cost)| json!([self.number(task, state), finite(*cost)]));
            fields.insert("known".into(), known.collect());
        }
        fields
    }

    fn valued(&mut self, task: &mut Task, valued: &Valued) -> Value {
        json!([self.number(task, &valued.state), finite(valued.cost), finite(valued.estimate)])
    }

    /// The index of a state, which is described when it is first met.
    fn number(&mut self, task: &mut Task, state: &Term) -> usize {
        if let Some(number) = self.states.get_index_of(state) {
            return number;
        }
        let mut fields = json::object([("text", task.abridge(state).into())]);
        if let Ok(Some((row, column))) = task.square(state) {
            fields.insert("square".into(), json!([row, column]));
        }
        if self.cells < MOST_CELLS
            && let Some(drawing) = self.artist.draw(task, state)
        {
            self.cells += drawing.iter().map(Vec::len).sum::<usize>();
            fields.insert("drawing".into(), drawing.into());
        }
        self.states.insert_full(state.clone(), fields).0
    }
}

fn name(strategy: Strategy, heuristic: &str) -> String {
    let name = match strategy {
        Strategy::BestFirst => "A*",
        Strategy::Dijkstra => "Dijkstra's algorithm",
        Strategy::Greedy => "Greedy search",
        Strategy::BreadthFirst => "Breadth-first search",
        Strategy::DepthFirst => "Depth-first search",
        Strategy::Ida => "IDA*",
        Strategy::IterativeDeepening => "Iterative deepening",
    };
    match heuristic {
        _ if !strategy.uses_heuristic() => name.into(),
        "heuristic" => format!("{name} with the rules' heuristic"),
        "zero" => format!("{name} with no heuristic"),
        _ => format!("{name} with {heuristic}"),
    }
}

fn title(task: &Task, route: Option<&Route>) -> String {
    let goal = route.and_then(|route| route.states.last()).or(task.conventions.goal_state.as_ref());
    let goal = goal.map_or("a goal".into(), |goal| task.abridge(goal));
    format!("From {} to {goal}", task.abridge(&task.start))
}

fn board(task: &mut Task) -> Option<Value> {
    let (board, terrain) = (task.board?, task.terrain());
    let labels: Value = terrain.labels.iter().map(|((row, column), label)| json!([row, column, label])).collect();
    Some(json!({ "rows": board.rows, "columns": board.columns, "walls": terrain.walls, "labels": labels }))
}

fn result(search: &Recorded<'_>) -> String {
    match search.ending {
        Ending::Found(route) => {
            let expanded = counted(search.expanded, "state");
            format!("Found a path of {}, after expanding {expanded}.", super::route::length(route))
        }
        Ending::Unreachable => "There is no path.".into(),
        Ending::Stopped(_) => format!("Stopped after {} steps, with no path yet.", grouped(search.expanded)),
    }
}

/// JSON has no infinity, so the largest float stands for it.
fn finite(number: Number) -> Value {
    match number {
        Number::Float(value) => value.get().clamp(f64::MIN, f64::MAX).into(),
        Number::Integer(value) => value.into(),
    }
}
