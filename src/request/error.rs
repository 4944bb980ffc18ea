use std::fmt::Display;

/// A fault in one field of a request. It prints as `start.text: the fault; the remedy`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{field}: {description}")]
pub(crate) struct FieldError {
    /// The field's path in the request, such as `options.time_limit`.
    pub field: String,
    pub description: String,
}

impl FieldError {
    /// A status travels in headers, which proxies keep small, and a description may quote the request.
    const MAX_DESCRIPTION_BYTES: usize = 600;

    pub fn new(field: impl Into<String>, description: impl Display) -> Self {
        let mut description = description.to_string();
        if description.len() > Self::MAX_DESCRIPTION_BYTES {
            let end = (0..=Self::MAX_DESCRIPTION_BYTES).rfind(|&end| description.is_char_boundary(end));
            description.truncate(end.unwrap_or(0));
            description.push_str("...");
        }
        Self { field: field.into(), description }
    }

    pub(super) fn out_of_range(field: &str, value: i32, most: usize) -> Self {
        Self::new(field, format!("{value} is out of range; use 1 to {most}"))
    }

    /// The same fault, seen from the message that holds this one as `parent`.
    pub fn within(self, parent: &str) -> Self {
        Self { field: format!("{parent}.{}", self.field), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_description_is_cut_between_characters() {
        let error = FieldError::new("text", format!("x{}", "→".repeat(1000)));
        assert_eq!(error.description, format!("x{}...", "→".repeat(199)));
    }
}
