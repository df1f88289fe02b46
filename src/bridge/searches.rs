//! The commands on rules.

use std::num::NonZeroUsize;

use super::{Loaded, Reply, Request, strategy};
use crate::api::{self, Aim, Board, Counts, DistanceOptions, Ending, Fault, Guide, Numbering, PathAnswer, PathOptions};
use crate::api::{Recorder, Region, Route, Scale, Stop, Task, TourEnding, Wanted, Watcher};
use crate::render::json::{self, Object};
use crate::render::replay::{Recorded, Replay};
use crate::render::words::{counted, number};
use crate::render::{self, figure, histogram, svg};
use crate::syntax::Diagnostic;
use crate::term::{self, Number};
use crate::{Error, Rules, Term};

/// A heuristic of the caller's own.
type Estimate<'a> = Option<&'a mut dyn FnMut(Term) -> f64>;

/// What `distances` gives besides the number of states at each distance.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Nothing.
    Counts,
    /// Each state, with its distance.
    States,
    /// Each square of the board that was reached, and a picture.
    Picture,
}

impl Loaded {
    /// A shortest path and, if `count` is set, the number of them.
    pub fn path(
        &self,
        request: &Request,
        strategy_name: &str,
        count: bool,
        estimate: Estimate,
    ) -> Result<Reply, Error> {
        let (strategy, mut warnings) = (strategy(strategy_name)?, Vec::new());
        if count && (strategy != crate::Strategy::BestFirst || estimate.is_some()) {
            return Err(Error::bad_input("counting needs best-first search, and a heuristic from the rules"));
        }
        let (_, mut task) = self.task(request, Aim::Goal, &mut warnings)?;
        let options = PathOptions { strategy, wanted: if count { Wanted::Count } else { Wanted::One } };
        let answer = search(&mut task, options, estimate, &mut ())?;
        Ok(path_reply(&task, &answer, &warnings))
    }

    /// A cheapest path, by whatever means is quickest.
    pub fn solve(&self, request: &Request, threads: Option<NonZeroUsize>) -> Result<Reply, Error> {
        let mut warnings = Vec::new();
        let (_, mut task) = self.task(request, Aim::Goal, &mut warnings)?;
        let answer = api::solve(&mut task, threads, &mut ())?;
        Ok(path_reply(&task, &answer, &warnings))
    }

    /// A page that replays a search by each of the strategies.
    pub fn replay(&self, request: &Request, strategies: &[String], mut estimate: Estimate) -> Result<Reply, Error> {
        let (mut replay, mut warnings) = (Replay::default(), Vec::new());
        for name in strategies {
            let options = PathOptions { strategy: strategy(name)?, wanted: Wanted::One };
            warnings.clear();
            let ((_, mut task), mut recorder) = (self.task(request, Aim::Goal, &mut warnings)?, Recorder::capped());
            let answer =
                search(&mut task, options, estimate.as_mut().map(|estimate| &mut **estimate as _), &mut recorder)?;
            let recorded = Recorded::path(&task, &answer, &recorder);
            warnings.extend(replay.add(&mut task, &recorded));
        }
        Ok(Reply::new(Object::new(), replay.into_page(), &warnings))
    }

    /// A path that was found before, as SVG or else as the command line prints it.
    pub fn draw(&self, request: &Request, path: [Vec<Term>; 2], cost: &Term, as_svg: bool) -> Result<Reply, Error> {
        let (_, mut task) = self.task(request, Aim::Everything, &mut Vec::new())?;
        let [states, actions] = path.map(|terms| terms.into_iter().map(|term| term.0).collect::<Vec<_>>());
        let cost =
            cost.0.as_number().filter(|_| !states.is_empty()).ok_or_else(|| Error::bad_input("this is no path"))?;
        let route = Route {
            actions: (actions.len() + 1 == states.len() && task.conventions.named).then_some(actions),
            states,
            cost,
        };
        let (mut text, mut warnings) = (Vec::new(), Vec::new());
        if as_svg {
            let title = figure::title(&task, &route);
            text = figure::picture(&mut task, &route, &Region::default(), &title, &mut warnings)?.into_bytes();
        } else {
            figure::text(&mut text, &mut task, &route, false, &mut warnings)?;
        }
        Ok(Reply::new(Object::new(), String::from_utf8_lossy(&text).into_owned(), &warnings))
    }

