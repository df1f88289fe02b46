//! `--batch`: many queries on one set of rules, spread over the cores and printed in order.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::batch_file;
use crate::api::{self, Aim, Counts, Ending, Fault, Limits, PathAnswer, Question, Replies, Rules, Task, TierReport};
use crate::cli::failure::warn;
use crate::cli::loaded::{Loaded, print_warnings};
use crate::cli::options::Searching;
use crate::cli::progress::Progress;
use crate::cli::{Exit, Failure, Output, interrupt, report};
use crate::render::words::{grouped, number};
use crate::render::{self, json};
use crate::syntax::{printable, read_term};

const PATIENCE: Duration = Duration::from_millis(50);
/// How many lines are tried for a task by which the rules can be judged, and for how long each.
const LINES_FOR_CAUTIONS: usize = 20;
const TRIAL_TIME: Duration = Duration::from_secs(1);

/// What is asked of each line.
pub(in crate::cli) struct Asking<'a> {
    pub(in crate::cli) options: &'a Searching,
    pub(in crate::cli) heuristic: Option<&'a str>,
    pub(in crate::cli) threads: Option<NonZeroUsize>,
    pub(in crate::cli) search: &'a (dyn Fn(&mut Task) -> Result<PathAnswer, Fault> + Sync),
}

struct Batch<'a> {
    loaded: &'a Loaded<'a>,
    asking: &'a Asking<'a>,
    /// With the heuristic chosen.
    rules: Rules,
}

/// A line's result, ready to print.
struct Reply {
    line: usize,
    text: String,
    exit: Result<Exit, Failure>,
    effort: Option<(Counts, TierReport)>,
}

pub(in crate::cli) fn run(
    loaded: &Loaded,
    file: &Path,
    text: &str,
    asking: &Asking,
    output: &mut Output,
) -> Result<Exit, Failure> {
    let began = Instant::now();
    let rules = loaded.with_heuristic(asking.heuristic)?;
    // Rules without moves are one error, and not one for each line.
    rules.require_moves(asking.options.moves.as_deref())?;
    let lines = batch_file::queries(text, &rules, asking.options.moves.as_deref());
    if lines.is_empty() {
        warn(format!("{} holds no queries", file.display()));
    }
    let batch = Batch { loaded, asking, rules };
    // What is ignored of the rules is the same for every line.
    let first_task = lines.iter().take(LINES_FOR_CAUTIONS).find_map(|(_, text)| batch.trial_task(text).ok());
    first_task.iter().for_each(|task| print_warnings(&task.cautions()));
    let reply = |(line, text): &batch_file::Line, limits: &Limits| batch.reply(*line, text, limits);
    // A reader that has gone must not wait for the searches that are running.
    let abandon = |_: &Failure| interrupt::flag().store(true, Ordering::Relaxed);
    let mut highest = Exit::Done;
    let print =
        |replies: Replies<Reply>| print_in_order(replies, file, lines.len(), &mut highest, output).inspect_err(abandon);
    let limits = asking.options.limiting.limits();
    let (counts, tier) = api::batch(&lines, asking.threads, &limits, reply, print).map_err(|failure| {
        // A reader that has gone does not make a bad line good, even one that was never reached.
        let is_bad = failure.exit == Exit::Done && batch.has_bad_line(&lines);
        failure.at_least(highest.max(if is_bad { Exit::BadInput } else { Exit::Done }))
    })?;
    if asking.options.stats {
        output.flush()?;
        report::stats(counts, &tier, loaded.loading_time + began.elapsed());
    }
    Ok(highest)
}

/// Keeps the highest exit code, and gives the work of all the lines together.
fn print_in_order(
    mut replies: Replies<Reply>,
    file: &Path,
    total: usize,
    highest: &mut Exit,
    output: &mut Output,
) -> Result<(Counts, TierReport), Failure> {
    let (mut counts, mut tiers) = (Counts::default(), TierReport::default());
    let (mut progress, mut printed) = (Progress::beside_output(), 0);
    let mut flushed = Instant::now();
    'batch: while let Some(ready) = replies.wait(PATIENCE) {
        for reply in ready {
            let exit = reply.exit.as_ref().map_or_else(|failure| failure.exit, |exit| *exit);
            if exit == Exit::Interrupted {
                break 'batch;
            }
            *highest = exit.max(*highest);
            writeln!(output, "{}", reply.text)?;
            if let Err(failure) = reply.exit {
                output.flush()?;
                progress.aside(|| failure.note(format!("the query is at {}:{}", file.display(), reply.line)).report());
            }
            if let Some((more, tier)) = reply.effort {
                counts.expanded += more.expanded;
                counts.states += more.states;
                counts.memory = counts.memory.max(more.memory);
                tiers.native |= tier.native;
                tiers.compile_time += tier.compile_time;
                tiers.lost_time += tier.lost_time;
                tiers.reason = tiers.reason.or(tier.reason);
            }
            printed += 1;
        }
        if flushed.elapsed() >= PATIENCE {
            output.flush()?;
            flushed = Instant::now();
            progress.show(|_| format!("{} of {} lines", grouped(replies.answered() as u64), grouped(total as u64)));
        }
    }
    if printed < total {
        return Err(Failure::interrupted().note(format!("{printed} of {total} lines were answered")));
    }
    Ok((counts, tiers))
}

