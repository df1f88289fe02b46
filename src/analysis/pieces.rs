//! The pieces of a puzzle as variables, which is what an abstraction keeps or forgets.
//!
//! A piece's value is its fact: the cell that it is in, and how it lies there. A rule maps each piece's value by
//! itself, whatever the others are, so leaving pieces out can only add paths. Pieces that look alike get numbers, which
//! no guard or goal looks at. The commonest kind, such as the empty places of a board, is not followed at all.

use super::puzzle::{Change, Contents, Fact, MOST_CONTENTS, Numbering, Plain, Puzzle, Region, Rule};

/// The most pieces that are followed, and the most values that one can have.
const MOST: usize = 256;

pub(crate) struct Pieces {
    /// The plain puzzle with its like pieces numbered. Its rules keep their order.
    pub(crate) puzzle: Puzzle,
    pub(crate) numbering: Numbering,
    /// For each piece, the fact of each value.
    pub(crate) values: Vec<Vec<Fact>>,
    /// The piece whose very value every rule demands.
    pub(crate) mover: Option<usize>,
    /// By the number of a fact, its kind.
    pub(crate) kinds: Vec<usize>,
    /// By the number of a fact, the piece and the value.
    owners: Vec<Option<(usize, usize)>>,
    /// By cell and plain content, the kind and the first of the contents that it has become.
    firsts: Vec<Vec<(usize, u8)>>,
    /// By cell and content, the plain content.
    origins: Vec<Vec<u8>>,
    /// By kind, how many contents each plain one has become.
    copies: Vec<usize>,
}

impl Pieces {
    pub(crate) fn of(plain: &Plain) -> Self {
        let followed = followed_kinds(plain);
        let mut copies = vec![1; plain.kinds.counts.len()];
        followed.iter().for_each(|&kind| copies[kind] = plain.kinds.counts[kind]);
        let cells = plain.puzzle.sizes.len();
        let (mut firsts, mut origins, mut kinds) = (vec![Vec::new(); cells], vec![Vec::new(); cells], Vec::new());
        for (cell, content) in plain.puzzle.facts() {
            let kind = plain.kinds.kind((cell, content));
            firsts[cell].push((kind, origins[cell].len() as u8));
            origins[cell].extend(vec![content; copies[kind]]);
            kinds.extend(vec![kind; copies[kind]]);
        }
        let puzzle = numbered(&plain.puzzle, &firsts, &origins);
        let numbering = Numbering::new(&puzzle.sizes);
        let (mut values, mut owners, mut mover) = (Vec::new(), vec![None; numbering.count()], None);
        let mover_kind = plain.kinds.mover(&plain.puzzle);
        for (kind, copy) in followed.iter().flat_map(|&kind| (0..copies[kind]).map(move |copy| (kind, copy as u8))) {
            let numbered = |(cell, content): Fact| (cell, firsts[cell][usize::from(content)].1 + copy);
            let facts: Vec<Fact> = plain.kinds.facts(kind).map(numbered).collect();
            for (value, &fact) in facts.iter().enumerate() {
                owners[numbering.of(fact)] = Some((values.len(), value));
            }
            mover = mover.or((mover_kind == Some(kind)).then_some(values.len()));
            values.push(facts);
        }
        Self { puzzle, numbering, values, mover, kinds, owners, firsts, origins, copies }
    }

    /// A plain state with its like pieces numbered from left to right.
    pub(crate) fn number(&self, state: &[u8]) -> Vec<u8> {
        let mut met = vec![0; self.copies.len()];
        let content = |(firsts, &content): (&Vec<(usize, u8)>, &u8)| {
            let (kind, first) = firsts[usize::from(content)];
            met[kind] += 1;
            first + ((met[kind] - 1) % self.copies[kind]) as u8
        };
        self.firsts.iter().zip(state).map(content).collect()
    }

    /// The inverse of [`Pieces::number`].
    pub(crate) fn unnumber(&self, state: &[u8]) -> Vec<u8> {
        self.origins.iter().zip(state).map(|(origins, &content)| origins[usize::from(content)]).collect()
    }

    /// The piece and value that `fact` is, if its kind is followed.
    pub(crate) fn owner(&self, fact: Fact) -> Option<(usize, usize)> {
        self.owners[self.numbering.of(fact)]
    }

