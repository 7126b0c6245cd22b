//! Reads types as rustc prints them under `-Zverbose-internals`.
//!
//! That flag is what makes an async body identifiable: it is printed as its item path with generic
//! arguments and captured types, `{static get<u8>::{closure#0} upvar_tys=(u8,) ..}`.

use super::scan::{is_identifier, top_level};
use crate::ty::{Path, Piece, Segment, Type};

/// What is nested deeper counts as elided, to spare our stack.
const MAX_DEPTH: usize = 400;

const KEYWORDS: [&str; 5] = ["mut ", "const ", "dyn ", "unsafe ", "extern "];

/// An async body's type, taken apart.
#[derive(Debug)]
pub(crate) struct CoroutineType {
    pub path: Path,
    pub captures: Vec<Type>,
}

impl Type {
    pub(crate) fn parse(text: &str) -> Option<Type> {
        let mut reader = Reader::new(text);
        let ty = reader.ty()?;
        reader.rest.is_empty().then_some(ty)
    }

    /// Reads the type that `text` starts with.
    pub(crate) fn parse_start(text: &str) -> Option<Type> {
        Reader::new(text).ty()
    }

    /// Reads the async body's type that `text` starts with.
    pub(crate) fn parse_coroutine(text: &str) -> Option<CoroutineType> {
        let mut reader = Reader::new(text);
        reader.expect("{static ")?;
        let path = reader.path()?;
        let captures = reader.captures()?;
        Some(CoroutineType { path, captures })
    }
}

