//! Where a search begins.

/// One state or several, all distinct and each at no cost. Among equally good ones, the earlier is tried first.
#[derive(Clone, Debug)]
pub(crate) struct Starts<State>(Vec<State>);

impl<State> Starts<State> {
    pub(crate) fn new(first: State, others: impl IntoIterator<Item = State>) -> Self {
        Self(std::iter::once(first).chain(others).collect())
    }

    pub(crate) fn first(&self) -> &State {
        &self.0[0]
    }

    pub(crate) fn all(&self) -> &[State] {
        &self.0
    }
}

impl<State> From<State> for Starts<State> {
    fn from(start: State) -> Self {
        Self(vec![start])
    }
}
