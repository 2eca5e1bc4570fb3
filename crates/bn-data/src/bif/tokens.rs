//! The words and punctuation of a BIF file.

use super::problem::BifProblem;
use crate::names::shorten;

const PUNCTUATION: [char; 8] = ['{', '}', '(', ')', '[', ']', ';', '|'];

pub(super) struct Tokens<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, rest: text }
    }

    /// The next token, or "" at the end. Commas count as space.
    pub fn next(&mut self) -> &'a str {
        let is_space = |c: char| c.is_whitespace() || c == ',';
        loop {
            self.rest = self.rest.trim_start_matches(is_space);
            match self.rest.get(..2) {
                Some("//") => self.skip_past("\n"),
                Some("/*") => self.skip_past("*/"),
                _ => break,
            };
        }
        if let Some(quoted) = self.rest.strip_prefix('"') {
            self.rest = quoted;
            return self.skip_past("\"");
        }
        let end =
            self.rest.find(|c| is_space(c) || PUNCTUATION.contains(&c)).unwrap_or(self.rest.len());
        let token;
        (token, self.rest) = self.rest.split_at(end.max(1).min(self.rest.len()));
        token
    }

    /// Returns the text that it passes over.
    pub fn skip_past(&mut self, end: &str) -> &'a str {
        let skipped;
        (skipped, self.rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        skipped
    }

    pub fn expect(&mut self, wanted: &'static str) -> Result<(), BifProblem> {
        let token = self.next();
        if token == wanted { Ok(()) } else { Err(self.unexpected(token, wanted)) }
    }

    /// The words before `end`.
    pub fn words_until(&mut self, end: &'static str) -> Result<Vec<&'a str>, BifProblem> {
        let mut words = Vec::new();
        loop {
            match self.next() {
                token if token == end => return Ok(words),
                "|" => {}
                token if token.trim_matches(PUNCTUATION).is_empty() => {
                    return Err(self.unexpected(token, end));
                }
                word => words.push(word),
            }
        }
    }

    /// The `count` levels before `end`. bnlearn puts commas between them and no quotes round them,
    /// so they can hold spaces and brackets.
    pub fn levels_until(
        &mut self,
        end: &'static str,
        count: usize,
    ) -> Result<Vec<&'a str>, BifProblem> {
        if let Some((list, rest)) = self.rest.split_once(end) {
            let levels = Vec::from_iter(list.split(',').map(str::trim));
            let is_plain = !["\"", "//", "/*"].iter().any(|mark| list.contains(mark));
            if levels.len() == count && is_plain && !levels.contains(&"") {
                self.rest = rest;
                return Ok(levels);
            }
        }
        self.words_until(end)
    }

    pub fn unexpected(&self, token: &str, expected: &str) -> BifProblem {
        match token {
            "" => self.problem(format!("expected `{expected}`, but the file ends")),
            _ => self.problem(format!("expected `{expected}`, but found {:?}", shorten(token))),
        }
    }

    /// A problem at the last token read.
    pub fn problem(&self, message: impl ToString) -> BifProblem {
        let line = self.text[..self.text.len() - self.rest.len()].matches('\n').count() + 1;
        BifProblem::Invalid { line, message: message.to_string() }
    }
}
