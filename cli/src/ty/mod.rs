//! Types and item paths, without the lifetimes and internals that rustc prints in them.

mod display;
mod path;

/// A type. Only what we look into has structure; the rest stays text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Type(pub Vec<Piece>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Piece {
    Path(Path),
    Tuple(Vec<Type>),
    Array {
        element: Type,
        length: Option<Type>,
    },
    Coroutine(Path),
    Closure {
        path: Path,
        captures: Vec<Type>,
    },
    Function(Path),
    /// `impl Trait`, which as an argument's type is a generic parameter without a name.
    ImplTrait(Type),
    /// What rustc left out of a very long type.
    Elided,
    Text(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Path(pub Vec<Segment>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Segment {
    /// A module, type or fn. rustc tells namesakes in one scope apart as `name#1`.
    Named { name: String, args: Vec<Type> },
    /// `<Type as Trait>`, `<impl Trait for Type>` or `<impl Type>`.
    Impl { ty: Type, of: Option<Type> },
    /// `{closure#0}`: a closure or an async body. Only an async closure's body has arguments.
    Anonymous { index: u32, args: Vec<Type> },
}

impl Type {
    pub(crate) fn as_path(&self) -> Option<&Path> {
        match &self.0[..] {
            [Piece::Path(path)] => Some(path),
            _ => None,
        }
    }

    /// The type with `replace` tried on each piece in it, outermost first.
    pub(crate) fn rewrite(&self, replace: &impl Fn(&Piece) -> Option<Type>) -> Type {
        let pieces = self.0.iter().flat_map(|piece| match replace(piece) {
            Some(replacement) => replacement.0,
            None => vec![piece.rewrite_inside(replace)],
        });
        Type(pieces.collect())
    }

    /// Calls `visit` with each piece in the type, outermost first.
    pub(crate) fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Piece)) {
        for piece in &self.0 {
            visit(piece);
            match piece {
                Piece::Path(path)
                | Piece::Coroutine(path)
                | Piece::Closure { path, .. }
                | Piece::Function(path) => path.visit(visit),
                Piece::Tuple(members) => members.iter().for_each(|ty| ty.visit(visit)),
                Piece::Array { element, length } => {
                    element.visit(visit);
                    length.iter().for_each(|ty| ty.visit(visit));
                }
                Piece::ImplTrait(_) | Piece::Elided | Piece::Text(_) => {}
            }
        }
    }

    /// The type as a user writes it, without module paths.
    pub(crate) fn short(&self) -> Type {
        self.rewrite(&Piece::short)
    }
}

impl Piece {
    /// The name, if this is one word: a primitive, a generic parameter, or a type at a crate's root.
    pub(crate) fn as_word(&self) -> Option<&str> {
        match self {
            Piece::Path(Path(segments)) => match &segments[..] {
                [Segment::Named { name, args }] if args.is_empty() => Some(name),
                _ => None,
            },
            _ => None,
        }
    }

    fn rewrite_inside(&self, replace: &impl Fn(&Piece) -> Option<Type>) -> Piece {
        match self {
            Piece::Path(path) => Piece::Path(path.rewrite(replace)),
            Piece::Tuple(members) => Piece::Tuple(rewrite_all(members, replace)),
            Piece::Array { element, length } => Piece::Array {
                element: element.rewrite(replace),
                length: length.as_ref().map(|length| length.rewrite(replace)),
            },
            Piece::Coroutine(path) => Piece::Coroutine(path.rewrite(replace)),
            Piece::Closure { path, captures } => Piece::Closure {
                path: path.rewrite(replace),
                captures: rewrite_all(captures, replace),
            },
            Piece::Function(path) => Piece::Function(path.rewrite(replace)),
            Piece::ImplTrait(bounds) => Piece::ImplTrait(bounds.rewrite(replace)),
            Piece::Elided | Piece::Text(_) => self.clone(),
        }
    }

    pub(crate) fn short(&self) -> Option<Type> {
        match self {
            Piece::Path(path) => Some(Type(vec![Piece::Path(path.short())])),
            _ => None,
        }
    }
}

fn rewrite_all(types: &[Type], replace: &impl Fn(&Piece) -> Option<Type>) -> Vec<Type> {
    types.iter().map(|ty| ty.rewrite(replace)).collect()
}

pub(crate) fn is_primitive(name: &str) -> bool {
    matches!(name, "str" | "usize" | "isize") || primitive_size(name).is_some()
}

/// Of the primitives whose size is the same on every target.
pub(crate) fn primitive_size(name: &str) -> Option<u64> {
    match name {
        "bool" => Some(1),
        "char" => Some(4),
        number => Some(number.strip_prefix(['u', 'i', 'f'])?.parse::<u64>().ok()? / 8),
    }
}
