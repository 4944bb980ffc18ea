//! Twins, free cells, and the names of goals that have them.

use super::*;
use crate::puzzle::Random;

const TWINS: &str = "1122.3312 > 11122233.";
const TOP_ROW: &str = "123.46758 > 123??????";

#[track_caller]
fn check_puzzle(expected: &str, texts: &[&str]) {
    check_all(texts.iter().map(|&text| (text, read(text, None), expected)), str::eq);
}

/// The puzzle of two texts, which must be the same whether the start's may hold a goal too or not.
#[track_caller]
fn read_apart(start: &str, goal: &str) -> String {
    let [pair, puzzle] = [read_pair(start, None, goal), read_puzzle(start, None, Some(goal))].map(show);
    assert_eq!(pair, puzzle, "{start:?} {goal:?}");
    pair
}

#[test]
fn twins_in_one_text() {
    check_puzzle(
        TWINS,
        &[
            "1122.3312\n11122233.",
            "112203312 111222330",
            "112203312,111222330",
            "1122#3312 11122233#",
            "1 1 2/2 0 3/3 1 2 1 1 1/2 2 2/3 3 0",
            "1 1 2/2 0 3/3 1 2 -> 1 1 1/2 2 2/3 3 0",
            "1 1 2\n2 0 3\n3 1 2\n1 1 1\n2 2 2\n3 3 0",
            "112\n203\n312\n\n111\n222\n330",
            "3\n1 1 2\n2 _ 3\n3 1 2\n3\n1 1 1\n2 2 2\n3 3 _",
            "1;1;2\r\n2;;3\r\n3;1;2\r\n;;\r\n1;1;1\r\n2;2;2\r\n3;3;\r\n",
            "[[1,1,2],[2,null,3],[3,1,2]] [[1,1,1],[2,2,2],[3,3,null]]",
            "from 112203312 to 111222330",
            "Goal: 111222330\nStart: 112203312",
            "Fringe puzzle 7\n112203312\n111222330",
            "Can you solve this ?\n112203312\n111222330",
        ],
    );
    check_puzzle("1 0 1/ > 1 1 0/", &["1 0 1/\n1 1 0/", "1 0 1/ 1 1 0/", "3x1\n101\n110"]);
    check_puzzle("2 2/1 1/2 0 > 1 1/2 2/2 0", &["2 2\n1 1\n2 0\n1 1\n2 2\n2 0", "221120\n11/22/20"]);
    check_puzzle("1 1/2 0 > 1 1/0 2", &["2 2\n1 1\n2 0\n1 1\n0 2"]);
}

#[test]
fn twins_in_two_texts() {
    for start in ["1122.3312", "1 1 2/2 0 3/3 1 2", "Start\n1,1,2\n2,,3\n3,1,2", "[1,1,2,2,-1,3,3,1,2]"] {
        for goal in ["11122233.", "1 1 1\n2 2 2\n3 3 x", "Goal: 111 222 330"] {
            assert_eq!(read_apart(start, goal), TWINS);
        }
    }
    assert_eq!(read_apart("12121201", "1111\n2220"), "1 2 1 2/1 2 0 1 > 1 1 1 1/2 2 2 0");
    assert_eq!(read_apart("1 2 3 4/1 2 3 0", "1 1 2 2/3 3 4 0"), "1 2 3 4/1 2 3 0 > 1 1 2 2/3 3 4 0");
    assert_eq!(read_apart("2 2\n1 1\n2 0", "1 1/2 2/2 0"), "2 2/1 1/2 0 > 1 1/2 2/2 0");
}

