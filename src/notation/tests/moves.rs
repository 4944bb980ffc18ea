use super::*;
use crate::notation::moves::read_moves;
use crate::puzzle::{Convention, Metric, Moves};

fn read_on(size: &str, text: &str) -> String {
    match read_moves(text, shape(size)) {
        Ok(WrittenMoves::Directions(directions)) => Moves::from(directions).to_string(),
        Ok(WrittenMoves::Tiles(tiles)) => format!("{tiles:?}"),
        Ok(other) => format!("{other:?}"),
        Err(error) => error.to_string(),
    }
}

/// The blank's legal steps and what stopped them, or why the attempt is refused.
pub(super) fn play(start: &str, text: &str, convention: Convention, metric: Metric) -> String {
    let start = read_start(start, Context::default()).unwrap().board;
    match read_attempt(text, &start).and_then(|moves| moves.play(&start, convention, metric)) {
        Ok(Replay { steps, obstacle: None, .. }) => Moves::from(steps).to_string(),
        Ok(Replay { steps, obstacle: Some(obstacle), .. }) => format!("{} {obstacle:?}", Moves::from(steps)),
        Err(error) => format!("refused: {error}"),
    }
}

#[test]
fn a_tile_may_come_with_its_direction() {
    let cases = [
        ("123456.78", "7L-8L", "RR"),
        ("123456.78", "7L8L", "RR"),
        ("123456.78", "1. left 2. left", "RR"),
        ("123456.78", "1234567.8", "R"),
        ("123456.78", "7 left, 8 ←", "RR"),
        ("123456.78", "7L 8R", "R OtherWay(8)"),
        ("123456.78", "7L 1L", "R OutOfReach(1)"),
        (".12345678", "1L 2L", "RR"),
    ];
    let play_tiles = |start, text| play(start, text, Convention::Tile, Metric::SingleTile);
    check_all(cases.map(|(start, text, steps)| (text, play_tiles(start, text), steps)), str::eq);
    assert_eq!(play_tiles("1 1 1/2 0 2/3 3 3", "2R"), "L");
    assert_eq!(play("123456.78", "8R", Convention::Blank, Metric::MultiTile), "RR");
    // These are also two moves to the left.
    assert!(play_tiles(".21345678", "2L").contains("write a count straight after its direction"));
}

#[test]
fn an_attempt_may_be_the_boards_on_its_way() {
    let cases = [
        ("123456.78\n1234567.8\n12345678.", "RR"),
        ("123456708 123456780", "RR"),
        ("123456978\n123456798\r1 2 3 4 5 6 7 8 9", "RR"),
        ("2\r\n123456078\r\n123456708\r\n123456780\r\n", "RR"),
        ("123456.78 -> 1234567.8 -> 12345678.", "RR"),
        ("[[1,2,3,4,5,6,0,7,8],[1,2,3,4,5,6,7,0,8]]", "R"),
        ("Step 0:\n1 2 3\n4 5 6\n_ 7 8\n\nStep 1: right\n1 2 3\n4 5 6\n7 _ 8", "R"),
        ("123456.78", ""),
        ("123456.78\n12345678.", " Jump"),
        ("123456.78\n1234567.8\n21345678.", "R Jump"),
        ("123456.78\n123456.78", " Jump"),
        ("123456.78\n1234567.8\n12345678", "refused: the moves are written as boards, and board 3 is not"),
    ];
    let play_on = |text, metric| play("123456.78", text, Convention::Blank, metric);
    let found = cases.map(|(text, steps)| (text, play_on(text, Metric::SingleTile), steps));
    check_all(found, |found, steps| {
        found == steps || (steps.starts_with("refused") && found.starts_with(steps))
    });
    assert_eq!(play_on("7 8 6 5 4 1 2 3.", Metric::SingleTile), "RRULLURR");
    assert_eq!(play_on("123456.78\n12345678.", Metric::MultiTile), "RR");
}

#[test]
fn every_notation_for_directions() {
    let texts = [
        "RRULD",
        "rrUld\r\n",
        "R2ULD",
        "R2 U1 L D",
        "R, R, U, L, D.",
        "right Right UP left down",
        "RightRightUpLeftDown",
        "right2 up left down",
        "→→↑←↓",
        "➡️➡️⬆️⬅️⬇️",
        "→2↑←↓",
        "￫￫￪￩￬",
        ">>^<v",
        "['R', 'R', 'U', 'L', 'D']",
        "R-R-U-L-D",
        "-> -> ^ <- V",
        "->2 ^ <- v # go",
        "\u{FEFF}Ｒ２，Ｕ，Ｌ，Ｄ",
        "RRU # so far\nLD",
        "R → up ← d",
    ];
    check_all(texts.map(|text| (text, read_on("3x3", text), "RRULD")), str::eq);
    assert_eq!(read_on("3x3", " \n"), "");
    assert_eq!(read_on("20x20", "D12"), "D".repeat(12));
}

#[test]
fn a_typed_arrow_is_a_move() {
    let texts = ["->v->", "-> V ->", "-> v -> # go", "->1 v ->"];
    check_all(texts.map(|text| (text, read_on("3x3", text), "RDR")), str::eq);
}

#[test]
fn tile_numbers() {
    let texts = ["4 5 8", "458", "4,5,8", "[4, 5, 8]", "04 05 08", "4→5→8", "4 -> 5 -> 8", "4\n5\n8\n"];
    check_all(texts.map(|text| (text, read_on("3x3", text), "[4, 5, 8]")), str::eq);
    let texts = ["12 15 1", "12, 15, 1\r\n", "[12;15;1]", "00012 15 1"];
    check_all(texts.map(|text| (text, read_on("4x4", text), "[12, 15, 1]")), str::eq);
}

#[test]
fn unclear_moves_are_refused() {
    let cases = [
        ("RUX", "move 3 is \"X\""),
        ("up rigth", "move 2 is \"rigth\""),
        ("#NAME?", "move 1 is \"#NAME?\""),
        ("R0", "count of 0"),
        ("2R D", "mix directions and tile numbers"),
        ("R 2", "mix directions and tile numbers"),
        ("(RU)2", "not a move"),
        ("U → L → D", "as separators"),
        ("U -> L -> D", "as separators"),
        ("D → R", "as separators"),
        ("down > right", "as separators"),
        ("R2 → D", "as separators"),
        ("R -> D ->", "as separators"),
        ("-> down ->", "as separators"),
        ("R → ↑ → D", "as separators"),
        ("4 -> 5 ->", "mix directions and tile numbers"),
        ("R99999999999999999999", "more than 10000000 moves"),
    ];
    check_all(cases.map(|(text, cause)| (text, read_on("3x3", text), cause)), |found, cause| {
        found.contains(cause)
    });
}
