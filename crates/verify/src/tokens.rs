//! As much of the three languages' syntax as it takes to split a file into declarations.

use std::ops::Range;

use logos::Logos;

#[derive(Clone, Copy, Debug, PartialEq, Logos)]
#[logos(skip r"\s+")]
#[logos(skip(r"(//|#)[^\n]*", allow_greedy = true))]
#[logos(skip r"/\*([^*]|\*+[^*/])*\*+/")]
pub enum TokenKind {
    #[regex(r"[A-Za-z_][A-Za-z0-9_]*")]
    Word,
    #[regex(r"0[xX][0-9a-fA-F]+[uUi]?|([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?[uUfFi]?")]
    Number,
    #[regex(r"\+\+|--|&&|\|\||(<<|>>|[-+*/%&|^<>=!])=?|[(){}\[\];,.?:~]")]
    Sign,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub span: Range<usize>,
}

/// Splits a text into tokens, leaving out comments and preprocessor lines.
pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let token = |(kind, span): (Result<TokenKind, ()>, Range<usize>)| Token {
        kind: kind.unwrap_or(TokenKind::Sign),
        text: text.get(span.clone()).unwrap_or_default(),
        span,
    };
    TokenKind::lexer(text).spanned().map(token).collect()
}

/// Returns the part of the text that these tokens cover. There must be at least one.
pub fn span_of(tokens: &[Token]) -> Range<usize> {
    tokens[0].span.start..tokens[tokens.len() - 1].span.end
}

/// Finds each place where the text has these tokens in a row, and gives their spans.
pub fn phrases<const N: usize>(text: &str, wanted: [&str; N]) -> Vec<[Range<usize>; N]> {
    let tokens = tokens(text);
    let found = tokens.array_windows().filter(|run| run.iter().map(|it| it.text).eq(wanted));
    found.map(|run| run.clone().map(|it| it.span)).collect()
}

/// Returns the index of the `)` that closes the `(` with which the tokens start.
pub fn closing(tokens: &[Token]) -> Option<usize> {
    let mut depth = 0;
    tokens.iter().position(|token| {
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        depth == 0
    })
}

/// Returns an HLSL name without its namespaces.
pub fn unqualified(name: &str) -> &str {
    name.rsplit("::").next().unwrap_or(name)
}

/// The two points on which the targets' declarations differ.
pub trait DeclarationStyle {
    /// Says whether the `}` that matches a `{` after these tokens ends the declaration, with no `;`.
    fn ends_at_brace(&self, head: &[Token]) -> bool;

    /// Returns where the name stands, if the declaration is a function or a prototype.
    fn function_name(&self, declaration: &[Token]) -> Option<usize>;

    /// Splits a file's tokens into its top-level declarations.
    fn declarations<'a, 'b>(&self, tokens: &'b [Token<'a>]) -> Vec<&'b [Token<'a>]> {
        let (mut found, mut start, mut depth, mut is_body) = (Vec::new(), 0, 0usize, false);
        for (at, token) in tokens.iter().enumerate() {
            match token.text {
                "{" if depth == 0 => (depth, is_body) = (1, self.ends_at_brace(&tokens[start..at])),
                "{" => depth += 1,
                "}" => depth = depth.saturating_sub(1),
                _ => {}
            }
            if depth == 0 && (token.text == ";" || (token.text == "}" && is_body)) {
                found.push(&tokens[start..=at]);
                (start, is_body) = (at + 1, false);
            }
        }
        found.extend(tokens.get(start..).filter(|rest| !rest.is_empty()));
        found
    }
}

/// Returns the text with each span replaced. The spans must not overlap.
pub fn edited(text: &str, mut edits: Vec<(Range<usize>, String)>) -> String {
    edits.sort_by_key(|(span, _)| span.start);
    let (mut copy, mut end) = (String::new(), 0);
    for (span, replacement) in &edits {
        copy.extend([&text[end..span.start], replacement]);
        end = span.end;
    }
    copy + &text[end..]
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_number_of_comments_in_a_row_fits_the_stack() {
        let text = "// A line.\n".repeat(200_000) + "x";
        assert_eq!(super::tokens(&text).len(), 1);
    }
}
