//! The buttons of the playground.

use std::num::NonZeroUsize;
use std::time::Duration;

use super::{Reply, Request, limits, progress};
use crate::api::{self, Aim, Counts, Ending, Fault, Limit, PathAnswer, PathOptions, Question, Recorder, Rules};
use crate::api::{STRATEGIES, Streams, Task, Tier, Watcher, Watchers};
use crate::render::replay::{Recorded, Replay};
use crate::render::words::{counted, number};
use crate::render::{self, route};
use crate::syntax::Diagnostic;
use crate::term::Number;

/// How long directives may run while the user is only typing.
const LINTING_TIME: Duration = Duration::from_secs(1);

struct Progress;

impl Watcher for Progress {
    fn tick(&mut self, counts: Counts, lower_bound: Option<Number>) {
        let bound = lower_bound.map(|bound| format!(", cost at least {}", number(bound))).unwrap_or_default();
        progress(&format!("{} expanded{bound}", counted(counts.expanded, "state")));
    }
}

/// Loads the rules for the sake of their messages.
pub(super) fn lint(request: &Request, reply: &mut Reply) -> Result<(), Fault> {
    let limits = limits().timeout(LINTING_TIME);
    match Rules::empty(Streams::default()).extended(&request.sources()?, &limits, &mut reply.warnings) {
        Err(fault) if fault.limit().is_none() => Err(fault),
        _ => Ok(()),
    }
}

/// Searches with the chosen strategy, and again with its rival if there is one.
pub(super) fn path(request: &Request, reply: &mut Reply) -> Result<(), Fault> {
    let (rules, question) = asked(request, reply)?;
    let mut replay = Replay::default();
    for (turn, name) in ["strategy", "rival"].into_iter().filter_map(|field| request.filled(field)).enumerate() {
        let known = STRATEGIES.iter().find(|known| known.0 == name);
        let (_, strategy) = *known.ok_or_else(|| Diagnostic::error(format!("there is no strategy `{name}`")))?;
        let (mut task, mut recorder) = (rules.task(&question, Aim::Goal)?, Recorder::capped());
        let options = PathOptions { strategy, ..PathOptions::default() };
        let answer = api::path(&mut task, options, &mut Watchers::of(&mut Progress).and(Some(&mut recorder)))?;
        if turn == 0 {
            caution(&task, &question, reply);
            tell(&task, &answer, reply)?;
        }
        let recorded = Recorded::path(&task, &answer, &recorder);
        reply.warnings.extend(replay.add(&mut task, &recorded));
    }
    reply.replay = Some(replay.into_json());
    Ok(())
}

/// Its search is in no order that a replay could follow, so the viewer shows the path alone.
pub(super) fn solve(request: &Request, reply: &mut Reply) -> Result<(), Fault> {
    let (rules, question) = asked(request, reply)?;
    let mut task = rules.task(&question, Aim::Goal)?;
    caution(&task, &question, reply);
    let answer = api::solve(&mut task, Some(NonZeroUsize::MIN), &mut Progress)?;
    tell(&task, &answer, reply)?;
    reply.text = format!("{}\n\n{}", reply.text.trim_end(), answer.method().join("\n"));
    if answer.route().is_some() {
        let (mut replay, unwatched) = (Replay::default(), Recorder::capped());
        let recorded = Recorded::path(&task, &answer, &unwatched);
        reply.warnings.extend(replay.add(&mut task, &recorded));
        let mut replay = replay.into_json();
        let search = &mut replay["searches"][0];
        search["name"] = "A cheapest path".into();
        search["expanded"] = 0.into();
        reply.replay = Some(replay);
    }
    Ok(())
}

pub(super) fn check(request: &Request, reply: &mut Reply) -> Result<(), Fault> {
    let (rules, question) = asked(request, reply)?;
    let mut task = rules.task(&question, Aim::GoalIfAny)?;
    let checked = api::check(&mut task, None, &mut reply.warnings, &mut Progress)?;
    let mut text = Vec::new();
    render::check::print(&mut text, &checked, false)?;
    reply.text = String::from_utf8_lossy(&text).into_owned();
    reply.marks.extend(checked.findings.iter().map(|finding| finding.diagnostic.clone()));
    if let Some(stop) = checked.stop.as_ref().filter(|stop| stop.limit == Limit::Inferences) {
        reply.stop(&task, stop, checked.counts);
    }
    Ok(())
}

pub(super) fn explain(request: &Request, reply: &mut Reply) -> Result<(), Fault> {
    let (rules, question) = asked(request, reply)?;
    let explanation = api::explain(&mut rules.task(&question, Aim::GoalIfAny)?)?;
    reply.text = render::explain::text(&explanation, false);
    Ok(())
}

/// The rules with their heuristic, and what the form asks of them.
fn asked(request: &Request, reply: &mut Reply) -> Result<(Rules, Question), Fault> {
    let rules = request.load(reply)?.with_heuristic(request.filled("heuristic"), &limits(), &mut reply.warnings)?;
    let tier = if request.0["inEngine"] == true { Tier::Engine } else { Tier::Auto };
    let question = Question { limits: limits(), tier, ..Question::default() };
    let question = rules.between(request.filled("from"), request.filled("to"), question)?;
    Ok((rules, question))
}

fn caution(task: &Task, question: &Question, reply: &mut Reply) {
    reply.warnings.extend(task.cautions());
    reply.warnings.extend(question.ignored_start(task, "the command's --all-starts"));
}

/// The answer in words. The viewer draws it.
fn tell(task: &Task, answer: &PathAnswer, reply: &mut Reply) -> Result<(), Fault> {
    match &answer.ending {
        Ending::Found(found) => {
            let mut states = Vec::new();
            route::states(&mut states, task, found)?;
            let remark = render::path::remark(task, answer, false).unwrap_or_default();
            reply.text = format!("{}{}\n{remark}", String::from_utf8_lossy(&states), route::length(found));
        }
        Ending::Unreachable => reply.text = render::path::no_path(task, answer),
        Ending::Stopped(stop) => reply.stop(task, stop, answer.counts),
    }
    Ok(())
}
