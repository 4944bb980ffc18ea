//! `batch --server` over replicas that fail.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::{iter, thread};

use crate::batch::check_answers;
use crate::common::Server;
use crate::run::{boards, command, finish, wait_until};

/// Gives new connections to the replicas by turns, as a TCP balancer does, and returns its own address.
fn balance(replicas: &[&Server]) -> String {
    route(Vec::from_iter(replicas.iter().map(|replica| replica.address.clone())).into_iter().cycle())
}

/// Gives each new connection to the next of `replicas`, and returns its own address.
fn route(replicas: impl Iterator<Item = String> + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    thread::spawn(move || {
        for (client, replica) in listener.incoming().flatten().zip(replicas) {
            let Ok(server) = TcpStream::connect(replica) else { continue };
            for (from, to) in [(&client, &server), (&server, &client)] {
                let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
                to.set_nodelay(true).unwrap();
                thread::spawn(move || {
                    drop(io::copy(&mut from, &mut to));
                    drop(to.shutdown(Shutdown::Both));
                });
            }
        }
    });
    address
}

fn answered(server: &Server) -> f64 {
    server.metric("batch_items_total", &[])
}

#[cfg(unix)]
#[test]
fn every_board_is_answered_once_when_a_replica_is_lost() {
    let boards = boards("3x3", 10_000);
    let (first, rest) = boards.split_at(boards.len() / 2);
    for is_sudden in [true, false] {
        let (kept, lost) = (Server::start(&[]), Server::start(&[]));
        let mut child = command(&["batch", "--server", &balance(&[&kept, &lost])]).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let ran = thread::spawn(|| finish(child));

        stdin.write_all(first.as_bytes()).unwrap();
        wait_until(|| answered(&kept) > 0.0 && answered(&lost) > 0.0);
        // A frozen replica holds boards unanswered when its end comes.
        lost.signal(if is_sudden { "STOP" } else { "TERM" });
        stdin.write_all(rest.as_bytes()).unwrap();
        drop(stdin);
        if is_sudden {
            wait_until(|| answered(&kept) > 3500.0);
            assert!(!ran.is_finished());
            lost.signal("KILL");
        }
        check_answers(&ran.join().unwrap(), &boards);
    }
}

/// A balancer that counts open calls favours a frozen replica, since its streams keep being given up.
#[test]
fn one_sound_stream_finishes_the_batch_though_every_other_leads_to_a_frozen_replica() {
    let (sound, frozen) = (Server::start(&["--threads", "1"]), TcpListener::bind("127.0.0.1:0").unwrap());
    // The first connection only asks for the server's limits.
    let replicas = iter::repeat_n(sound.address.clone(), 2);
    let address = route(replicas.chain(iter::repeat(frozen.local_addr().unwrap().to_string())));
    let args = ["batch", "--server", &address, "--retry-for", "0s", "--time-limit", "100ms"];
    let (mut child, boards) = (command(&args).spawn().unwrap(), boards("6x6", 12));
    let (first, rest) = boards.split_at(boards.find('\n').unwrap() + 1);

    child.stdin.as_mut().unwrap().write_all(first.as_bytes()).unwrap();
    wait_until(|| answered(&sound) > 0.0);
    child.stdin.as_mut().unwrap().write_all(rest.as_bytes()).unwrap();
    let ran = finish(child);
    ran.exits(0);
    assert_eq!(ran.columns(&["id"]), Vec::from_iter((0..12).map(|id| id.to_string())));
}

#[cfg(unix)]
#[test]
fn with_every_replica_gone_the_batch_fails_and_keeps_its_answers() {
    let mut server = Server::start(&[]);
    let mut child =
        command(&["batch", "--server", &balance(&[&server]), "--retry-for", "100ms"]).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap).skip(1);

    writeln!(stdin, "123.46758").unwrap();
    assert!(lines.next().unwrap().starts_with("0\toptimal\t3\t"));
    server.signal("KILL");
    server.exit_status();
    writeln!(stdin, "867254301").unwrap();
    assert_eq!(lines.next(), None);
    finish(child).fails(1, "the batch is unfinished");
}
