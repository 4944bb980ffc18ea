//! Calls tilepath from Rust. `build.rs` generates the stubs.
//!
//! ```sh
//! cargo run -- localhost:50051
//! ```

use std::error::Error;
use std::time::Duration;

use tonic::{Code, Request};

use proto::solver_service_client::SolverServiceClient;
use proto::{Board, Outcome, SolvePathRequest, SolveRequest};

#[allow(clippy::large_enum_variant, reason = "generated code")]
mod proto {
    tonic::include_proto!("tilepath.v1");
}

fn board(text: &str) -> Option<Board> {
    Some(Board { text: text.into(), ..Board::default() })
}

/// The search ends before the deadline, and answers with the best that it has.
fn with_deadline<T>(message: T) -> Request<T> {
    let mut request = Request::new(message);
    request.set_timeout(Duration::from_secs(10));
    request
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let address = std::env::args().nth(1).unwrap_or_else(|| "localhost:50051".into());
    let mut solver = SolverServiceClient::connect(format!("http://{address}")).await?;
    let (start, goal) = (board("12345678."), board("123.46758"));

    let request = SolveRequest { start: start.clone(), goal: goal.clone(), ..Default::default() };
    let answer = solver.solve(with_deadline(request)).await?.into_inner();
    match answer.outcome() {
        Outcome::Optimal => println!("shortest: {} moves, {}", answer.move_count(), answer.moves),
        Outcome::Feasible => println!("not proven shortest: {} moves, {}", answer.move_count(), answer.moves),
        _ => println!("no solution: {}", answer.explanation),
    }

    let request = SolvePathRequest { start, goal, ..Default::default() };
    let mut path = solver.solve_path(with_deadline(request)).await?.into_inner();
    while let Some(step) = path.message().await? {
        println!("step {}: {}", step.step(), step.board.unwrap_or_default().text);
    }

    let request = SolveRequest { start: board("11345678."), ..Default::default() };
    match solver.solve(with_deadline(request)).await {
        Err(status) if status.code() == Code::InvalidArgument => println!("refused: {}", status.message()),
        other => println!("accepted: {:?}", other?),
    }
    Ok(())
}
