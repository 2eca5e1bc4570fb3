//! Pointing at the line of a config that a message is about.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use bn_graph::closest_name;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{ConfigError, FileTable, Place};

/// The text of a config file. The default stands for no file.
#[derive(Clone, Debug, Default)]
pub struct Source {
    text: String,
    path: String,
}

type Value<'a> = Spanned<DeValue<'a>>;

impl Source {
    /// The text of the file at `path`.
    pub fn new(text: &str, path: &Path) -> Self {
        Self { text: text.to_owned(), path: path.display().to_string() }
    }

    /// The settings that the text holds.
    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<T, ConfigError> {
        toml::from_str(&self.text).map_err(|error| {
            // Serde buffers a belief to find its kind, and so blames the whole of it.
            let root = self.root();
            let entry = root.as_ref().and_then(|root| root.get_ref().get("belief"));
            let beliefs = entry.and_then(|beliefs| beliefs.get_ref().as_array());
            let belief =
                beliefs.and_then(|all| all.iter().find(|b| Some(b.span()) == error.span()));
            let message = error.message();
            let span = belief.and_then(|belief| culprit(belief, message)).or(error.span());
            let is_belief = entry.is_some_and(|value| Some(value.span()) == span);
            let advice = match (message.ends_with("expected a sequence"), is_belief) {
                (true, true) => "; write [[belief]], in double brackets".into(),
                (true, false) => "; write a list, in square brackets".into(),
                (false, _) => suggestion(message, belief.is_some()),
            };
            self.show(span, &format!("{message}{advice}"))
        })
    }

    /// Blames `problem` on the value that `keys` lead to (a number picks from a list), or on the
    /// key or text within it that the message quotes.
    pub fn blame(&self, keys: &[&str], problem: impl Display) -> ConfigError {
        let (root, message) = (self.root(), problem.to_string());
        let value = root.as_ref().and_then(|root| {
            keys.iter().try_fold(root, |value, &key| {
                value.get_ref().get(key).or_else(|| value.get_ref().get(key.parse::<usize>().ok()?))
            })
        });
        let span = value.map(|value| culprit(value, &message).unwrap_or(value.span()));
        let keys = keys.iter().map(|&key| key.into()).collect();
        ConfigError { keys, ..self.show(span, &message) }
    }

    fn root(&self) -> Option<Value<'_>> {
        let table = DeTable::parse(&self.text).ok()?;
        Some(Spanned::new(table.span(), DeValue::Table(table.into_inner())))
    }

    fn show(&self, span: Option<Range<usize>>, message: &str) -> ConfigError {
        let error = ConfigError::new(message.to_owned());
        let Some(span) = span else { return error };
        let span =
            self.text.floor_char_boundary(span.start)..self.text.ceil_char_boundary(span.end);
        let before = &self.text[..span.start];
        let place = Place {
            path: self.path.clone().into(),
            line: before.matches('\n').count() + 1,
            column: before.chars().rev().take_while(|&c| c != '\n').count() + 1,
        };
        let snippet = Snippet::source(&self.text).path(&self.path);
        let snippet = snippet.annotation(AnnotationKind::Primary.span(span));
        let report = Level::ERROR.no_name().primary_title(message).element(snippet);
        ConfigError {
            place: Some(Box::new(place)),
            shown: Renderer::plain().render(&[report]),
            ..error
        }
    }
}

/// The parts of a message that stand in quotes or backticks.
fn quoted(message: &str) -> impl Iterator<Item = &str> {
    message.split(['`', '"']).skip(1).step_by(2)
}

/// The key or text in `value` that mentions something that `message` quotes.
fn culprit(value: &Value, message: &str) -> Option<Range<usize>> {
    quoted(message).filter(|words| !words.is_empty()).find_map(|words| mention(value, words))
}

fn mention(value: &Value, words: &str) -> Option<Range<usize>> {
    let mentions = |text: &str| {
        text.match_indices(words).any(|(at, _)| {
            !text[..at].ends_with(char::is_alphanumeric)
                && !text[at + words.len()..].starts_with(char::is_alphanumeric)
        })
    };
    match value.get_ref() {
        DeValue::String(text) => mentions(text).then(|| value.span()),
        DeValue::Array(items) => items.iter().find_map(|item| mention(item, words)),
        DeValue::Table(table) => table.iter().find_map(|(key, value)| match &**key.get_ref() {
            key_text if mentions(key_text) => Some(key.span()),
            "name" => None,
            _ => mention(value, words),
        }),
        _ => (value.get_ref().as_integer().is_some_and(|number| number.as_str() == words))
            .then(|| value.span()),
    }
}

/// "Did you mean" for serde's messages on unknown keys and choices, which list the known ones
/// unless they belong to a flattened table.
fn suggestion(message: &str, in_belief: bool) -> String {
    let mut words = quoted(message).filter(|_| message.starts_with("unknown "));
    let Some(unknown) = words.next() else { return String::new() };
    let mut known = Vec::from_iter(words);
    let file_schema = schemars::schema_for!(FileTable);
    if in_belief && message.starts_with("unknown field") {
        if known.is_empty() {
            let file_keys = file_schema.get("properties").and_then(|keys| keys.as_object());
            known.extend(file_keys.into_iter().flatten().map(|(key, _)| key.as_str()));
        }
        known.extend(["name", "strength"]);
    }
    let closest = closest_name(unknown, known).filter(|&closest| closest != unknown);
    closest.map(|closest| format!("; did you mean `{closest}`?")).unwrap_or_default()
}