impl Batch<'_> {
    fn reply(&self, line: usize, text: &str, limits: &Limits) -> Reply {
        let ends = batch_file::fields(text, self.rules.operators());
        let (from, to) = *ends.as_ref().unwrap_or(&(text.split('\t').next().unwrap_or(text), None));
        let answered = ends.and_then(|_| self.answer(from, to, limits));
        let text = if self.asking.options.json {
            let mut fields = json::object([("line", line.into()), ("from", from.into()), ("to", to.into())]);
            fields.extend(match &answered {
                Ok((task, answer)) => render::path::json(task, answer),
                Err(failure) => {
                    json::object([("outcome", outcome(failure).into()), ("message", failure.summary().into())])
                }
            });
            Value::from(fields).to_string()
        } else {
            format!("{}\t{}\t{}", printable(from), printable(to.unwrap_or_default()), plain(&answered))
        };
        match answered {
            Ok((task, answer)) => {
                Reply { line, text, exit: report::exit(&task, &answer), effort: Some((answer.counts, answer.tier)) }
            }
            Err(failure) => Reply { line, text, exit: Err(failure), effort: None },
        }
    }

    /// A line's task, for a look at it and not for a search.
    fn trial_task(&self, text: &str) -> Result<Task, Failure> {
        let (from, to) = batch_file::fields(text, self.rules.operators())?;
        let question = Question { limits: Limits::new().timeout(TRIAL_TIME), ..self.loaded.question(Some(from), to)? };
        Ok(self.rules.task(&question, Aim::Goal)?)
    }

    /// Whether any line cannot be read or, as far as a moment's look shows, asks for a state that there is not.
    fn has_bad_line(&self, lines: &[batch_file::Line]) -> bool {
        let operators = self.rules.operators();
        let reads = |state: &str| self.rules.is_data_atom(state) || read_term(state, operators).is_ok();
        let is_unreadable = |(_, text): &&batch_file::Line| {
            !batch_file::fields(text, operators).is_ok_and(|(from, to)| reads(from) && to.is_none_or(reads))
        };
        let is_bad =
            |(_, text): &batch_file::Line| self.trial_task(text).is_err_and(|failure| failure.exit == Exit::BadInput);
        lines.iter().find(is_unreadable).is_some_and(is_bad) || {
            let began = Instant::now();
            lines.iter().take_while(|_| began.elapsed() < TRIAL_TIME).any(is_bad)
        }
    }

    /// Each line has a fresh machine, so that its result does not depend on the others.
    fn answer(&self, from: &str, to: Option<&str>, limits: &Limits) -> Result<(Task, PathAnswer), Failure> {
        let question = Question { limits: limits.clone(), ..self.loaded.question(Some(from), to)? };
        let mut task = self.rules.task(&question, Aim::Goal)?;
        let answer = (self.asking.search)(&mut task)?;
        Ok((task, answer))
    }
}

/// The cost and the path, and then the count if it was asked for; or else a word, and a message.
fn plain(answered: &Result<(Task, PathAnswer), Failure>) -> String {
    let (task, answer) = match answered {
        Ok(answered) => answered,
        Err(failure) => return format!("{}\t{}", outcome(failure), failure.summary()),
    };
    let count = answer.paths.as_ref().map(|paths| match &paths.count {
        Ok(count) => format!("\t{count}"),
        Err(_) => "\tinfinite".into(),
    });
    let count = count.or_else(|| (!answer.on_paths.is_empty()).then(|| format!("\t{}", answer.on_paths.len())));
    match &answer.ending {
        Ending::Found(route) => {
            format!("{}\t{}{}", number(route.cost), render::route::line(task, route), count.unwrap_or_default())
        }
        Ending::Unreachable => "unreachable".into(),
        Ending::Stopped(_) => "stopped".into(),
    }
}

fn outcome(failure: &Failure) -> &'static str {
    if failure.exit >= Exit::Stopped { "stopped" } else { "error" }
}
