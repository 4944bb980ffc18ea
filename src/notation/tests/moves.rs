use super::*;
use crate::puzzle::Moves;

fn read_on(size: &str, text: &str) -> String {
    match read_moves(text, shape(size)) {
        Ok(WrittenMoves::Directions(directions)) => Moves::from(directions).to_string(),
        Ok(WrittenMoves::Tiles(tiles)) => format!("{tiles:?}"),
        Err(error) => error.to_string(),
    }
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
        ("R0", "count of 0"),
        ("2R", "mix directions and tile numbers"),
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