#[test]
fn free_cells_in_every_form() {
    for goal in [
        "123??????",
        "１２３？？？？？？",
        "1 2 3/? ? ?/? ? ?",
        "1 2 3 ? ? ? ? ? ?",
        "123 ??? ???",
        "123\n???\n???",
        "1 2 3\n? ? ?\n? ? ?",
        "01 02 03\n?? ?? ??\n?? ?? ??",
        "1,2,3,\r\n?,?,?,\r\n?,?,?,\r\n",
        "1\t2\t3\n?\t?\t?\n?\t?\t?",
        "A;B;C\n1;2;3\n?;?;?\n?;?;?",
        r#"[[1,2,3],["?","?","?"],["?","?","?"]]"#,
        r#"[1, 2, 3, "?", "?", "?", "?", "?", "?"]"#,
        r#"{"width":3,"height":3,"tiles":[1,2,3,-2,-2,-2,-2,-2,-2]}"#,
        "+-+-+-+\n|1|2|3|\n+-+-+-+\n|?|?|?|\n|?|?|?|\n+-+-+-+",
        "Goal 123??????",
        "Top row\n123??????",
        "top-row",
        "Top Row",
        "\"TOP_ROW\"",
        "Goal: top row",
    ] {
        assert_eq!(read_apart("123.46758", goal), TOP_ROW, "{goal}");
        check_puzzle(TOP_ROW, &[&format!("123.46758\n{goal}")]);
    }
    check_puzzle(
        TOP_ROW,
        &[
            "123.46758 123??????",
            "123.46758 top row",
            "1 2 3\n9 4 6\n7 5 8\n1 2 3\n? ? ?\n? ? ?",
            "Goal: top-row\nStart: 123.46758",
            "Goal\n123??????\nStart\n123.46758",
        ],
    );
    check_puzzle("123.46758 > 1??4??7??", &["123.46758 left-column", "123.46758\nLeft column"]);
    check_puzzle("123.46758 > 1234??7??", &["123.46758,fringe"]);
    check_puzzle("123.46758 > ?????????", &["123.46758 ?????????", "123\n046\n758\n???\n???\n???"]);
    for goal in ["??????78.", "? ? ?\n? ? ?\n7 8 9", "?,?,?\n?,?,?\n7,8,", "??????78#", "???\n???\n78_"] {
        assert_eq!(read_apart("123.46758", goal), "123.46758 > ??????78.", "{goal}");
    }
    for goal in ["????????9abc????", "????\n????\n9abc\n????", "? ? ? ?/? ? ? ?/9 A B C/? ? ? ?"] {
        assert_eq!(goal_at(goal, shape("4")).unwrap().to_string(), "? ? ? ?/? ? ? ?/9 10 11 12/? ? ? ?");
    }
    assert_eq!(read_apart("412503", "1 2 3\n? ? ?"), "4 1 2/5 0 3 > 1 2 3/? ? ?");
}

#[test]
fn what_reads_without_patterns_is_read_so() {
    for title in ["top-row", "Fringe", "Left column", "Top row:", "123??????", "? ? ?", "Hard?"] {
        check_puzzle("123.46758", &[&format!("{title}\n123.46758")]);
    }
    check_puzzle("123.46758 > 1238.4765", &["123.46758\nFringe\n123804765"]);
    check_puzzle("1 2/3 0", &["2 2\n1 2\n3 0", "1 2 3 4\n1 2 3 0"]);
}

#[test]
fn refusals_teach() {
    const TYPO: &str = "the start has 7 twice and no 8; give each tile once, or for twins write out a goal that has \
                        the same tiles";
    const REPEAT: &str = "the start has 1 twice and no 8; give each tile once, or for twins";
    const FREE: &str = "the start has a free cell (?), which only a goal may have";
    const STARS: &str = "write ? for each cell whose content does not matter";
    let cases = [
        ("12345677.", "standard", TYPO),
        ("12345677.", "top-row", TYPO),
        ("12345677.", "12345678.", TYPO),
        ("1 1 2/2 0 3/3 1 2", "", REPEAT),
        ("1 1 2\n2 0 3\n3 1 2", "Goal: fringe", REPEAT),
        ("12345678.", "12345677.", "the goal has 7 twice and no 8"),
        ("1122.3312", "11112233.", "the goal has 4 of tile 1, and the start has 3"),
        ("1122.3312", "1 1 4\n? ? ?\n? ? ?", "the goal has 1 of tile 4, and the start has 0"),
        ("1122.3312", "12345678.", "the goal has 1 of tile 4, and the start has 0"),
        ("1 2 3\n0 4 6\n7 5 8", "1 1 3\n? ? ?\n? ? ?", "the goal has 2 of tile 1, and the start has 1"),
        ("123.46758", "1 2 12/? ? ?/? ? ?", "the goal has 12, which is too high for 3x3;"),
        ("123.46758", "123?????", "the goal is a cell short"),
        ("123.46758", "1 2 3/? ?/? ? ?", "in the goal, row 2 has 2 cells"),
        ("123.46758", "1 2 3/* * */* * *", STARS),
        ("123.46758", "1 2 3\n* * *\n* * *", STARS),
        ("1 2 3\n0 4 6\n7 5 8", "1 2 3\n4 x x\n7 x x", STARS),
        ("123.46758", "123......", STARS),
        ("1 1 2/2 0 3/3 0 2", "11122233.", "the start has the blank (0) twice; give one blank"),
        ("1122.3312", "1112223..", "the goal has the blank (.) twice; give one blank"),
        ("1 1 2/2 3 3/3 1 2", "111222333", "no blank"),
        ("12?.46758", "", FREE),
        ("1 2 3/? ? ?/? ? ?", "123.46758", FREE),
        ("1 1 2\n2 0 ?\n3 1 2", "11122233.", FREE),
        ("1 2 3 4\n? ? ? ?", "", FREE),
        ("1 2/? 0", "", FREE),
        ("1 1 2 2/1 0 2 2/1 1 2 2/1 0 2 2", "", "the blank (0) twice"),
        ("top-row", "", "the start is a goal's name"),
    ];
    let found = cases.iter().flat_map(|&(start, goal, cause)| {
        [
            show(read_pair(start, None, goal)),
            show(read_puzzle(start, None, Some(goal))),
            read(&format!("{start}\n{goal}"), None),
        ]
        .map(|found| (start, found, cause))
    });
    check_all(found, |found, cause| found.starts_with("refused") && found.contains(cause));
    assert!(read("2 2\n1 2\n1 0", None).contains("the start has 1 twice and no 3"));
    assert!("1122.3312".parse::<Board>().unwrap_err().to_string().contains("1 twice"));
    assert!(
        "123456789\n123456780".parse::<Target>().unwrap_err().to_string().contains("more than one board")
    );
}

