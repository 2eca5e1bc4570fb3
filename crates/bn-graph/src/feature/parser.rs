//! The grammar of expressions and of entries in a list of edges.

use super::error::{ExpressionError, MAX_NESTING};
use super::tokens::{Spanned, Token, tokenise};
use super::{Link, Term};
use crate::{NodeSet, Variables};

/// Reads `A -> B` into the nodes at each end. With one arrow nothing is ambiguous, so names with
/// spaces or brackets need no quotes here.
pub fn parse_edge_pattern(
    text: &str,
    variables: &Variables,
) -> Result<(NodeSet, NodeSet), ExpressionError> {
    let tokens = tokenise(text)?;
    let end = |side: &[Spanned]| match side {
        [] => Err(ExpressionError::NotAnEdge(text.to_owned())),
        [(Token::Name(name), _)] => Ok(variables.resolve(name)?),
        [(_, first), ..] => Ok(variables.resolve(&text[first.start..side[side.len() - 1].1.end])?),
    };
    match tokens.split(|(token, _)| *token == Token::Link(Link::Edge)).collect::<Vec<_>>()[..] {
        [from, to] => Ok((end(from)?, end(to)?)),
        _ => Err(ExpressionError::NotAnEdge(text.to_owned())),
    }
}

pub(super) fn parse(text: &str, variables: &Variables) -> Result<Term, ExpressionError> {
    let tokens = tokenise(text)?;
    let mut parser = Parser { text, rest: &tokens, variables };
    let term = parser.disjunction(0)?;
    if parser.rest.is_empty() {
        Ok(term)
    } else {
        Err(parser.expected("`and`, `or` or the end (a name with spaces or brackets needs quotes)"))
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a [Spanned],
    variables: &'a Variables,
}

type Parsed<T> = Result<T, ExpressionError>;

impl Parser<'_> {
    fn disjunction(&mut self, depth: usize) -> Parsed<Term> {
        let conjunction =
            |parser: &mut Self| parser.list(&Token::And, |p| p.factor(depth)).map(Term::All);
        self.list(&Token::Or, conjunction).map(Term::Any)
    }

    fn list(
        &mut self,
        separator: &Token,
        item: impl Fn(&mut Self) -> Parsed<Term>,
    ) -> Parsed<Vec<Term>> {
        let mut terms = vec![item(self)?];
        while self.take(separator) {
            terms.push(item(self)?);
        }
        Ok(terms)
    }

    fn factor(&mut self, depth: usize) -> Parsed<Term> {
        if depth > MAX_NESTING {
            Err(ExpressionError::TooDeep)
        } else if self.take(&Token::Not) {
            Ok(Term::Not(Box::new(self.factor(depth + 1)?)))
        } else if self.take(&Token::Open) {
            let term = self.disjunction(depth + 1)?;
            if self.take(&Token::Close) { Ok(term) } else { Err(self.expected("`)`")) }
        } else {
            self.chain()
        }
    }

    fn chain(&mut self) -> Parsed<Term> {
        let start = self.name()?;
        let mut steps = Vec::new();
        while let [(Token::Link(link), _), rest @ ..] = self.rest {
            self.rest = rest;
            steps.push((*link, self.name()?));
        }
        if steps.is_empty() {
            return Err(self.expected("`->`, `~>` or `--`"));
        }
        Ok(Term::Chain(start, steps))
    }

    fn name(&mut self) -> Parsed<NodeSet> {
        let [(Token::Name(name), _), rest @ ..] = self.rest else {
            return Err(self.expected("a variable or a class"));
        };
        self.rest = rest;
        let resolved = self.variables.resolve(name);
        if resolved.is_err() && matches!(rest, [(Token::Name(_) | Token::Open, _), ..]) {
            return Err(self.expected("an arrow (a name with spaces or brackets needs quotes)"));
        }
        Ok(resolved?)
    }

    fn take(&mut self, token: &Token) -> bool {
        let found = self.rest.first().is_some_and(|(next, _)| next == token);
        self.rest = &self.rest[usize::from(found)..];
        found
    }

    fn expected(&self, what: &'static str) -> ExpressionError {
        let byte = self.rest.first().map_or(self.text.len(), |(_, span)| span.start);
        ExpressionError::syntax(self.text, byte, what)
    }
}
