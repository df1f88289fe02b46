//! Small random puzzles as Prolog text, in several ways of writing a state.

use std::fmt::Write;

use fastrand::Rng;

pub(super) fn puzzle(seed: u64) -> String {
    let random = &mut Rng::with_seed(seed);
    let costs = [&[1][..], &[1], &[1], &[3], &[1, 2, 3], &[0, 1, 1, 2], &[5, 7, 300]][random.usize(..7)];
    let mut writer = Writer { random, costs, text: String::new() };
    match seed % 6 {
        0 => writer.shuffles(),
        1 => writer.ring(),
        2 => writer.sliding(),
        3 => writer.places(),
        4 => writer.counters(),
        _ => writer.twisted(),
    }
    writer.text
}

struct Writer<'a> {
    random: &'a mut Rng,
    costs: &'a [u32],
    text: String,
}

fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    format!("[{}]", items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(","))
}

fn variables(count: usize) -> Vec<String> {
    (0..count).map(|index| format!("V{index}")).collect()
}

impl Writer<'_> {
    fn one_in(&mut self, cases: usize) -> bool {
        self.random.usize(..cases) == 0
    }

    fn cost(&mut self) -> u32 {
        self.costs[self.random.usize(..self.costs.len())]
    }

    fn shuffled<T: Clone>(&mut self, items: &[T]) -> Vec<T> {
        let mut items = items.to_vec();
        self.random.shuffle(&mut items);
        items
    }

    fn clause(&mut self, from: &str, to: &str, cost: impl ToString, body: &str) {
        writeln!(self.text, "move({from}, {to}, m, {}) :- {body}.", cost.to_string()).unwrap();
    }

    /// `count` tokens, of which some may be equal.
    fn tokens(&mut self, count: usize) -> Vec<String> {
        let kinds = if self.one_in(3) { self.random.usize(2..count) } else { count };
        (0..count).map(|index| (1 + index.min(kinds - 1 + index % 2) % kinds).to_string()).collect()
    }

    /// A start, and one or two goals that may leave some places open.
    fn ends(&mut self, tokens: &[String], write: impl Fn(&[String]) -> String) {
        let start = write(&self.shuffled(tokens));
        writeln!(self.text, "start({start}).").unwrap();
        for _ in 0..1 + usize::from(self.one_in(6)) {
            let mut goal = if self.one_in(2) { tokens.to_vec() } else { self.shuffled(tokens) };
            if self.one_in(3) {
                goal.iter_mut().filter(|_| self.random.usize(..3) == 0).for_each(|token| *token = "_".into());
            }
            writeln!(self.text, "goal({}).", write(&goal)).unwrap();
        }
    }

    fn guard(&mut self, cells: &[String]) -> String {
        let (one, other) = (self.random.usize(..cells.len()), self.random.usize(..cells.len()));
        match self.random.usize(..10) {
            0 if one != other => format!("{} < {}", cells[one], cells[other]),
            1 => format!("{} =\\= 2", cells[one]),
            2 => format!("({} + {}) mod 3 > 0", cells[one], cells[other]),
            _ => "true".into(),
        }
    }

    /// Any permutations, with guards, and perhaps a short cut through states of another shape.
    fn shuffles(&mut self) {
        let cells = variables(self.random.usize(4..7));
        let (tokens, is_reversible, has_guards) = (self.tokens(cells.len()), self.one_in(2), self.one_in(2));
        self.ends(&tokens, |tokens| list(tokens));
        for _ in 0..self.random.usize(2..5) {
            let (mut next, cost) = (cells.clone(), self.cost());
            for _ in 0..self.random.usize(1..4) {
                next.swap(self.random.usize(..cells.len()), self.random.usize(..cells.len()));
            }
            let guard = if has_guards { self.guard(&cells) } else { "true".into() };
            self.clause(&list(&cells), &list(&next), cost, &guard);
            if is_reversible {
                self.clause(&list(&next), &list(&cells), cost, &guard);
            }
        }
        if self.one_in(3) {
            let [entrance, exit] = [(); 2].map(|()| list(self.shuffled(&tokens)));
            let outside =
                ["aside(1)".into(), "[0]".into(), list(vec![99; cells.len()])][self.random.usize(..3)].clone();
            self.clause(&entrance, &outside, 1, "true");
            self.clause(&outside, &exit, 1, "true");
        }
    }

    /// Reversals round a ring or from one end, which have symmetries and neighbours.
    fn ring(&mut self) {
        let cells = variables(self.random.usize(5..7));
        let (tokens, count, is_stack) = (self.tokens(cells.len()), cells.len(), self.one_in(2));
        self.ends(&tokens, |tokens| list(tokens));
        let (width, cost, costs_vary) = (self.random.usize(2..5), self.cost(), self.one_in(3));
        for place in 0..count {
            let mut next = cells.clone();
            let (first, width) = if is_stack { (0, place + 1) } else { (place, width) };
            (0..width)
                .for_each(|step| next[(first + step) % count] = cells[(first + width - 1 - step) % count].clone());
            let cost = if costs_vary { self.cost() } else { cost };
            self.clause(&list(&cells), &list(&next), cost, "true");
        }
    }

    /// The edges of a small board with some diagonals and one-way streets, each with its cost.
    fn edges(&mut self, places: usize) -> Vec<(usize, usize, u32)> {
        let mut pairs: Vec<(usize, usize)> = (0..places).flat_map(|at| [(at, at + 2), (at, at + 1 - at % 2)]).collect();
        pairs.extend(self.one_in(3).then_some((0, 3)));
        let has_one_way = self.one_in(3);
        let mut edges = Vec::new();
        for (from, to) in pairs.into_iter().filter(|&(from, to)| to < places && from != to) {
            let cost = self.cost();
            edges.push((from, to, cost));
            edges.extend((!has_one_way || !self.one_in(4)).then_some((to, from, cost)));
        }
        edges
    }

    /// Tiles and a blank, as a list, as rows, or with the blank's place beside them.
    fn sliding(&mut self) {
        let (cells, style, tiles_cost) = (variables(6), self.random.usize(..3), self.one_in(4));
        let mut tokens = self.tokens(5);
        tokens.push("0".into());
        if self.one_in(5) {
            tokens[0] = "0".into();
        }
        let write = |board: &[String]| match (style, board.iter().position(|token| token == "0")) {
            (0, _) => list(board),
            (1, _) => list(board.chunks(2).map(list)),
            (_, blank) => format!("{}-{}", blank.map_or("_".into(), |blank| blank.to_string()), list(board)),
        };
        self.ends(&tokens, write);
        for (blank, tile, cost) in self.edges(6) {
            let mut before = cells.clone();
            before[blank] = "0".into();
            let mut after = before.clone();
            after.swap(blank, tile);
            let cost = if tiles_cost { cells[tile].clone() } else { cost.to_string() };
            let from = if style == 2 && self.text.len().is_multiple_of(2) {
                format!("{blank}-{}", list(&cells))
            } else {
                write(&before)
            };
            self.clause(&from, &write(&after), cost, "true");
        }
    }

    /// A place for each piece, as a number or as a row and a column. The blank is the first piece, or is not written.
    fn places(&mut self) {
        let (has_blank, has_rows) = (self.one_in(2), self.one_in(2));
        let place = |at: usize| if has_rows { format!("{}/{}", at / 2, at % 2) } else { at.to_string() };
        let pieces = if has_blank { 6 } else { self.random.usize(2..6) };
        let all: Vec<String> = (0..6).map(place).collect();
        self.ends(&all, |places| list(&places[..pieces]));
        for (from, to, cost) in self.edges(6) {
            writeln!(self.text, "edge({}, {}, {cost}).", place(from), place(to)).unwrap();
        }
        if has_blank {
            self.clause(
                "[Blank|Tiles]",
                "[Tile|Moved]",
                "Cost",
                "select(Tile, Tiles, Blank, Moved), edge(Blank, Tile, Cost)",
            );
        } else {
            let free =
                if self.one_in(5) { "(\\+ memberchk(To, Old) ; Old = [To|_])" } else { "\\+ memberchk(To, Old)" };
            let body = format!("select(From, Old, To, New), edge(From, To, Cost), {free}");
            self.clause("Old", "New", "Cost", &body);
        }
    }

    /// Slots that count, are set, or take the value of another.
    fn counters(&mut self) {
        let (cells, modulus) = (variables(self.random.usize(3..6)), self.random.usize(2..5));
        let values: Vec<String> = cells.iter().map(|_| self.random.usize(..modulus).to_string()).collect();
        let start = list(cells.iter().map(|_| self.random.usize(..modulus)));
        writeln!(self.text, "start({start}).").unwrap();
        match self.random.usize(..4) {
            0 => writeln!(self.text, "goal([A,B,C|_]) :- A + B =:= C + {modulus} - 1, A >= B.").unwrap(),
            1 => writeln!(self.text, "goal([{},{}|_]).", values[0], values[1]).unwrap(),
            _ => writeln!(self.text, "goal({}).", list(&values)).unwrap(),
        }
        let only_counts = self.one_in(3);
        for _ in 0..self.random.usize(3..9) {
            let (mut next, mut body) = (cells.clone(), if only_counts { "true".into() } else { self.guard(&cells) });
            let changed = self.shuffled(&(0..cells.len()).collect::<Vec<_>>());
            for &cell in &changed[..self.random.usize(1..4)] {
                let other = &cells[self.random.usize(..cells.len())];
                let value = match self.random.usize(..8) {
                    0 if !only_counts => self.random.usize(..modulus).to_string(),
                    1 if !only_counts => other.clone(),
                    2 if !only_counts => format!("(V{cell} + {other}) mod {modulus}"),
                    3 if !only_counts => format!("max(V{cell} - 1, 0)"),
                    _ => format!("(V{cell} + 1) mod {modulus}"),
                };
                next[cell] = format!("N{cell}");
                write!(body, ", N{cell} is {value}").unwrap();
            }
            let cost = self.cost();
            self.clause(&list(&cells), &list(&next), cost, &body);
        }
    }

    /// Pieces with two sides, written as a pair of stickers or with a sign.
    fn twisted(&mut self) {
        let (count, has_stickers, is_reversible) = (self.random.usize(3..5), self.one_in(2), !self.one_in(3));
        let token = |piece: usize| {
            if has_stickers { format!("{}-{}", piece / 2, 2 + piece % 2) } else { (piece + 1).to_string() }
        };
        self.ends(&(0..count).map(token).collect::<Vec<_>>(), |tokens| list(tokens));
        let upright = |cell: usize| if has_stickers { format!("A{cell}-B{cell}") } else { format!("A{cell}") };
        for _ in 0..self.random.usize(2..4) {
            let moved = self.shuffled(&(0..count).collect::<Vec<_>>())[..self.random.usize(2..=count)].to_vec();
            let (before, cost): (Vec<String>, _) = ((0..count).map(upright).collect(), self.cost());
            let (mut after, mut body, mut undoing) = (before.clone(), "true".to_string(), "true".to_string());
            for (&from, &to) in moved.iter().zip(moved.iter().cycle().skip(1)) {
                after[to] = match (self.one_in(2), has_stickers) {
                    (false, _) => upright(from),
                    (true, true) => format!("B{from}-A{from}"),
                    (true, false) => {
                        write!(body, ", B{from} is -A{from}").unwrap();
                        write!(undoing, ", A{from} is -B{from}").unwrap();
                        format!("B{from}")
                    }
                };
            }
            self.clause(&list(&before), &list(&after), cost, &body);
            if is_reversible {
                self.clause(&list(&after), &list(&before), cost, &undoing);
            }
        }
    }
}
