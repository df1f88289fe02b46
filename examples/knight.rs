//! The knight's geometry, with no rules: `cargo run --example knight`.

use kdsearch::Error;
use kdsearch::knight::Leaper;

fn main() -> Result<(), Error> {
    let knight = Leaper::KNIGHT;

    // On the infinite grid, any distance takes constant time.
    if let Some(moves) = knight.distance((0, 0), (1_000_000_000, -1_000_000_000)) {
        println!("A billion squares along a diagonal: {moves} moves");
    }

    // A table has a distance and a path to every square of a board.
    let table = knight.board(8, 8).table((0, 0))?;
    if let Some(path) = table.path((7, 7)) {
        println!("From corner to corner: {:?}", path.collect::<Vec<_>>());
    }
    println!("No square is more than {} moves away", table.farthest());

    // Other leapers have the same methods.
    let disk = Leaper::new(2, 3)?.disk(4)?;
    println!("The zebra's disk of radius 4 reaches {} squares out and has {} holes", disk.extent(), disk.holes()?);

    // The transform gives every pixel its distance to the nearest dark one.
    let picture = ["#.......", "........", "........", ".......#"];
    let dark: Vec<bool> = picture.concat().chars().map(|pixel| pixel == '#').collect();
    let transform = knight.transform(picture.len(), picture[0].len(), &dark)?;
    for row in 0..transform.rows() {
        let distances: Vec<u32> =
            (0..transform.columns()).filter_map(|column| transform.distance(row, column)).collect();
        println!("{distances:?}");
    }
    Ok(())
}