    /// How far every reachable state is from the start.
    pub fn distances(&self, request: &Request, detail: Detail, threads: Option<NonZeroUsize>) -> Result<Reply, Error> {
        let (mut warnings, mut states, mut distances) = (Vec::new(), Vec::new(), Vec::new());
        let (rules, mut task) = self.task(request, Aim::Everything, &mut warnings)?;
        let mut keep = |state: &term::Term, distance: Number| {
            states.push(state.clone());
            distances.push(distance.into());
            Ok(())
        };
        let options =
            DistanceOptions { on_board: detail == Detail::Picture, scale: Scale { threads, ..Scale::default() } };
        let found =
            api::distances(&rules, &mut task, &options, (detail == Detail::States).then_some(&mut keep), &mut ())?;
        let spread = &found.spread;
        let mut fields = spread.stop.as_ref().map_or_else(|| json::outcome("complete"), json::stopped);
        let layers = spread.layers.iter().map(|&(distance, size)| vec![json::number(distance), size.into()]);
        fields.extend(json::object([("histogram", layers.collect()), ("tier", json::tier(&found.tier))]));
        let mut picture = Vec::new();
        if detail == Detail::Picture {
            task.lift_deadline();
            let title = format!("Distances from {}", render::path::origin(&task));
            let distance = |row, column| found.squares.get(&(row, column)).copied();
            match task.board {
                Some(Board { rows, columns }) => {
                    let squares = found
                        .squares
                        .iter()
                        .map(|(square, distance)| serde_json::json!([square.0, square.1, distance]));
                    fields
                        .extend(json::object([("board", vec![rows, columns].into()), ("squares", squares.collect())]));
                    svg::heat_map(&mut picture, rows, columns, &distance, &task.terrain(), &title)
                }
                None => svg::histogram(&mut picture, &histogram::bars(&spread.layers), &title),
            }
            .map_err(Fault::from)?;
        }
        let reply = Reply::new(fields, String::from_utf8_lossy(&picture).into_owned(), &warnings);
        Ok(reply.with("states", states).with("distances", distances))
    }

    /// A path through every reachable state or, if `count` is set, the number of them.
    pub fn tour(&self, request: &Request, is_closed: bool, count: bool) -> Result<Reply, Error> {
        let (_, mut task) = self.task(request, Aim::Everything, &mut Vec::new())?;
        let toured = api::tour(&mut task, is_closed, count, &mut ())?;
        let text = match (&toured.ending, render::tour::refusal(&task, &toured, is_closed)) {
            (_, Some(refusal)) => format!("No tour: {refusal}."),
            (TourEnding::Counted(count), _) => counted(*count, "tour"),
            (TourEnding::Stopped(stop), _) => stopped(&task, stop, toured.counts),
            _ => String::new(),
        };
        let reply = Reply::new(render::tour::json(&task, &toured, is_closed, count), text, &[]);
        Ok(with_route(reply, if let TourEnding::Found(route) = &toured.ending { Some(route) } else { None }))
    }

    /// Faults in the moves and the heuristic. `board` has the rows, the columns and the number of the first square.
    pub fn check(&self, request: &Request, board: Option<(u64, u64, i64)>) -> Result<Reply, Error> {
        let (question, mut warnings) = (request.question()?, self.warnings.clone());
        let rules = self.rules.with_heuristic(request.heuristic.as_deref(), &request.limits, &mut warnings)?;
        let mut task = rules.task(&question, Aim::GoalIfAny)?;
        let numbering = board.map(|(rows, columns, first)| Numbering { board: Board { rows, columns }, first });
        let (checked, mut text) = (api::check(&mut task, numbering, &mut warnings, &mut ())?, Vec::new());
        render::check::print(&mut text, &checked, false).map_err(Fault::from)?;
        let reply = Reply::new(render::check::json(&task, &checked), String::from_utf8_lossy(&text).into_owned(), &[]);
        Ok(reply.with("culprits", checked.findings.into_iter().filter_map(|finding| finding.state)))
    }

    fn task(&self, request: &Request, aim: Aim, warnings: &mut Vec<Diagnostic>) -> Result<(Rules, Task), Error> {
        let question = request.question()?;
        let rules = self.rules.with_heuristic(request.heuristic.as_deref(), &request.limits, warnings)?;
        warnings.extend(request.moves.as_deref().and_then(|goal| rules.ignored_variable(goal)));
        let task = rules.task(&question, aim)?;
        warnings.extend(task.cautions().into_iter().chain(question.ignored_start(&task, "all_starts=True")));
        Ok((rules, task))
    }
}

fn search(
    task: &mut Task,
    options: PathOptions,
    estimate: Estimate,
    watcher: &mut dyn Watcher,
) -> Result<PathAnswer, Fault> {
    let Some(estimate) = estimate else { return api::path(task, options, watcher) };
    let guide: Guide = &mut |state| estimate(Term(state));
    api::guided_path(task, options.strategy, guide, watcher)
}

fn path_reply(task: &Task, answer: &PathAnswer, warnings: &[Diagnostic]) -> Reply {
    let text = match &answer.ending {
        Ending::Found(_) => render::path::remark(task, answer, false).unwrap_or_default(),
        Ending::Unreachable => render::path::no_path(task, answer),
        Ending::Stopped(stop) => stopped(task, stop, answer.counts),
    };
    with_route(Reply::new(render::path::json(task, answer), text, warnings), answer.route())
}

fn with_route(reply: Reply, route: Option<&Route>) -> Reply {
    let states = route.iter().flat_map(|route| &route.states);
    let actions = route.iter().flat_map(|route| route.actions.iter().flatten());
    reply.with("states", states.cloned()).with("actions", actions.cloned())
}

pub(super) fn stopped(task: &Task, stop: &Stop<term::Term, Number>, counts: Counts) -> String {
    let bound = stop.lower_bound.map(|bound| format!(", with a lower bound of {}", number(bound)));
    let progress = format!(
        "The search stopped at a limit after {}{}.",
        counted(counts.expanded, "expanded state"),
        bound.unwrap_or_default()
    );
    task.exceeded.as_ref().map_or(progress.clone(), |exceeded| format!("{exceeded}\n{progress}"))
}
