//! Between a message's proto JSON and its wire format.

use prost::Message;
use prost_reflect::{DynamicMessage, Kind, MessageDescriptor};
use serde::Serialize;
use serde_json::{Map, Value};

use super::proto;
use crate::puzzle::Shape;
use crate::request::FieldError;

/// Two of the largest boards, with room to spare. A value in a tree takes dozens of times the two bytes of its
/// text, so the limit on a message's size would not bound the memory.
const MAX_VALUES: usize = 4 * Shape::MAX_SIDE * Shape::MAX_SIDE;

/// An object or array takes more memory still, and a request has about ten. This allows a thousand.
const VALUES_A_BRACKET: usize = MAX_VALUES / 1000;

/// An error names whatever key the caller sent, and travels in headers.
const MAX_KEY_CHARS: usize = 100;

/// Some editors and shells on Windows start a file with this.
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Reads a request. No text at all is the empty message, and an unknown field is refused as the typo that it may be.
///
/// Generated code is not used here, since it refuses `null` and `4.0`, which proto JSON allows.
pub(super) fn read(kind: &MessageDescriptor, json: &[u8]) -> Result<DynamicMessage, FieldError> {
    let json = json.strip_prefix(BYTE_ORDER_MARK).unwrap_or(json);
    if json.trim_ascii().is_empty() {
        return Ok(DynamicMessage::new(kind.clone()));
    }
    if weight(json) > MAX_VALUES {
        return Err(FieldError::new("request", "it has too many values: more than any two boards"));
    }
    let mut text = serde_json::Deserializer::from_slice(json);
    let message = DynamicMessage::deserialize(kind.clone(), &mut text);
    message.and_then(|message| text.end().map(|()| message)).map_err(|error| explain(kind, json, error))
}

/// About how many values a tree of this text would be worth.
fn weight(json: &[u8]) -> usize {
    let (mut values, mut in_string, mut bytes) = (0, false, json.iter());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => in_string = !in_string,
            b',' if !in_string => values += 1,
            b'{' | b'[' if !in_string => values += VALUES_A_BRACKET,
            _ => {}
        }
    }
    values
}

/// Finds the field at fault, by reading each one alone.
fn explain(request: &MessageDescriptor, json: &[u8], mut error: serde_json::Error) -> FieldError {
    let mut value: Value = match serde_json::from_slice(json) {
        Ok(value) => value,
        Err(error) => {
            let remedy = "send one object, with names and text in double quotes";
            return FieldError::new("request", format!("this is not JSON: {error}; {remedy}"));
        }
    };
    let (mut path, mut kind) = (Vec::new(), Kind::Message(request.clone()));
    while let (Kind::Message(message), Value::Object(fields)) = (kind.clone(), value) {
        let faulty = fields.into_iter().find_map(|(key, value)| {
            let mut alone = Value::Object(Map::from_iter([(key.clone(), value)]));
            let error = DynamicMessage::deserialize(message.clone(), &alone).err()?;
            Some((error, alone[&key].take(), key))
        });
        let Some((fault, inner, key)) = faulty else { break };
        (error, value) = (fault, inner);
        let field = message.get_field_by_json_name(&key).or_else(|| message.get_field_by_name(&key));
        path.push(format!("{key:.MAX_KEY_CHARS$}"));
        let Some(field) = field else { break };
        kind = field.kind();
    }
    let field = if path.is_empty() { "request".into() } else { path.join(".") };
    FieldError::new(field, format!("{:.200}; {}", error.to_string(), remedy(&kind)))
}

/// Says what belongs in a field of this kind.
fn remedy(kind: &Kind) -> String {
    match kind {
        Kind::Message(message) if message.full_name() == "google.protobuf.Duration" => {
            "a duration is text, in seconds, such as \"0.25s\"".into()
        }
        Kind::Message(message) => {
            let fields: Vec<_> = message.fields().map(|field| field.json_name().to_owned()).collect();
            format!("{} is an object with the fields [{}]", message.name(), fields.join(", "))
        }
        Kind::Enum(choices) => {
            let names: Vec<_> = choices.values().map(|value| value.name().to_owned()).collect();
            format!("use one of {}", names.join(", "))
        }
        scalar => format!("solver.proto gives the type as {scalar:?}"),
    }
}

/// Appends the JSON of one of the server's own messages. `None` is a bug.
pub(super) fn write(kind: &MessageDescriptor, message: &[u8], json: &mut Vec<u8>) -> Option<()> {
    fn generated<M: Message + Default + Serialize>(message: &[u8], json: &mut Vec<u8>) -> Option<()> {
        serde_json::to_writer(json, &M::decode(message).ok()?).ok()
    }
    // Generated code is faster, and far smaller in memory, for the replies that are frequent or full of tiles.
    match kind.name() {
        "SolveResponse" => generated::<proto::SolveResponse>(message, json),
        "SolvePathResponse" => generated::<proto::SolvePathResponse>(message, json),
        "ScrambleResponse" => generated::<proto::ScrambleResponse>(message, json),
        _ => serde_json::to_writer(json, &DynamicMessage::decode(kind.clone(), message).ok()?).ok(),
    }
}