struct Reader<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Reader<'a> {
    fn new(rest: &'a str) -> Self {
        Reader { rest, depth: 0 }
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.expect(prefix).is_some()
    }

    fn expect(&mut self, prefix: &str) -> Option<()> {
        self.rest = self.rest.strip_prefix(prefix)?;
        Some(())
    }

    fn take_while(&mut self, accept: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|c| !accept(c)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(end);
        self.rest = rest;
        taken
    }

    /// Skips to just after the `close` that matches an `open` already read.
    fn skip_group(&mut self, open: u8, close: u8) -> Option<()> {
        let mut depth = 1;
        let end = self.rest.bytes().position(|byte| {
            depth += i64::from(byte == open) - i64::from(byte == close);
            depth == 0
        })?;
        self.rest = &self.rest[end + 1..];
        Some(())
    }

    /// Reads up to the delimiter that ends a type.
    fn ty(&mut self) -> Option<Type> {
        if self.depth == MAX_DEPTH {
            let end = top_level(self.rest).find(|(_, c)| ",;>)]}".contains(*c));
            self.rest = &self.rest[end?.0..];
            return Some(Type(vec![Piece::Elided]));
        }
        self.depth += 1;
        let mut pieces = Vec::new();
        while !self.is_at_end_of_type() {
            self.piece(&mut pieces)?;
        }
        self.depth -= 1;
        Some(Type(pieces))
    }

    fn is_at_end_of_type(&self) -> bool {
        self.rest.is_empty()
            || self.rest.starts_with([',', ';', '>', ')', ']', '}'])
            || self.rest.starts_with(" as ")
            || self.rest.starts_with(" for ")
    }

    fn piece(&mut self, pieces: &mut Vec<Piece>) -> Option<()> {
        if self.eat("'") || self.eat(" + '") {
            return self.skip_lifetime();
        }
        if self.eat("for<") {
            self.skip_group(b'<', b'>')?;
            return self.expect(" ");
        }
        let piece = if let Some(keyword) = KEYWORDS.into_iter().find(|word| self.eat(word)) {
            Piece::Text(keyword.into())
        } else if self.eat("impl ") {
            Piece::ImplTrait(self.ty()?)
        } else if self.eat("...") {
            Piece::Elided
        } else if self.eat("Opaque(") || self.eat("Alias(") {
            // Only a generic fn has a type that is still to be revealed.
            self.skip_group(b'(', b')')?;
            Piece::Text("_".into())
        } else if self.eat("->") {
            Piece::Text("->".into())
        } else if self.eat("ValTree(Leaf(0x") {
            self.constant()?
        } else if self.eat("(") {
            Piece::Tuple(self.list(")")?)
        } else if self.eat("[") {
            self.array()?
        } else if self.eat("{") {
            self.body()?
        } else if self.rest.starts_with(|c| c == '<' || is_identifier(c)) {
            Piece::Path(self.path()?)
        } else {
            let symbol = self.rest.chars().next()?;
            self.rest = &self.rest[symbol.len_utf8()..];
            Piece::Text(symbol.into())
        };
        if let Piece::Function(_) = piece {
            // The signature before it can hold a hash of the crate, which must stay out of names.
            let reference = ["&", "mut "].map(|text| Piece::Text(text.into()));
            pieces.truncate(
                pieces
                    .iter()
                    .take_while(|piece| reference.contains(piece))
                    .count(),
            );
        }
        pieces.push(piece);
        Some(())
    }

    /// Skips the rest of `'{erased}`, `'static`, `'^0` or `'^0.Named(..)`, and a space after it.
    fn skip_lifetime(&mut self) -> Option<()> {
        self.take_while(|c| is_identifier(c) || "^./#".contains(c));
        if self.eat("{") {
            self.skip_group(b'{', b'}')?;
        } else if self.eat("(") {
            self.skip_group(b'(', b')')?;
        }
        if !self.is_at_end_of_type() {
            self.eat(" ");
        }
        Some(())
    }

    /// Reads types up to `close`. Lifetimes leave nothing behind.
    fn list(&mut self, close: &str) -> Option<Vec<Type>> {
        let mut types = Vec::new();
        loop {
            types.extend(Some(self.ty()?).filter(|ty| !ty.0.is_empty()));
            if self.eat(close) {
                return Some(types);
            }
            self.expect(",")?;
            self.eat(" ");
        }
    }

    fn array(&mut self) -> Option<Piece> {
        let element = self.ty()?;
        let length = if self.eat("; ") {
            Some(self.ty()?)
        } else {
            None
        };
        // Only the internals in a fn item's signature have lists in square brackets.
        self.skip_group(b'[', b']')?;
        Some(Piece::Array { element, length })
    }

    /// Reads the rest of `ValTree(Leaf(0x0010): usize)`.
    fn constant(&mut self) -> Option<Piece> {
        let digits = self.take_while(|c| c.is_ascii_hexdigit());
        let bits = u128::from_str_radix(digits, 16).ok()?;
        self.expect("): ")?;
        let ty = self.take_while(is_identifier);
        self.expect(")")?;
        let unused_bits = 128usize.checked_sub(digits.len() * 4)?;
        Some(Piece::Text(match ty {
            "bool" => (bits != 0).to_string(),
            "char" => format!("{:?}", char::from_u32(bits.try_into().ok()?)?),
            _ if ty.starts_with('i') => ((bits << unused_bits) as i128 >> unused_bits).to_string(),
            _ => bits.to_string(),
        }))
    }

    /// Reads the rest of an async body's, a closure's or a fn item's type.
    fn body(&mut self) -> Option<Piece> {
        let piece = if self.eat("static ") {
            Piece::Coroutine(self.path()?)
        } else {
            let path = self.path()?;
            match self.rest.starts_with('}') {
                true => Piece::Function(path),
                false => Piece::Closure {
                    path,
                    captures: self.captures()?,
                },
            }
        };
        self.skip_group(b'{', b'}')?;
        Some(piece)
    }

    /// Reads on to the end of a closure's or an async body's captured types.
    fn captures(&mut self) -> Option<Vec<Type>> {
        while !self.eat("upvar_tys=") {
            self.take_while(|c| !" {}".contains(c));
            if self.eat("{") {
                self.skip_group(b'{', b'}')?;
            } else {
                self.expect(" ")?;
            }
        }
        match self.eat("(") {
            true => self.list(")"),
            false => Some(Vec::new()),
        }
    }

    fn path(&mut self) -> Option<Path> {
        let mut segments = vec![self.segment()?];
        while self.eat("::") {
            segments.push(self.segment()?);
        }
        Some(Path(segments))
    }

    fn segment(&mut self) -> Option<Segment> {
        if self.eat("<") {
            return self.impl_segment();
        }
        if self.eat("{") {
            self.take_while(is_identifier);
            self.expect("#")?;
            let index = self.take_while(|c| c.is_ascii_digit()).parse().ok()?;
            self.expect("}")?;
            let args = self.args()?;
            return Some(Segment::Anonymous { index, args });
        }
        // `r#1` is the second `r` in its scope, not a raw identifier.
        let raw = self.rest.strip_prefix("r#");
        if let Some(name) = raw.filter(|it| !it.starts_with(|c: char| c.is_ascii_digit())) {
            self.rest = name;
        }
        let name = self.take_while(|c| is_identifier(c) || c == '#').to_owned();
        if self.eat("/#") {
            self.take_while(|c| c.is_ascii_digit());
        }
        let args = self.args()?;
        Some(Segment::Named { name, args })
    }

    fn args(&mut self) -> Option<Vec<Type>> {
        let is_turbofish = !self.rest.starts_with("::<impl ") && self.eat("::<");
        match is_turbofish || self.eat("<") {
            true => self.list(">"),
            false => Some(Vec::new()),
        }
    }

    fn impl_segment(&mut self) -> Option<Segment> {
        self.eat("impl ");
        let first = self.ty()?;
        let (ty, of) = if self.eat(" as ") {
            (first, Some(self.ty()?))
        } else if self.eat(" for ") {
            (self.ty()?, Some(first))
        } else {
            (first, None)
        };
        self.expect(">")?;
        Some(Segment::Impl { ty, of })
    }
}
