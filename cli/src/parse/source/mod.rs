//! Finds in a source file what the compiler's output leaves out: how each fn is declared, and
//! whether the user wrote an async block or a macro made it from a fn's body.
//!
//! Only signatures are parsed. The rest stays tokens, so that items inside macros are found too.

mod header;
mod tokens;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use proc_macro2::{TokenStream, TokenTree};

use self::header::{Owner, future_depth, parameters};
use self::tokens::{
    Position, ends_item, is_braces, is_symbol, is_word, name, opens_block, position,
    without_arguments,
};
use crate::span::Span;

#[derive(Default)]
pub(crate) struct Source {
    /// By name, each list in source order. A name that a macro fills in is empty.
    fns: HashMap<String, Vec<Function>>,
    types: HashMap<String, Vec<Declaration>>,
    async_blocks: HashSet<Position>,
}

pub(crate) struct Declaration {
    pub line: usize,
    /// Whether it is `pub`, or in a trait or a trait's impl.
    pub is_public: bool,
}

pub(crate) struct Function {
    pub declaration: Declaration,
    /// If it is a plain fn that returns `impl Future`: inside how many of `Result` and `Option`.
    pub future_depth: Option<usize>,
    /// Its type and const parameters, with those of its impl or trait.
    pub generics: Vec<String>,
    pub owner: Option<Rc<Owner>>,
    /// From its first attribute.
    start: Position,
    end: Position,
}

impl Source {
    /// A file that is not Rust has nothing in it.
    pub(crate) fn parse(text: &str) -> Source {
        let mut source = Source::default();
        // rustc counts columns from after a byte order mark.
        if let Ok(tokens) = text.trim_start_matches('\u{feff}').parse() {
            source.read(tokens, None);
        }
        source
    }

    pub(crate) fn starts_async_block(&self, span: &Span) -> bool {
        self.async_blocks.contains(&(span.line, span.column))
    }

    /// The fn called `name` that has `span` in it, or in its own or its impl's attributes.
    pub(crate) fn function(&self, name: &str, span: &Span) -> Option<&Function> {
        let at = (span.line, span.column);
        [name, ""].into_iter().find_map(|name| {
            let namesakes = self.fns.get(name)?;
            let (before, after) = namesakes.split_at(namesakes.partition_point(|f| f.start <= at));
            let is_under = |f: &&Function| f.owner.as_ref().is_some_and(|owner| owner.start <= at);
            let around = before.iter().rev().find(|f| at <= f.end);
            around.or(after.first().filter(|f| !name.is_empty() && is_under(f)))
        })
    }

    /// The struct, enum or trait called `name` that is nearest to `line`.
    pub(crate) fn declaration(&self, name: &str, line: usize) -> Option<&Declaration> {
        let namesakes = self.types.get(name)?.iter();
        namesakes.min_by_key(|found| found.line.abs_diff(line))
    }

    fn read(&mut self, tokens: TokenStream, owner: Option<&Rc<Owner>>) {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        // Where the item or statement starts, and the impl or trait that it has turned out to be.
        let (mut start, mut opened, mut is_fn) = (0, None, false);
        for (at, token) in tokens.iter().enumerate() {
            let (before, rest) = (&tokens[start..at], &tokens[at..]);
            match token {
                TokenTree::Ident(word) if word == "async" && opens_block(&rest[1..]) => {
                    self.async_blocks.insert(position(token));
                }
                TokenTree::Ident(word) if word == "fn" && !is_fn => {
                    is_fn = self.add_fn(before, rest, owner).is_some();
                }
                TokenTree::Ident(word) if word == "struct" || word == "enum" => {
                    self.declare(before, rest);
                }
                TokenTree::Ident(word)
                    if (word == "impl" || word == "trait") && !is_fn && opened.is_none() =>
                {
                    if word == "trait" {
                        self.declare(before, rest);
                    }
                    opened = Owner::parse(before, rest).map(Rc::new);
                }
                TokenTree::Group(group) if is_braces(token) => {
                    let around = opened.take().or(owner.filter(|_| !is_fn).cloned());
                    self.read(group.stream(), around.as_ref());
                }
                TokenTree::Group(group) => self.read(group.stream(), owner.filter(|_| !is_fn)),
                _ => {}
            }
            if ends_item(token) {
                (start, opened, is_fn) = (at + 1, None, false);
            }
        }
    }

    fn declare(&mut self, before: &[TokenTree], rest: &[TokenTree]) {
        let namesakes = self.types.entry(name(&rest[1..]).unwrap_or_default());
        namesakes
            .or_default()
            .push(Declaration::new(before, &rest[0], false));
    }

    fn add_fn(
        &mut self,
        before: &[TokenTree],
        rest: &[TokenTree],
        owner: Option<&Rc<Owner>>,
    ) -> Option<()> {
        let name = name(&rest[1..])?;
        let end = rest.iter().position(ends_item).unwrap_or(rest.len());
        let header = &rest[..end];
        let signature = syn::parse2::<syn::Signature>(without_arguments(header)).ok();
        let mut generics = owner.map(|it| it.generics.clone()).unwrap_or_default();
        generics.extend(signature.iter().flat_map(|it| parameters(&it.generics)));
        let is_async = before.iter().any(|token| is_word(token, "async"));
        let is_in_trait = owner.is_some_and(|owner| owner.of.is_some());
        let last = rest.get(end).or(rest.last())?.span().end();
        self.fns.entry(name).or_default().push(Function {
            declaration: Declaration::new(before, &rest[0], is_in_trait),
            future_depth: signature
                .filter(|_| !is_async)
                .and_then(|it| future_depth(&it.output)),
            generics,
            owner: owner.cloned(),
            start: position(before.first().unwrap_or(&rest[0])),
            end: (last.line, last.column + 1),
        });
        Some(())
    }
}

impl Function {
    /// Its type and const parameters, without those of its impl or trait.
    pub(crate) fn own_generics(&self) -> &[String] {
        &self.generics[self.owner.as_ref().map_or(0, |it| it.generics.len())..]
    }
}

impl Declaration {
    /// A visibility that a macro fills in counts as `pub`.
    fn new(before: &[TokenTree], keyword: &TokenTree, is_in_trait: bool) -> Declaration {
        let is_public = before.iter().enumerate().any(|(at, token)| {
            let is_restricted = matches!(before.get(at + 1), Some(TokenTree::Group(_)));
            (is_word(token, "pub") || is_symbol(token, '$')) && !is_restricted
        });
        Declaration {
            line: position(keyword).0,
            is_public: is_public || is_in_trait,
        }
    }
}