    /// The value of `piece` after `rule`, unless `value` keeps the rule from being used.
    pub(crate) fn step(&self, rule: &Rule, piece: usize, value: usize) -> Option<usize> {
        let (_, next) = self.owner(rule.image(self.values[piece][value])?).expect("a rule keeps a fact's kind");
        Some(next)
    }

    /// The values of `piece` that `region` allows.
    pub(crate) fn values_in(&self, region: &Region, piece: usize) -> Vec<usize> {
        let facts = self.values[piece].iter().enumerate();
        facts.filter(|&(_, &(cell, content))| region[cell].has(content)).map(|(value, _)| value).collect()
    }

    /// The value that `piece` has in every goal, if there is one.
    pub(crate) fn home(&self, piece: usize) -> Option<usize> {
        let mut values = self.puzzle.goals.iter().flat_map(|goal| self.values_in(goal, piece));
        let first = values.next()?;
        values.all(|value| value == first).then_some(first)
    }

    /// Whether a goal asks more of `piece` than to keep out of the cells that other pieces must be in.
    pub(crate) fn has_aim(&self, piece: usize) -> bool {
        let is_taken = |goal: &Region, cell: usize| {
            let mut owners = goal[cell].iter().map(|content| self.owner((cell, content)).map(|owner| owner.0));
            owners.next().flatten().is_some_and(|first| first != piece && owners.all(|owner| owner == Some(first)))
        };
        let is_restricted = |goal: &Region| {
            let is_barred = |&(cell, content): &Fact| !goal[cell].has(content) && !is_taken(goal, cell);
            self.values[piece].iter().any(is_barred) || self.values_in(goal, piece).len() == 1
        };
        self.puzzle.goals.iter().any(is_restricted)
    }
}

/// The rarest kinds first, for as long as their numbered contents fit the cells.
fn followed_kinds(plain: &Plain) -> Vec<usize> {
    let (kinds, mut sizes) = (&plain.kinds, plain.puzzle.sizes.clone());
    let mut order: Vec<usize> = (0..kinds.counts.len()).filter(|&kind| kinds.counts[kind] > 0).collect();
    order.sort_by_key(|&kind| kinds.counts[kind]);
    let travellers: Vec<usize> = order.iter().copied().filter(|&kind| kinds.travels(kind)).collect();
    if let [.., _, commonest] = travellers[..]
        && kinds.counts[commonest] > 1
    {
        order.retain(|&kind| kind != commonest);
    }
    let mut pieces = 0;
    order.retain(|&kind| {
        let mut grown = sizes.clone();
        kinds.facts(kind).for_each(|(cell, _)| grown[cell] += kinds.counts[kind] - 1);
        let fits = grown.iter().all(|&size| size <= MOST_CONTENTS)
            && (2..=MOST).contains(&kinds.facts(kind).count())
            && pieces + kinds.counts[kind] <= MOST;
        if fits {
            (sizes, pieces) = (grown, pieces + kinds.counts[kind]);
        }
        fits
    });
    order
}

fn numbered(plain: &Puzzle, firsts: &[Vec<(usize, u8)>], origins: &[Vec<u8>]) -> Puzzle {
    let region = |region: &Region| -> Region {
        let copies = |(allowed, origins): (&Contents, &Vec<u8>)| {
            (0..origins.len()).filter(|&content| allowed.has(origins[content])).map(|content| content as u8).collect()
        };
        region.iter().zip(origins).map(copies).collect()
    };
    let rule = |rule: &Rule| {
        let guard = region(&rule.guard);
        let change = |change: &Change| {
            let (from, to) = (change.from, change.to);
            Change::new(from, to, guard[from], origins[from].len(), |content| {
                let origin = origins[from][usize::from(content)];
                firsts[to][usize::from(change.apply(origin))].1 + (content - firsts[from][usize::from(origin)].1)
            })
        };
        Rule { changes: rule.changes.iter().map(change).collect(), guard, cost: rule.cost }
    };
    Puzzle {
        sizes: origins.iter().map(Vec::len).collect(),
        rules: plain.rules.iter().map(rule).collect(),
        goals: plain.goals.iter().map(region).collect(),
    }
}
