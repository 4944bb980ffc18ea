//! The load trials in full: `cargo bench --bench load`, or some of them: `cargo bench --bench load -- busy stalled`.

#[path = "../tests/common/boards.rs"]
pub mod boards;
#[path = "../tests/common/client.rs"]
pub mod client;
#[path = "../tests/common/mod.rs"]
pub mod common;
#[path = "../tests/trials/mod.rs"]
pub mod trials;

use std::process::ExitCode;

use trials::Scale::Full;

const TRIALS: [&str; 9] =
    ["busy", "proofs", "batches", "overload", "memory", "abandoned", "stalled", "shapes", "mixed"];

#[tokio::main]
async fn main() -> ExitCode {
    let mut names: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    if names.is_empty() {
        names = TRIALS.map(String::from).into();
    }
    for name in names {
        let figures = match name.as_str() {
            "busy" => trials::busy(Full).await,
            "proofs" => trials::proofs(Full).await,
            "batches" => trials::batches(Full).await,
            "overload" => trials::overload(Full).await,
            "memory" => trials::memory(Full).await,
            "abandoned" => trials::abandoned(Full).await,
            "stalled" => trials::stalled(Full).await,
            "shapes" => trials::shapes(Full).await,
            "mixed" => trials::mixed_calls(Full).await,
            _ => {
                eprintln!("there is no trial named {name}; there are {}", TRIALS.join(", "));
                return ExitCode::FAILURE;
            }
        };
        println!("{name}: {figures}");
    }
    ExitCode::SUCCESS
}
