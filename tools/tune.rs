//! Fits the constants of the flow, starting from those that are built in, and writes their source file.
//!
//! ```text
//! cargo run --release --no-default-features --features internals --example tune -- steps|thin|smooth|slides TRIALS
//! ```

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use tilepath::internals::SUBJECTS;

const USAGE: &str = "write steps, thin, smooth or slides, and then a number of trials such as 1500";

fn main() -> Result<(), Box<dyn Error>> {
    let name = env::args().nth(1).ok_or(USAGE)?;
    let subject = SUBJECTS.iter().find(|subject| subject.name == name).ok_or(USAGE)?;
    let trials = env::args().nth(2).and_then(|trials| trials.parse().ok()).ok_or(USAGE)?;
    let source = subject.tune(trials, &mut |trial, ratio| {
        println!("trial {trial}: {ratio:.3} times the Manhattan distance");
    });
    let path =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("src/approx/flow/tuning").join(name).with_extension("rs");
    fs::write(&path, source)?;
    println!("wrote {}; run cargo fmt", path.display());
    Ok(())
}
