//! What spreadsheets do to a cell that looks like a number.

/// The text of a cell that was written as `="012345678"` or `'012345678` to protect it.
pub(in crate::cli) fn unprotect(cell: &str) -> &str {
    let formula = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    formula.or_else(|| cell.strip_prefix('\'').filter(|rest| !rest.contains('\''))).unwrap_or(cell)
}

/// A whole number, even if it was saved as `4.0`, `4,00` or `4E+00`.
pub(super) fn whole_number(cell: &str) -> Option<usize> {
    let cell: String = cell.chars().map(super::fields::narrow).collect();
    let number: f64 = cell.trim().replace(',', ".").parse().ok()?;
    (number >= 0.0 && number.fract() == 0.0).then_some(number as usize)
}

/// For a `cell` that is no board: how a spreadsheet spoiled it, if that is what happened.
pub(super) fn explain_damage(field: &str, cell: &str) -> Option<String> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_eight_tiles = |text: &str| text.len() == 8 && ('1'..='8').all(|tile| text.contains(tile));
    let (whole, fraction) = cell.split_once(['.', ',']).unwrap_or((cell, "0"));
    let is_whole = is_digits(fraction) && fraction.len() < 3 && fraction.bytes().all(|digit| digit == b'0');
    let is_scientific =
        fraction.split_once("E+").is_some_and(|(digits, power)| is_digits(digits) && is_digits(power));
    let damage = if is_whole && is_eight_tiles(whole) {
        "has eight digits and no blank, as when a spreadsheet drops a leading 0 or a final `.`"
    } else if cell.len() < 24
        && is_digits(whole)
        && (is_scientific || whole.len() == 9 && is_whole && whole != cell)
    {
        "looks like a board that a spreadsheet rewrote as a number"
    } else if whole == "0" && is_eight_tiles(fraction) {
        "has two blanks, as when a spreadsheet puts 0 before a leading `.`"
    } else {
        return None;
    };
    Some(format!(
        "the {field} `{cell}` {damage}; format the column as text and enter it again, or write the blank as x"
    ))
}