/// A start with some twins, and a goal of its tiles with some free cells.
fn random_puzzle(random: &mut Random, shape: Shape) -> Puzzle {
    let (colours, free) = (1 + random.below(shape.cells() - 1) as u16, random.below(4));
    let [start, goal] = [(); 2].map(|()| {
        let board = random.arrangement(shape);
        board.tiles().iter().map(|&tile| if tile == 0 { 0 } else { 1 + tile % colours }).collect::<Vec<_>>()
    });
    let cells: Vec<_> = goal.iter().map(|&tile| (random.below(3) >= free).then_some(tile)).collect();
    Puzzle::with_target(Board::with_twins(shape, &start).unwrap(), Target::new(shape, &cells).unwrap())
        .unwrap()
}

#[test]
fn whatever_is_printed_reads_back_on_the_quick_path() {
    let mut random = Random::new(1);
    let shapes = (0..2000).filter_map(|index| Shape::new(1 + index % 7, 1 + index / 7 % 7).ok());
    for shape in shapes.chain([shape("100"), shape("1x100"), shape("100x1")]) {
        let puzzle = random_puzzle(&mut random, shape);
        let (start, goal) = (puzzle.start().to_string(), puzzle.target().to_string());
        assert_eq!(goal.parse().as_ref(), Ok(puzzle.target()));
        for size in [None, Some(shape)] {
            assert_eq!(read_pair(&start, size, &goal).as_ref(), Ok(&puzzle));
        }
        let text = format!("{start}\n{goal}");
        assert!(quick::boards(&text, Context::default()).is_some(), "{text}");
        assert_eq!(text.parse().as_ref(), Ok(&puzzle));
        assert_eq!(
            read_pair(&format!(" {start}"), None, &format!(" {goal}")).as_ref(),
            Ok(&puzzle),
            "{text}"
        );
    }
}

#[test]
fn grids_and_lists_read_as_the_clean_text_does() {
    let mut random = Random::new(2);
    for index in 0..600 {
        let shape = Shape::new(3 + index % 4, 3 + index / 4 % 3).unwrap();
        let puzzle = random_puzzle(&mut random, shape);
        let [open, between, row_end, close] = properties::STYLES[random.below(properties::STYLES.len())];
        let [start, goal] = [Target::from(puzzle.start().clone()), puzzle.target().clone()].map(|target| {
            let cells: Vec<_> =
                target.cells().map(|cell| cell.map_or("?".into(), |tile| tile.to_string())).collect();
            let rows: Vec<_> = cells.chunks(shape.width()).map(|row| row.join(between)).collect();
            format!("{open}{}{close}", rows.join(row_end))
        });
        assert_eq!(read_pair(&start, None, &goal).as_ref(), Ok(&puzzle), "{start}\n{goal}");
        assert_eq!(format!("{start}\n{goal}").parse(), Ok(puzzle), "{start}\n{goal}");
    }
}
