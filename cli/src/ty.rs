//! Types and item paths, without the lifetimes and internals that rustc prints in them.

use std::fmt::{self, Display, Formatter};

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

    /// The type as a user writes it, without module paths.
    pub(crate) fn short(&self) -> Type {
        self.rewrite(&Piece::short)
    }
}

impl Piece {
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
            Piece::Text(_) => self.clone(),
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

impl Path {
    pub(crate) fn rewrite(&self, replace: &impl Fn(&Piece) -> Option<Type>) -> Path {
        let segments = self.0.iter().map(|segment| match segment {
            Segment::Named { name, args } => Segment::Named {
                name: name.clone(),
                args: rewrite_all(args, replace),
            },
            Segment::Impl { ty, of } => Segment::Impl {
                ty: ty.rewrite(replace),
                of: of.as_ref().map(|of| of.rewrite(replace)),
            },
            Segment::Anonymous { .. } => segment.clone(),
        });
        Path(segments.collect())
    }

    /// The last segment, with the type or impl that it belongs to.
    pub(crate) fn short(&self) -> Path {
        let item = self.item();
        let is_member = matches!(&item.0[..], [.., owner, _] if owner.is_type());
        let start = item.0.len().saturating_sub(if is_member { 2 } else { 1 });
        Path(item.0[start..].to_vec()).rewrite(&Piece::short)
    }

    /// The path without closures and async bodies: the item that they are written in.
    pub(crate) fn item(&self) -> Path {
        let named = self.0.iter().filter(|segment| !segment.is_anonymous());
        Path(named.cloned().collect())
    }

    /// How many closures and async bodies end the path.
    pub(crate) fn depth(&self) -> usize {
        let last_first = self.0.iter().rev();
        last_first.take_while(|last| last.is_anonymous()).count()
    }

    /// The indices of the closures and async bodies in the path.
    pub(crate) fn nesting(&self) -> Vec<u32> {
        let indices = self.0.iter().filter_map(|segment| match segment {
            Segment::Anonymous { index, .. } => Some(*index),
            _ => None,
        });
        indices.collect()
    }

    pub(crate) fn is_async_closure(&self) -> bool {
        matches!(self.0.last(), Some(Segment::Anonymous { args, .. }) if !args.is_empty())
    }

    /// The last name in the path, such as that of the fn around an async body.
    pub(crate) fn last_name(&self) -> Option<&str> {
        self.0.iter().rev().find_map(Segment::name)
    }

    /// The generic arguments of the last segment.
    pub(crate) fn arguments(&self) -> &[Type] {
        match self.0.last() {
            Some(Segment::Named { args, .. }) => args,
            _ => &[],
        }
    }

    /// The first name of the path, or those of its type and trait: a crate, if it is foreign.
    pub(crate) fn roots(&self) -> Vec<&str> {
        match self.0.first() {
            Some(Segment::Impl { ty, of }) => [Some(ty), of.as_ref()]
                .into_iter()
                .filter_map(|ty| ty?.as_path())
                .flat_map(Path::roots)
                .collect(),
            first => first.and_then(Segment::name).into_iter().collect(),
        }
    }

    /// Whether the path goes through no impl of a trait and has no generic arguments.
    pub(crate) fn is_plain(&self) -> bool {
        self.0.iter().all(|segment| match segment {
            Segment::Named { args, .. } | Segment::Anonymous { args, .. } => args.is_empty(),
            Segment::Impl { ty, of } => of.is_none() && ty.as_path().is_some_and(Path::is_plain),
        })
    }
}

impl Segment {
    /// The name as it is written in the source.
    pub(crate) fn name(&self) -> Option<&str> {
        match self {
            Segment::Named { name, .. } => name.split('#').next(),
            _ => None,
        }
    }

    fn is_anonymous(&self) -> bool {
        matches!(self, Segment::Anonymous { .. })
    }

    fn is_type(&self) -> bool {
        let is_capitalized = |name: &str| name.starts_with(char::is_uppercase);
        matches!(self, Segment::Impl { .. }) || self.name().is_some_and(is_capitalized)
    }
}

// The alternate form, `{:#}`, leaves generic arguments out.

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|piece| match piece {
            Piece::Path(path) => path.fmt(f),
            Piece::Tuple(members) => write!(f, "({})", List(members, ", ")),
            Piece::Array { element, length } => match length {
                Some(length) => write!(f, "[{element}; {length}]"),
                None => write!(f, "[{element}]"),
            },
            Piece::Coroutine(path) => write!(f, "{{async {}}}", path.short()),
            Piece::Closure { .. } => f.write_str("{closure}"),
            Piece::Function(path) => write!(f, "{{fn {}}}", path.short()),
            Piece::ImplTrait(bounds) => write!(f, "impl {bounds}"),
            Piece::Text(text) => f.write_str(text),
        })
    }
}

impl Display for Path {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        List(&self.0, "::").fmt(f)
    }
}

impl Display for Segment {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Segment::Named { args, .. } => {
                f.write_str(self.name().unwrap_or_default())?;
                if args.is_empty() || f.alternate() {
                    return Ok(());
                }
                let args: Vec<Type> = args.iter().map(Type::short).collect();
                write!(f, "<{}>", List(&args, ", "))
            }
            Segment::Impl { ty, of: None } => ty.short().fmt(f),
            Segment::Impl { ty, of: Some(of) } if f.alternate() => {
                write!(f, "<{ty:#} as {:#}>", of.short())
            }
            Segment::Impl { ty, of: Some(of) } => write!(f, "<{ty} as {}>", of.short()),
            Segment::Anonymous { index, .. } => write!(f, "{{closure#{index}}}"),
        }
    }
}

struct List<'a, T>(&'a [T], &'a str);

impl<T: Display> Display for List<'_, T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (index, item) in self.0.iter().enumerate() {
            if index > 0 {
                f.write_str(self.1)?;
            }
            item.fmt(f)?;
        }
        Ok(())
    }
}
