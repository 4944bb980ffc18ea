//! Boards whose blank is a number.

use super::*;

fn with_blank(blank: i32) -> Context {
    Context { size: None, blank: Some(blank) }
}

#[test]
fn the_other_numbers_only_give_the_order() {
    let cases = [
        (8, "[0,1,2,3,8,4,6,7,5]"),
        (8, "012384675"),
        (8, "3\n0 1 2\n3 8 4\n6 7 5"),
        (8, "0. 1. 2.\n3. 8. 4.\n6. 7. 5."),
        (8, "0 1 2/3 x 4/6 7 5"),
        (0, "1 2 3/4 0 5/7 8 6"),
        (5, "1 2 3/4 5 6/8 9 7"),
        (99, "10 20 30 40 99 50 70 80 60"),
        (-1, "0 1 2\n3 -1 4\n6 7 5"),
        (-2, "0 1 2\n3 -2 4\n6 7 5"),
        (-99, "1,2,3,4,-99,5,7,8,6"),
    ];
    let read = |blank, text| show(read_puzzle(text, with_blank(blank), None));
    check_all(cases.map(|(blank, text)| (text, read(blank, text), "1234.5786")), str::eq);
}

#[test]
fn a_written_goal_has_the_numbers_of_its_start() {
    let cases = [
        ("012384675", "801234567", "1234.5786 > .12345678"),
        ("012384675", "snail", "1234.5786 > 1238.4765"),
        ("012384675", "? ? ?/3 4 5/? ? 8", "1234.5786 > ???456??."),
        ("0 0 5/5 8 9", "5 5 ?/? ? 9", "1 1 2/2 0 3 > 2 2 ?/? ? 3"),
        ("012384675", "0 1 2/3 4 5/6 9 8", "refused: the goal has 9, and the start does not;"),
        ("012384665", "standard", "refused: the start has 6 twice; give each tile once"),
        ("012384675", "012345668", "refused: the goal has 6 twice; give each tile once"),
        ("0 0 5/5 8 9", "9 9 ?/? ? ?", "refused: the goal has 2 of tile 9, and the start has 1"),
        ("0 1/2 3", "standard", "refused: the start has no 8, which was named as the blank"),
    ];
    let found = cases.iter().flat_map(|&(start, goal, expected)| {
        let context = with_blank(8);
        let together = read_puzzle(&format!("Start: {start}\nGoal: {goal}"), context, None);
        [Puzzle::parse_with_blank(start, goal, 8), read_puzzle(start, context, Some(goal)), together]
            .map(|puzzle| (goal, show(puzzle), expected))
    });
    check_all(found, |found, expected| found.starts_with(expected));
}

#[test]
fn a_programs_list_may_count_from_zero_beside_minus_one() {
    assert_eq!(read("{0, 1, 2, 3, -1, 4, 6, 7, 5}", None), "1234.5786");
    assert_eq!(read("[[0,1],[-1,2]]\n[[-1,0],[1,2]]", None), "1 2/0 3 > 0 1/2 3");
    assert_eq!(show(Puzzle::parse("[0,1,-1,2]", "0 ?/? ?")), "1 2/0 3 > 1 ?/? ?");
    assert_eq!(read("[1,2,-1,3]", None), "1 2/0 3");
    for slip in ["[0,1,-1,3]", "0 1\n-1 2"] {
        assert!(read(slip, None).contains("both 0 and -1 are blanks"), "{slip}");
    }
}
