//! Every command reads a file's bytes as the same text.

use crate::run::{Scratch, run};

#[test]
fn solve_and_batch_read_the_same_files() {
    let utf16 = "\u{feff}1 2 3 4 5 6 7 • 8\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [b"1 2 3 4 5 6 7 \x95 8\n".to_vec(), utf16] {
        let file = Scratch::holding(bytes);
        assert_eq!(run(&["solve", "--file", file.path()]).exits(0), "1\n");
        assert_eq!(run(&["batch", file.path()]).columns(&["move_count"]), ["1"]);
    }
    let unmarked = Scratch::holding(b"1\x002\x003\x000\x00");
    run(&["solve", "--file", unmarked.path()]).fails(2, "save it as UTF-8");
    run(&["batch", unmarked.path()]).fails(2, "save it as UTF-8");
}
