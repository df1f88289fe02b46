//! A path whose tail can be turned round in the square root of its length.

const ABSENT: u32 = u32::MAX;

/// The states lie in an array, and the path is a list of strands of that array, each read forwards or backwards.
pub(super) struct Rope {
    states: Vec<u32>,
    /// Each state's place in `states`.
    places: Vec<u32>,
    strands: Vec<Strand>,
}

/// The places of a strand's ends, in the order of the path.
#[derive(Clone, Copy)]
struct Strand {
    first: u32,
    last: u32,
}

impl Strand {
    fn after(self, place: u32) -> u32 {
        if self.first < self.last { place + 1 } else { place - 1 }
    }
}

impl Rope {
    /// The path that holds only state 0, of `size` states.
    pub(super) fn new(size: usize) -> Self {
        let mut places = vec![ABSENT; size];
        places[0] = 0;
        Self { states: vec![0], places, strands: vec![Strand { first: 0, last: 0 }] }
    }

    pub(super) fn len(&self) -> usize {
        self.states.len()
    }

    pub(super) fn contains(&self, state: u32) -> bool {
        self.places[state as usize] != ABSENT
    }

    pub(super) fn end(&self) -> u32 {
        self.states[self.strands[self.strands.len() - 1].last as usize]
    }

    pub(super) fn push(&mut self, state: u32) {
        let place = self.states.len() as u32;
        self.places[state as usize] = place;
        self.states.push(state);
        match self.strands.last_mut() {
            Some(strand) if strand.last + 1 == place => strand.last = place,
            _ => self.strands.push(Strand { first: place, last: place }),
        }
    }

    /// The state that follows `state`, which is on the path and not its end.
    pub(super) fn after(&self, state: u32) -> u32 {
        let (number, place) = self.locate(state);
        let strand = self.strands[number];
        self.states[if place == strand.last { self.strands[number + 1].first } else { strand.after(place) } as usize]
    }

    /// Turns round all that follows `state`.
    pub(super) fn reverse_after(&mut self, state: u32) {
        let (number, place) = self.locate(state);
        let strand = self.strands[number];
        if place != strand.last {
            self.strands[number].last = place;
            self.strands.insert(number + 1, Strand { first: strand.after(place), last: strand.last });
        }
        let tail = &mut self.strands[number + 1..];
        tail.reverse();
        tail.iter_mut().for_each(|strand| *strand = Strand { first: strand.last, last: strand.first });
        if self.strands.len().pow(2) > self.states.len() {
            self.states = self.to_vec();
            self.states.iter().zip(0..).for_each(|(&state, place)| self.places[state as usize] = place);
            self.strands = vec![Strand { first: 0, last: self.states.len() as u32 - 1 }];
        }
    }

    pub(super) fn to_vec(&self) -> Vec<u32> {
        let mut path = Vec::with_capacity(self.states.len());
        for &Strand { first, last } in &self.strands {
            let states = &self.states[first.min(last) as usize..=first.max(last) as usize];
            if first < last { path.extend(states) } else { path.extend(states.iter().rev()) }
        }
        path
    }

    /// The strand and the place of a state on the path.
    fn locate(&self, state: u32) -> (usize, u32) {
        let place = self.places[state as usize];
        let holds = |&Strand { first, last }: &Strand| (first.min(last)..=first.max(last)).contains(&place);
        (self.strands.iter().rposition(holds).expect("the state is on the path"), place)
    }
}
