//! `path --batch`: many queries on one set of rules, spread over the cores and printed in order.

use std::collections::BTreeMap;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::answer::Answer;
use super::{Arguments, batch_file};
use crate::cli::failure::{say, warn};
use crate::cli::loaded::{Loaded, machine};
use crate::cli::progress::Progress;
use crate::cli::{Exit, Failure, Output, interrupt, report};
use crate::engine::Program;
use crate::problem::conventions::Conventions;
use crate::problem::{Heuristic, Request, Task, TierReport};
use crate::render::words::{grouped, number};
use crate::render::{self, json};
use crate::search::{Counts, Ending, default_memory};

/// How far the workers may run ahead of a slow reader.
const BACKLOG: usize = 1024;
const PATIENCE: Duration = Duration::from_millis(50);

struct Batch<'a> {
    loaded: &'a Loaded<'a>,
    arguments: &'a Arguments,
    program: Program,
    heuristic: Heuristic,
    /// Each thread's share.
    memory: usize,
}

/// A line's result, ready to print.
struct Reply {
    line: usize,
    text: String,
    exit: Result<Exit, Failure>,
    effort: Option<(Counts, TierReport)>,
}

pub(super) fn run(
    loaded: &Loaded,
    file: &Path,
    text: &str,
    arguments: &Arguments,
    output: &mut Output,
) -> Result<Exit, Failure> {
    let began = Instant::now();
    let lines = batch_file::lines(text);
    let (program, heuristic) = loaded.with_heuristic(arguments.heuristic.as_deref())?;
    // Rules without moves are one error, and not one for each line.
    Conventions::of_moves(&program, arguments.searching.moves.as_deref(), None)?;
    if lines.is_empty() {
        warn(format!("{} holds no queries", file.display()));
    } else if !arguments.strategy.is_shortest() {
        say("note: with this strategy, the paths may not be shortest");
    }
    let threads = arguments.threads.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let threads = threads.min(lines.len()).max(1);
    let memory = arguments.searching.limiting.max_memory.unwrap_or_else(default_memory) / threads;
    let batch = Batch { loaded, arguments, program, heuristic, memory };

    let (next, stop) = (AtomicUsize::new(0), interrupt::flag());
    let (sender, replies) = mpsc::sync_channel(BACKLOG);
    let work = |sender: mpsc::SyncSender<(usize, Reply)>| {
        while !stop.load(Ordering::Relaxed) {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if lines.get(index).is_none_or(|&(line, text)| sender.send((index, batch.reply(line, text))).is_err()) {
                break;
            }
        }
    };
    let (exit, counts, tier) = thread::scope(|scope| {
        for started in 0..threads {
            let (sender, work) = (sender.clone(), &work);
            match thread::Builder::new().spawn_scoped(scope, move || work(sender)) {
                Err(error) if started == 0 => {
                    return Err(Failure::bad_input(format!("cannot start a thread: {error}")));
                }
                Err(_) => break,
                Ok(_) => {}
            }
        }
        drop(sender);
        print_in_order(replies, file, lines.len(), output).inspect_err(|_| stop.store(true, Ordering::Relaxed))
    })?;
    if arguments.searching.stats {
        output.flush()?;
        report::stats(counts, &tier, loaded.loading_time + began.elapsed());
    }
    Ok(exit)
}

/// Gives the highest exit code, and the work of all the lines together.
fn print_in_order(
    replies: Receiver<(usize, Reply)>,
    file: &Path,
    total: usize,
    output: &mut Output,
) -> Result<(Exit, Counts, TierReport), Failure> {
    let (mut highest, mut counts, mut tiers) = (Exit::Done, Counts::default(), TierReport::default());
    let (mut progress, mut waiting, mut printed) = (Progress::beside_output(), BTreeMap::new(), 0);
    let mut flushed = Instant::now();
    while printed < total {
        match replies.recv_timeout(PATIENCE) {
            Ok((index, reply)) => drop(waiting.insert(index, reply)),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        while let Some(reply) = waiting.remove(&printed) {
            let exit = reply.exit.as_ref().map_or_else(|failure| failure.exit, |exit| *exit);
            if exit == Exit::Interrupted {
                break;
            }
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
                tiers.reason = tiers.reason.or(tier.reason);
            }
            (highest, printed) = (highest.max(exit), printed + 1);
        }
        if flushed.elapsed() >= PATIENCE {
            output.flush()?;
            flushed = Instant::now();
            progress
                .show(|_| format!("{} of {} lines", grouped((printed + waiting.len()) as u64), grouped(total as u64)));
        }
    }
    if printed < total {
        return Err(Failure::interrupted().note(format!("{printed} of {total} lines were answered")));
    }
    Ok((highest, counts, tiers))
}

impl Batch<'_> {
    fn reply(&self, line: usize, text: &str) -> Reply {
        let ends = batch_file::fields(text, self.program.operators());
        let (from, to) = *ends.as_ref().unwrap_or(&(text.split('\t').next().unwrap_or(text), None));
        let answered = ends.and_then(|_| self.answer(from, to));
        let text = if self.arguments.searching.json {
            let mut fields = json::object([("line", line.into()), ("from", from.into()), ("to", to.into())]);
            fields.extend(match &answered {
                Ok((task, answer)) => answer.json(task, self.arguments),
                Err(failure) => {
                    json::object([("outcome", outcome(failure).into()), ("message", failure.summary().into())])
                }
            });
            Value::from(fields).to_string()
        } else {
            format!("{from}\t{}\t{}", to.unwrap_or_default(), plain(&answered))
        };
        match answered {
            Ok((task, answer)) => {
                Reply { line, text, exit: answer.exit(&task), effort: Some((answer.counts, answer.tier)) }
            }
            Err(failure) => Reply { line, text, exit: Err(failure), effort: None },
        }
    }

    /// Each line has a fresh machine, so that its result does not depend on the others.
    fn answer(&self, from: &str, to: Option<&str>) -> Result<(Task, Answer), Failure> {
        let mut request = Request { heuristic: self.heuristic, ..self.loaded.request(Some(from), to)? };
        request.budget.memory = Some(self.memory);
        let mut task = Task::new(machine(&self.program), &request)?;
        let answer = Answer::find(&mut task, self.arguments, &mut ())?;
        Ok((task, answer))
    }
}

/// The cost and the path, and then the count if it was asked for; or else a word, and a message.
fn plain(answered: &Result<(Task, Answer), Failure>) -> String {
    let (task, answer) = match answered {
        Ok(answered) => answered,
        Err(failure) => return format!("{}\t{}", outcome(failure), failure.summary()),
    };
    let count = answer.paths.as_ref().map(|paths| match &paths.count {
        Ok(count) => format!("\t{count}"),
        Err(_) => "\tinfinite".into(),
    });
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
