//! A shortest path from rules: `cargo run --example path`.

use kdsearch::{Outcome, Rules};

const JUGS: &str = "
    % A state is the litres in a jug of 5 and in a jug of 3.
    move(_-B, 5-B, fill(5), 1).
    move(A-_, A-0, empty(3), 1).
    move(A-B, C-D, pour, 1) :- N is min(A, 3 - B), C is A - N, D is B + N.
";

fn main() -> Result<(), kdsearch::Error> {
    let knight = Rules::load("knight8x8")?;
    if let Some(path) = knight.search().from(2).to(15).run()?.path() {
        println!("The knight takes {} moves: {:?}", path.moves(), path.states());
    }

    let jugs = Rules::parse(JUGS)?;
    match jugs.search().from(jugs.term("0-0")?).to(jugs.term("4-_")?).run()? {
        Outcome::Found { path, .. } => {
            for (action, state) in path.actions().iter().zip(&path.states()[1..]) {
                println!("{action:9} leaves {state}");
            }
        }
        Outcome::Unreachable { .. } => println!("Four litres cannot be measured."),
        other => println!("No answer after {} states.", other.expanded()),
    }
    Ok(())
}
