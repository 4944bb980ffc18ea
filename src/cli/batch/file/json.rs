//! A line of JSON Lines: a `SolveBatchRequest` in proto JSON, where a board may also be given bare.

use std::time::Duration;

use serde_json::{Map, Value, json};

use super::defaults::Defaults;
use super::header::{AUTHORS, looks_like_goal, plain_name};
use super::row::BatchRow;
use super::spreadsheet;
use crate::grpc::convert::{board_fields, read_settings};
use crate::grpc::proto;
use crate::request::{BoardFields, Query};

/// Whether `line` is a JSON object, and not a board in braces.
pub(super) fn is_object(line: &[u8]) -> bool {
    let inside = line.trim_ascii_start().strip_prefix(b"{").map(<[u8]>::trim_ascii_start);
    matches!(
        inside,
        Some([b'}', ..] | [b'"' | b'\'', b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'@' | b'$' | 0x80.., ..])
    )
}

/// Other keys than the request's are ignored, as a table's other columns are.
pub(super) fn read(line: &str, defaults: &Defaults) -> BatchRow<'static> {
    let object = match serde_json::from_str::<Map<String, Value>>(line.trim_end_matches(',')) {
        Ok(object) => object,
        Err(error) => {
            let fault = error.to_string().replace("line 1 column", "column");
            return BatchRow::bare(Err(format!("this is not JSON: {fault}; give one whole request a line")));
        }
    };
    let mut fields = plain_keys(object);
    let author = AUTHORS.into_iter().find(|&key| defaults.needs_moves && fields.contains_key(key));
    let id_key = author.filter(|_| !fields.contains_key("id")).unwrap_or("id");
    let id = take_text(&mut fields, id_key);
    if fields.contains_key("blank") {
        defaults.ignore_blank();
    }
    if let Some(key) = fields.keys().find(|key| looks_like_goal(key)).filter(|_| !fields.contains_key("goal"))
    {
        defaults.ignore_goal(key);
    }
    let moves = fields.contains_key("moves").then(|| take_text(&mut fields, "moves").into());
    if moves.is_some() && !defaults.needs_moves {
        defaults.ignore_moves();
    }
    BatchRow { id: id.into(), query: read_query(fields, defaults), moves }
}

fn read_query(mut fields: Map<String, Value>, defaults: &Defaults) -> Result<Query, String> {
    let size = defaults.size_for(&take_text(&mut fields, "width"), &take_text(&mut fields, "height"))?;
    let (start, goal) =
        (read_board("start", fields.remove("start"))?, read_board("goal", fields.remove("goal"))?);
    let options = fields.remove("options").map(read_options).transpose()?;

    let mut start = board_fields(start.as_ref()).or_blank(defaults.context.blank);
    if let Some(size) = size.filter(|_| (start.width, start.height) == (0, 0)) {
        (start.width, start.height) = (size.width() as i32, size.height() as i32);
    }
    let goal = match (&goal, &defaults.goal) {
        (None, Some(text)) => BoardFields { text, blank: defaults.context.blank, ..BoardFields::default() },
        _ => board_fields(goal.as_ref()),
    };
    let puzzle = start.puzzle(goal).map_err(|error| error.to_string())?;
    let known = ["known_solution", "knownsolution"].map(|key| take_text(&mut fields, key));
    let known = known.into_iter().find(|text| !text.is_empty()).unwrap_or_default();
    let settings = read_settings(options, defaults.settings.clone().knowing(&known), Duration::MAX);
    settings.and_then(|settings| settings.query(puzzle)).map_err(|error| error.to_string())
}

fn read_options(mut options: Value) -> Result<proto::SolveOptions, String> {
    // prost's parser also takes more than nine decimals, as a script that prints a float gives.
    for key in ["timeLimit", "time_limit"] {
        if let Some(Value::String(limit)) = options.get_mut(key) {
            let fault = "options: a duration is written in seconds, such as \"0.25s\"";
            *limit = limit.parse::<prost_types::Duration>().map_err(|_| fault)?.to_string();
        }
    }
    message("options", options)
}

fn read_board(field: &str, value: Option<Value>) -> Result<Option<proto::Board>, String> {
    let board = match value {
        None => return Ok(None),
        Some(Value::Object(fields)) => with_whole_numbers(field, plain_keys(fields))?.into(),
        Some(Value::String(text)) if text.trim().is_empty() => return Ok(None),
        Some(Value::String(text)) => json!({ "text": text }),
        // Rows in brackets and a run of digits are board notation as they stand.
        Some(other) => json!({ "text": other.to_string() }),
    };
    message(field, board).map(Some)
}

/// Reads `4.0` as 4, and names a value that is no number, which proto JSON's own error does not.
fn with_whole_numbers(board: &str, mut fields: Map<String, Value>) -> Result<Map<String, Value>, String> {
    for (key, value) in
        fields.iter_mut().filter(|(key, _)| ["width", "height", "tiles"].contains(&key.as_str()))
    {
        let numbers = match value {
            Value::Array(numbers) => numbers.as_mut_slice(),
            number => std::slice::from_mut(number),
        };
        for number in numbers.iter_mut().filter(|number| !number.is_i64()) {
            let text = number.to_string();
            let fault = || format!("{board}.{key}: {text:.20} is not a whole number");
            *number = spreadsheet::whole_number(text.trim_matches('"')).ok_or_else(fault)?.into();
        }
    }
    Ok(fields)
}

fn message<T: serde::de::DeserializeOwned>(field: &str, mut value: Value) -> Result<T, String> {
    if let Value::Object(fields) = &mut value {
        fields.retain(|_, value| !value.is_null());
    }
    serde_json::from_value(value).map_err(|error| format!("{field}: {:.200}", error.to_string()))
}

/// Keys as a header's names are read. In proto JSON, `null` leaves a field out.
fn plain_keys(object: Map<String, Value>) -> Map<String, Value> {
    object
        .into_iter()
        .filter(|(_, value)| !value.is_null())
        .map(|(key, value)| (plain_name(&key), value))
        .collect()
}

fn take_text(fields: &mut Map<String, Value>, key: &str) -> String {
    match fields.remove(key) {
        None => String::new(),
        Some(Value::String(text)) => text,
        Some(other) => other.to_string(),
    }
}
