//! Makes the weights of the learned score again, byte for byte.
//!
//! ```text
//! cargo run --release --no-default-features --features internals --example train -- [NAME]...
//! ```
//!
//! With no names it makes every file, in order. A named file starts from its base as that is on disk.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use tilepath::internals::{Progress, RECIPES, train_on_walks};

/// The file for splicing, which has a trainer of its own.
const WALKS: &str = "walks";

fn main() -> Result<(), Box<dyn Error>> {
    let names: Vec<String> = env::args().skip(1).collect();
    let known: Vec<&str> = RECIPES.iter().map(|recipe| recipe.name).chain([WALKS]).collect();
    if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
        return Err(format!("no weights are named {name}; choose from {}", known.join(", ")).into());
    }
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/approx/score/weights");
    let path = |name: &str| folder.join(name).with_extension("bin");
    let is_wanted = |file: &str| names.is_empty() || names.iter().any(|name| name == file);
    if is_wanted(WALKS) {
        fs::write(path(WALKS), train_on_walks())?;
    }
    for recipe in RECIPES.iter().filter(|recipe| is_wanted(recipe.name)) {
        let base = recipe.base.map(|name| fs::read(path(name))).transpose()?;
        let mut report = |Progress { steps, moves, distance, failures }| {
            let ratio = moves as f64 / distance as f64;
            println!(
                "{}, step {steps}: {ratio:.3} times the Manhattan distance, {failures} unsolved",
                recipe.name
            );
        };
        fs::write(path(recipe.name), recipe.make(base.as_deref(), &mut report)?)?;
    }
    Ok(())
}
