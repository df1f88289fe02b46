//! Any leaper's distance on the infinite grid, in constant time.
//!
//! A (p,q)-leaper has four moves and their opposites. Let a path take a of (q,p), b of (q,-p), c of (-p,q) and d of
//! (p,q), each of either sign, and put s = a + b, m = a - b, t = d - c and n = d + c. It ends at (x, y) where
//!
//! ```text
//! q·s + p·t = x        p·m + q·n = y        s ≡ m and t ≡ n (mod 2)
//! ```
//!
//! and its length is max(|s|, |m|) + max(|t|, |n|). The solutions form a lattice of two dimensions, on which the
//! length is convex. The shortest path is a lattice point next to the best solution in real numbers.

/// A leaper, reduced to one that reaches every square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Lattice {
    /// The common factor of the leaper's two steps.
    scale: i64,
    /// Whether the leaper keeps to one colour. It is then a free leaper on a grid turned by 45 degrees.
    turned: bool,
    /// Coprime, of odd sum, and p < q.
    p: i64,
    q: i64,
    /// (u, v) with q·u + p·v = 1.
    unit: (i64, i64),
}

impl Lattice {
    pub(super) const fn new(short: i64, long: i64) -> Self {
        let (scale, _) = extended_euclid(long, short);
        let (p, q) = (short / scale, long / scale);
        let turned = (p + q) % 2 == 0;
        let (p, q) = if turned { ((q - p) / 2, (q + p) / 2) } else { (p, q) };
        Self { scale, turned, p, q, unit: extended_euclid(q, p).1 }
    }

    /// The distance to an offset, or `None` where the leaper never lands there.
    pub(super) fn distance(&self, rows: i128, columns: i128) -> Option<u128> {
        self.reduce(rows, columns).map(|(x, y)| self.shortest(x, y, 1))
    }

    /// The offset as the free leaper sees it, folded so that x >= y >= 0.
    fn reduce(&self, rows: i128, columns: i128) -> Option<(i128, i128)> {
        let scale = i128::from(self.scale);
        if rows % scale != 0 || columns % scale != 0 {
            return None;
        }
        let (x, y) = (rows.abs().max(columns.abs()) / scale, rows.abs().min(columns.abs()) / scale);
        if self.turned { ((x + y) % 2 == 0).then_some(((x + y) / 2, (x - y) / 2)) } else { Some((x, y)) }
    }

    /// The least length among the lattice points within `window` steps of the real optimum.
    fn shortest(&self, x: i128, y: i128, window: i128) -> u128 {
        let [p, q, u, v] = [self.p, self.q, self.unit.0, self.unit.1].map(i128::from);
        if p == 0 {
            return (x + y).unsigned_abs();
        }
        // One of p and q is odd, so each of these half steps mends one parity and keeps the other.
        let (mut s, mut t, mut m, mut n) = (u * x, v * x, v * y, u * y);
        let (first_differs, second_differs) = ((s - m) & 1, (t - n) & 1);
        let (j, k) = if p % 2 == 1 { (first_differs, second_differs) } else { (second_differs, first_differs) };
        (s, t, m, n) = (s + p * j, t - q * j, m + q * k, n - p * k);

        // In real numbers a path takes only the two moves that lie either side of the target's direction.
        let (best_t, best_m) = if q * y <= p * x {
            (0, y / p)
        } else {
            ((q * y - p * x) / (q * q - p * p), (q * x - p * y) / (q * q - p * p))
        };
        let nearest_j = (t - best_t + q).div_euclid(2 * q);
        let nearest_k = (best_m - m + q).div_euclid(2 * q);
        let mut least = u128::MAX;
        for j in nearest_j - window..=nearest_j + window {
            for k in nearest_k - window..=nearest_k + window {
                let [s, t, m, n] = [s + 2 * p * j, t - 2 * q * j, m + 2 * q * k, n - 2 * p * k].map(i128::unsigned_abs);
                least = least.min(s.max(m) + t.max(n));
            }
        }
        least
    }
}

/// The greatest common divisor g, and (u, v) with a·u + b·v = g.
const fn extended_euclid(a: i64, b: i64) -> (i64, (i64, i64)) {
    if b == 0 {
        return (a, (1, 0));
    }
    let (divisor, (u, v)) = extended_euclid(b, a % b);
    (divisor, (v, u - a / b * v))
}

#[cfg(test)]
mod tests {
    use super::super::{Leaper, formula, oracle};
    use super::*;

    #[test]
    fn every_small_leaper_agrees_with_search() {
        let small = (1..=12).flat_map(|q| (0..=q).map(move |p| (p, q)));
        for (p, q) in small.chain([(1, 24), (23, 24), (13, 21), (2, 31)]) {
            let side = 6 * q + 10;
            let expected = oracle::on_plane((p, q), side, side, &[(0, 0)]);
            let lattice = Lattice::new(p, q);
            for (row, column) in oracle::squares(side, side) {
                let found = lattice.distance(row.into(), (-column).into()).map(|distance| distance as u64);
                assert_eq!(found, expected[row as usize][column as usize], "({p},{q}) to {row},{column}");
            }
        }
    }

    #[test]
    fn it_agrees_with_the_knights_formula_far_away() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let [x, y] = [(); 2].map(|()| random.u64(..) >> random.u32(..64));
            assert_eq!(Lattice::new(1, 2).distance(x.into(), y.into()), Some(formula::on_plane(x.into(), y.into())));
        }
    }

    /// A function that is 0 at the origin, and elsewhere 1 more than its least neighbour, is the distance.
    #[test]
    fn large_leapers_obey_the_recurrence_and_a_wider_window_finds_nothing_shorter() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..20_000 {
            let q = (random.u32(1..=Leaper::LONGEST_STEP) >> random.u32(..18)).max(3);
            let p = [random.u32(0..=q), random.u32(0..=3), q - random.u32(0..=3)][random.usize(..3)];
            let (leaper, lattice) = (Leaper::new(p, q).unwrap(), Lattice::new(p.into(), q.into()));
            // Near the direction of a move or an axis, where the real optimum changes its form, or anywhere.
            let (mut x, mut y) = (0, 0);
            for (down, across) in leaper.moves() {
                let count = if random.u8(..4) == 0 { random.u64(..) >> random.u32(20..64) } else { random.u64(..3) };
                (x, y) = (x + i128::from(down) * i128::from(count), y + i128::from(across) * i128::from(count));
            }
            let distance = lattice.distance(x, y).unwrap();
            let after = |(down, across): (i64, i64)| lattice.distance(x + i128::from(down), y + i128::from(across));
            let nearest = leaper.moves().into_iter().filter_map(after).min().unwrap();
            assert_eq!(distance, if (x, y) == (0, 0) { 0 } else { nearest + 1 }, "({p},{q}) to {x},{y}");
            let (x, y) = lattice.reduce(x, y).unwrap();
            assert_eq!(distance, lattice.shortest(x, y, 8), "({p},{q})");
        }
    }
}
