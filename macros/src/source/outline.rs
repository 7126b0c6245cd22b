//! Finds each fn in a file's text, and the block that it stands in.
//!
//! The compiler lexes the text, but gives those tokens no positions. So each `fn` is first followed
//! by a mark, `~N`, that says which one it is.

use std::collections::HashMap;
use std::fmt::Write;
use std::sync::Arc;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use crate::model::Likely;
use crate::tokens::{group, is_punct, is_word, trees};

/// Attribute macros that are known to put a block's fns under another header.
const REWRITERS: [&str; 6] = [
    "duplicate_item",
    "substitute_item",
    "ext",
    "extension",
    "extension_trait",
    "maybe",
];

/// Both count from 1, and the column counts characters, as a span's do.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Position {
    pub(super) line: usize,
    pub(super) column: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Written {
    /// `None` for a macro's `$name`.
    pub(crate) name: Option<String>,
    pub(crate) is_async: bool,
    pub(crate) scope: Scope,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Scope {
    Free,
    /// An `impl` or `trait` with this header.
    Block(Arc<str>),
    /// A macro decides where the fn goes.
    Macro(Likely),
    /// The same, for a `macro_rules!` of this name. Its calls are a hint.
    Definition(String),
}

#[derive(Default)]
pub(super) struct Outline {
    /// The mark for the position of each `fn`, and of the name after it.
    marks: HashMap<Position, usize>,
    /// By mark. A `fn` in a comment or a string has no entry.
    fns: HashMap<usize, Written>,
    /// What the calls of each macro have in common.
    calls: HashMap<String, Likely>,
}

impl Outline {
    pub(super) fn of(text: &str) -> Self {
        let mut outline = Self::default();
        let marked = outline.mark(text.trim_start_matches('\u{feff}'));
        if let Ok(tokens) = marked.parse() {
            outline.walk(tokens, &Scope::Free, false);
        }
        outline
    }

    pub(super) fn at(&self, position: Position) -> Option<Written> {
        let mut written = self.fns.get(self.marks.get(&position)?)?.clone();
        if let Scope::Definition(name) = &written.scope {
            written.scope = Scope::Macro(*self.calls.get(name).unwrap_or(&Likely::Anything));
        }
        Some(written)
    }

    fn mark(&mut self, text: &str) -> String {
        let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
        let mut marked = String::with_capacity(text.len());
        for (line, text) in (1..).zip(text.split_inclusive('\n')) {
            let (mut copied, mut column) = (0, 1);
            for (start, _) in text.match_indices("fn ") {
                let (before, after) = (&text[copied..start], &text[start + 2..]);
                let name = after.trim_start();
                if before.ends_with(is_in_word) || !name.starts_with(|c| is_in_word(c) || c == '$')
                {
                    continue;
                }
                let mark = self.marks.len();
                column += before.chars().count() + 2;
                for column in [column - 2, column + after.len() - name.len()] {
                    self.marks.insert(Position { line, column }, mark);
                }
                let _ = write!(marked, "{before}fn ~{mark}");
                copied = start + 2;
            }
            marked.push_str(&text[copied..]);
        }
        marked
    }

    /// In a macro's input, brackets of no known kind do not change the scope.
    fn walk(&mut self, stream: TokenStream, scope: &Scope, is_macro_input: bool) {
        let tokens = trees(stream);
        let mut start = 0;
        for (at, token) in tokens.iter().enumerate() {
            match token {
                TokenTree::Punct(punct) => match punct.as_char() {
                    ';' => start = at + 1,
                    '~' => self.note_fn(&tokens[start..at], &tokens[at + 1..], scope),
                    _ => {}
                },
                TokenTree::Group(inner) => {
                    self.enter(&tokens[start..at], inner, scope, is_macro_input);
                    let is_const_argument = |next| is_punct(next, '>') || is_punct(next, ',');
                    if inner.delimiter() == Delimiter::Brace
                        && !tokens.get(at + 1).is_some_and(is_const_argument)
                    {
                        start = at + 1;
                    }
                }
                _ => {}
            }
        }
    }

    fn note_fn(&mut self, before: &[TokenTree], after: &[TokenTree], scope: &Scope) {
        if let ([.., keyword], [mark, name, ..]) = (before, after)
            && is_word(keyword, "fn")
            && let Ok(mark) = mark.to_string().parse()
        {
            let written = Written {
                name: matches!(name, TokenTree::Ident(_)).then(|| name.to_string()),
                is_async: before.iter().any(|token| is_word(token, "async")),
                scope: scope.clone(),
            };
            self.fns.insert(mark, written);
        }
    }

    /// `before` is what precedes `inner` in its item or statement.
    fn enter(&mut self, before: &[TokenTree], inner: &Group, scope: &Scope, is_macro_input: bool) {
        let (scope, is_macro_input) = match before {
            [.., TokenTree::Ident(name), bang] if is_punct(bang, '!') => {
                let here = scope.likely();
                let common = self.calls.entry(name.to_string()).or_insert(here);
                if *common != here {
                    *common = Likely::Anything;
                }
                match scope {
                    // It may write an impl around the fn, which it cannot do inside one.
                    Scope::Free => (Scope::Macro(Likely::Anything), true),
                    _ => (scope.clone(), true),
                }
            }
            [.., rules, bang, name] if is_punct(bang, '!') && is_word(rules, "macro_rules") => {
                (Scope::Definition(name.to_string()), true)
            }
            _ => match opened_by(before, inner) {
                Some(opened) => (opened, false),
                None if is_macro_input => (scope.clone(), true),
                // A `$( .. )*` in a block that a macro writes.
                None if before.last().is_some_and(|it| is_punct(it, '$')) => (scope.clone(), false),
                None => (Scope::Free, false),
            },
        };
        self.walk(inner.stream(), &scope, is_macro_input);
    }
}

impl Scope {
    fn likely(&self) -> Likely {
        match self {
            Self::Free => Likely::Free,
            Self::Block(header) => likely_in(header),
            Self::Macro(likely) => *likely,
            Self::Definition(_) => Likely::Anything,
        }
    }
}

/// The scope inside an item's braces, if that is what `inner` is.
fn opened_by(header: &[TokenTree], inner: &Group) -> Option<Scope> {
    if inner.delimiter() != Delimiter::Brace {
        return None;
    }
    let (at, keyword) = header.iter().enumerate().find_map(|(at, token)| {
        let TokenTree::Ident(word) = token else {
            return None;
        };
        let word = word.to_string();
        matches!(&*word, "fn" | "mod" | "impl" | "trait").then_some((at, word))
    })?;
    if keyword == "fn" || keyword == "mod" {
        return Some(Scope::Free);
    }
    let (attributes, header) = header.split_at(at);
    let header = TokenStream::from_iter(header.iter().cloned()).to_string();
    let mut attributes = attributes
        .iter()
        .filter_map(|token| group(token, Delimiter::Bracket));
    Some(match header.contains('$') || attributes.any(is_rewriter) {
        true => Scope::Macro(likely_in(&header)),
        false => Scope::Block(header.into()),
    })
}

fn is_rewriter(attribute: &Group) -> bool {
    let mut words = attribute.stream().into_iter();
    words.any(|word| REWRITERS.iter().any(|name| is_word(&word, name)))
}

fn likely_in(header: &str) -> Likely {
    let is_plain = header.strip_prefix("impl").is_some_and(|rest| {
        let rest = rest.trim_start();
        !rest.starts_with('<')
            && !rest.contains(['\'', '&', '('])
            && !rest.split_whitespace().any(|word| word == "for")
    });
    match is_plain {
        true => Likely::PlainImpl,
        false => Likely::Anything,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The scope of the fn named `here`, by its name's position.
    fn scope(text: &str) -> Option<Scope> {
        let before = &text[..text.rfind("here").unwrap()].trim_start_matches('\u{feff}');
        let line = before.matches('\n').count() + 1;
        let column = before.rsplit('\n').next().unwrap().chars().count() + 1;
        let written = Outline::of(text).at(Position { line, column })?;
        Some(match written.scope {
            Scope::Block(header) => Scope::Block(header.replace(' ', "").into()),
            other => other,
        })
    }

    #[test]
    fn a_fn_is_in_the_nearest_block() {
        for (text, header) in [
            ("impl S { fn a() {} async fn here() {} }", "implS"),
            (
                "\u{feff}/* é fn x */ impl S {\r\n\t/* é */ fn  here() {} }",
                "implS",
            ),
            (
                "#[a] unsafe impl<'a> T<{ 1 }> for S<'a> where u8: A, { fn here() {} }",
                "impl<'a>T<{1}>forS<'a>whereu8:A,",
            ),
            (
                "fn f() { if a < b { } impl T for fn(u8) { fn here() {} } }",
                "implTforfn(u8)",
            ),
            (
                "pub trait T: U { const S: &str = \"fn x {\"; fn here(); }",
                "traitT:U",
            ),
            (
                "cfg_if! { if #[cfg(a)] { impl S { fn here() {} } } }",
                "implS",
            ),
            (
                "impl S { cfg_if! { if #[cfg(a)] { fn here() {} } } }",
                "implS",
            ),
            (
                "macro_rules! m { () => { impl S { $(fn here() {})* } } }",
                "implS",
            ),
        ] {
            assert_eq!(scope(text), Some(Scope::Block(header.into())), "{text}");
        }
    }

    #[test]
    fn a_fn_in_a_module_or_in_code_is_free() {
        for text in [
            "impl S {} fn here() {}",
            "impl S { fn f() -> impl T { fn here() {} } }",
            "impl S { fn f() -> ! { fn here() {} } }",
            "impl S { const C: () = { fn here() {} }; }",
            "wrap! { mod m { fn here() {} } }",
        ] {
            assert_eq!(scope(text), Some(Scope::Free), "{text}");
        }
    }

    #[test]
    fn a_macros_fn_has_only_a_hint() {
        const M: &str = "macro_rules! m { () => { fn here() {} } }";
        for (text, likely) in [
            (&*format!("{M} m!();"), Likely::Free),
            (
                &format!("{M} impl A {{ m!(); }} impl B<u8> {{ m!(); }}"),
                Likely::PlainImpl,
            ),
            (
                &format!("{M} impl A {{ m!(); }} impl B<'_> {{ m!(); }}"),
                Likely::Anything,
            ),
            (&format!("{M} impl T for A {{ m!(); }}"), Likely::Anything),
            (M, Likely::Anything),
            (
                "macro_rules! m { () => { impl $t { fn here() {} } } }",
                Likely::PlainImpl,
            ),
            (
                "macro_rules! m { () => { impl<T> $t { fn here() {} } } }",
                Likely::Anything,
            ),
            (
                "#[duplicate::duplicate_item(t; [A])] impl t { fn here() {} }",
                Likely::PlainImpl,
            ),
            ("wrap!(fn here() {});", Likely::Anything),
        ] {
            assert_eq!(scope(text), Some(Scope::Macro(likely)), "{text}");
        }
    }

    #[test]
    fn text_that_is_no_code_has_no_fn() {
        for text in [
            "// fn here() {}",
            "const S: &str = \"fn here\";",
            "{ fn here() {}",
        ] {
            assert_eq!(scope(text), None, "{text}");
        }
    }
}
