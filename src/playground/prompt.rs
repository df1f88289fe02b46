//! The `?-` prompt of the playground.
//!
//! At a terminal, a query waits for a key after each answer. A worker cannot wait: it hears nothing until it returns.
//! So a query is a future that owns the session, and is polled once for each answer. Between polls its choice points
//! stay on the machine, and asking for the next answer repeats no work and no effect.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use super::{Reply, Request, limits};
use crate::api::{Fault, Query, Route, SearchFailure, Session, Task};
use crate::engine::{Answers, Stop};
use crate::render::answer::bindings;
use crate::render::figure;

thread_local! {
    static PROMPT: RefCell<Option<Prompt>> = const { RefCell::new(None) };
}

struct Prompt {
    /// The rules and the grid that were loaded. Any edit to them begins a new session.
    program: [String; 2],
    state: State,
}

enum State {
    Idle(Box<Session>),
    Answering(Conversation),
}

/// The session that a query has given back, and the query's last words.
type Ending = (Box<Session>, Result<String, Stop>);

/// A query that may have more answers.
struct Conversation {
    future: Pin<Box<dyn Future<Output = Ending>>>,
    exchange: Rc<Exchange>,
}

#[derive(Default)]
struct Exchange {
    answer: Cell<String>,
    is_over: Cell<bool>,
}

pub(super) fn ask(request: &Request, reply: &mut Reply) -> Result<(), Fault> {
    let program = ["rules", "grid"].map(|field| request.text(field).to_owned());
    let session = match PROMPT.take().filter(|prompt| prompt.program == program) {
        Some(prompt) => prompt.state.into_session(),
        None => Box::new(Session::new(&request.load(reply)?, &limits(), route_text)),
    };
    let state = match session.read(request.text("query")) {
        Ok(query) => Conversation::new(session, query).advance(reply),
        Err(mistake) => {
            reply.fail(&mistake.into());
            State::Idle(session)
        }
    };
    PROMPT.set(Some(Prompt { program, state }));
    Ok(())
}

pub(super) fn next(reply: &mut Reply) {
    let advanced = PROMPT.take().map(|prompt| match prompt.state {
        State::Answering(conversation) => Prompt { state: conversation.advance(reply), ..prompt },
        State::Idle(_) => prompt,
    });
    PROMPT.set(advanced);
}

impl State {
    /// Gives up the answers that remain.
    fn into_session(mut self) -> Box<Session> {
        loop {
            match self {
                Self::Idle(session) => return session,
                Self::Answering(conversation) => {
                    conversation.exchange.is_over.set(true);
                    self = conversation.advance(&mut Reply::default());
                }
            }
        }
    }
}

impl Conversation {
    fn new(mut session: Box<Session>, query: Query) -> Self {
        let exchange = Rc::<Exchange>::default();
        let shared = Rc::clone(&exchange);
        let future = Box::pin(async move {
            let last = each_answer(session.begin(&query), &query, &shared).await;
            (session, last)
        });
        Self { future, exchange }
    }

    /// Runs to the next answer, or to the end.
    fn advance(mut self, reply: &mut Reply) -> State {
        let Poll::Ready((mut session, last)) = self.future.as_mut().poll(&mut Context::from_waker(Waker::noop()))
        else {
            (reply.text, reply.has_more) = (self.exchange.answer.take(), true);
            return State::Answering(self);
        };
        let flushed = session.machine.flush();
        match (flushed.and(last), session.take_failure()) {
            (Ok(answer), _) => reply.text = answer + ".",
            (Err(Stop::Halt(_)), _) => {}
            (Err(_), Some(SearchFailure::Stopped(task, stop, counts))) => reply.stop(&task, &stop, counts),
            (Err(_), Some(SearchFailure::Fault(fault))) => reply.fail(&fault),
            (Err(stop), None) => reply.fail(&stop.into()),
        }
        State::Idle(session)
    }
}

/// Pauses at each answer but the last, which it gives.
async fn each_answer(mut answers: Answers<'_>, query: &Query, exchange: &Exchange) -> Result<String, Stop> {
    while !exchange.is_over.get() && answers.next()? {
        let (values, goals) = answers.terms_and_goals()?;
        let answer = bindings(&query.clause.variable_names, &values, &goals, answers.machine().program().operators());
        if !answers.may_have_more() {
            return Ok(answer);
        }
        answers.machine().flush()?;
        exchange.answer.set(answer);
        let mut has_paused = false;
        poll_fn(|_| if std::mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending }).await;
    }
    Ok("false".into())
}

fn route_text(task: &mut Task, route: &Route) -> Result<String, Fault> {
    let mut text = Vec::new();
    figure::text(&mut text, task, route, false, &mut Vec::new())?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}
