//! Shows the solver's warnings, such as a damaged table, as plain lines.

use std::fmt::{Debug, Write};

use tracing::field::Field;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use super::output;

pub(super) fn show_on_standard_error() {
    let ours = Targets::new().with_target(env!("CARGO_CRATE_NAME"), Level::WARN);
    // This fails only if the program that called us already listens.
    drop(tracing::subscriber::set_global_default(tracing_subscriber::registry().with(ours).with(PlainLines)));
}

struct PlainLines;

impl<S: Subscriber> Layer<S> for PlainLines {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let (mut message, mut details) = (String::new(), String::new());
        event.record(&mut |field: &Field, value: &dyn Debug| {
            let _ = match field.name() {
                "message" => write!(message, "{value:?}"),
                name => write!(details, "; {name}: {value:?}"),
            };
        });
        output::note(format_args!("warning: {message}{details}"));
    }
}
