use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::puzzle::Random;

/// Ways to write a board: what opens it, parts its cells, parts its rows, and closes it.
pub(super) const STYLES: [[&str; 4]; 8] = [
    ["", " ", "/", "/"],
    ["", " ", "\n", "\n"],
    ["", ",", "\r\n", "\r\n"],
    ["", "\t", "\t\n", "\t\n"],
    ["[[", ", ", "], [", "]]"],
    ["((", ",", "),\n (", "))"],
    ["+--+\n| ", " | ", " |\n+--+\n| ", " |\n+--+"],
    ["Board\n\"", "\";\"", "\"\n\"", "\""],
];
const BLANKS: [&str; 7] = ["0", ".", "_", "x", "#", "-1", "None"];

fn write(board: &Board, [open, cells, rows, close]: [&str; 4], blank: &str) -> String {
    let cell = |&tile: &u16| if tile == 0 { blank.to_owned() } else { tile.to_string() };
    let row = |row: &[u16]| row.iter().map(cell).collect::<Vec<_>>().join(cells);
    let lines: Vec<_> = board.tiles().chunks(board.shape().width()).map(row).collect();
    format!("{open}{}{close}", lines.join(rows))
}

#[test]
fn printed_boards_of_every_shape_parse_back() {
    let mut random = Random::new(1);
    for shape in
        (1..=100).flat_map(|width| (1..=100).filter_map(move |height| Shape::new(width, height).ok()))
    {
        let board = random.arrangement(shape);
        let text = board.to_string();
        assert_eq!(text.parse().as_ref(), Ok(&board));
        if shape.cells() <= 100 || shape.cells() == 10_000 {
            let goal = random.arrangement(shape);
            let puzzle = Puzzle::new(board.clone(), goal.clone()).unwrap();
            assert_eq!(
                reading::board(&text, Context::default(), Subject::Board),
                Ok(Given::written(board.into()))
            );
            assert_eq!(format!("{text}\n{goal}\n\n").parse().as_ref(), Ok(&puzzle));
            assert_eq!(format!("{text} {goal}").parse(), Ok(puzzle), "{text} {goal}");
        }
    }
}

#[test]
fn the_largest_drawn_puzzle_is_within_the_limits() {
    let (start, goal) = (Random::new(2).arrangement(shape("100")), Goal::Snail.board(shape("100")));
    let rule = format!(" │\n{}\n│ ", "─".repeat(701));
    let [start_text, goal_text] =
        [&start, &goal].map(|board| write(board, ["│ ", "    │ ", &rule, " │\n"], " "));
    assert_eq!((start_text + &goal_text).parse(), Ok(Puzzle::new(start, goal).unwrap()));
}

/// Text that is often nearly a board.
fn nearly_boards() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        8 => "[0-4]",
        8 => "[ /\n]",
        3 => "[-.x#?_,;|\t:=()\\[\\]]",
        1 => prop::sample::select(&["12345678.", "0x", "goal", "start", "snail", "top row", "None", "→"][..]).prop_map(String::from),
        1 => any::<char>().prop_map(String::from),
    ];
    prop::collection::vec(piece, 0..24).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_style_reads_as_the_clean_text_does(
        (width, height) in (2..7usize, 2..7usize),
        seed: u64,
        style in prop::sample::select(&STYLES[..]),
        blank in prop::sample::select(&BLANKS[..]),
    ) {
        let mut random = Random::new(seed);
        let [start, goal] = [(); 2].map(|()| random.arrangement(Shape::new(width, height).unwrap()));
        let [start_text, goal_text] = [&start, &goal].map(|board| write(board, style, blank));
        prop_assert_eq!(start_text.parse(), Ok(start.clone()), "{}", start_text);
        let text = format!("{start_text}\n{goal_text}");
        prop_assert_eq!(text.parse(), Ok(Puzzle::new(start, goal).unwrap()), "{}", text);
    }

    #[test]
    fn the_quick_reader_agrees_with_the_full_one(
        text in "([0-3][ /]){1,3}[0-3]?(\n([0-3?][ /]){1,3}[0-3?]?)?",
        size in prop::option::of(prop::sample::select(&["2x1", "1x2", "3x1", "2x2", "4x1"][..])),
    ) {
        let size = Context::from(size.map(shape));
        // Where no tile is shown, only the clean form tells a goal from the end of a start.
        if let Some((start, goal)) = quick::boards(&text, size)
            && goal.as_ref().is_none_or(|goal| goal.target.cells().any(|cell| cell.is_some()))
            && goal.clone().is_none_or(|goal| goal.reached_from(start.clone()).is_ok())
        {
            prop_assert_eq!(reading::boards(&text, size), Ok((start, goal)));
        }
    }

    #[test]
    fn arbitrary_text_is_read_or_refused_in_one_short_line(text in prop_oneof![nearly_boards(), any::<String>()]) {
        let errors = [
            text.parse::<Puzzle>().err(),
            text.parse::<Shape>().err(),
            goal_at(&text, shape("2x2")).err(),
            read_attempt(&text, &Goal::Standard.board(shape("2x2"))).err(),
        ];
        for message in errors.iter().flatten().map(ToString::to_string) {
            prop_assert!(message.len() < 500 && !message.contains(char::is_control), "{}", message);
        }
    }
}
