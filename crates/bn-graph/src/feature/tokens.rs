//! The words of the expression language.

use super::{ExpressionError, Link};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Name(String),
    Link(Link),
    Open,
    Close,
    Not,
    And,
    Or,
}

const SYMBOLS: [(&str, Token); 6] = [
    ("->", Token::Link(Link::Edge)),
    ("→", Token::Link(Link::Edge)),
    ("~>", Token::Link(Link::Path)),
    ("--", Token::Link(Link::Adjacent)),
    ("(", Token::Open),
    (")", Token::Close),
];

/// A token and its byte range in the expression.
pub(super) type Spanned = (Token, std::ops::Range<usize>);

pub(super) fn tokenise(text: &str) -> Result<Vec<Spanned>, ExpressionError> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        let (token, length) = next_token(rest)
            .ok_or_else(|| ExpressionError::syntax(text, text.len(), "a closing quote"))?;
        tokens.push((token, start..start + length));
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

/// The token at the start of `text` and its length, or `None` for an unclosed quote.
fn next_token(text: &str) -> Option<(Token, usize)> {
    if text.starts_with(['"', '\'']) {
        return quoted(text);
    }
    if let Some(symbol) = symbol_at(text) {
        return Some(symbol);
    }
    let ends_word =
        |&(at, c): &(usize, char)| c.is_whitespace() || symbol_at(&text[at..]).is_some();
    let length = text.char_indices().find(ends_word).map_or(text.len(), |(at, _)| at);
    let token = match &text[..length] {
        "not" => Token::Not,
        "and" => Token::And,
        "or" => Token::Or,
        name => Token::Name(name.to_owned()),
    };
    Some((token, length))
}

fn symbol_at(text: &str) -> Option<(Token, usize)> {
    let (symbol, token) = SYMBOLS.into_iter().find(|(symbol, _)| text.starts_with(symbol))?;
    Some((token, symbol.len()))
}

/// Inside quotes, a backslash escapes the quote and itself.
fn quoted(text: &str) -> Option<(Token, usize)> {
    let mut characters = text.char_indices().peekable();
    let (_, mark) = characters.next()?;
    let mut name = String::new();
    loop {
        match characters.next()? {
            (at, c) if c == mark => return Some((Token::Name(name), at + 1)),
            (_, '\\') => {
                let escaped = characters.next_if(|&(_, c)| c == mark || c == '\\');
                name.push(escaped.map_or('\\', |(_, c)| c));
            }
            (_, c) => name.push(c),
        }
    }
}

/// `name` as it is written in an expression: as it is where that works, otherwise in quotes.
pub fn quote(name: &str) -> String {
    if !name.is_empty() && next_token(name) == Some((Token::Name(name.to_owned()), name.len())) {
        return name.to_owned();
    }
    format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""))
}
