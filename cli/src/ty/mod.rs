//! Types and item paths, without the lifetimes and internals that rustc prints in them.

mod display;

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

impl Path {
    pub(crate) fn rewrite(&self, replace: &impl Fn(&Piece) -> Option<Type>) -> Path {
        Path(self.0.iter().map(|it| it.rewrite(replace)).collect())
    }

    /// Calls `visit` with each piece in the path's generic arguments and impls.
    pub(crate) fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Piece)) {
        for segment in &self.0 {
            match segment {
                Segment::Named { args, .. } => args.iter().for_each(|ty| ty.visit(visit)),
                Segment::Impl { ty, of } => {
                    ty.visit(visit);
                    of.iter().for_each(|of| of.visit(visit));
                }
                Segment::Anonymous { .. } => {}
            }
        }
    }

    /// Every name and constant in the path, those in its arguments too.
    pub(crate) fn words(&self) -> Vec<&str> {
        let mut words = Vec::from_iter(self.0.iter().filter_map(Segment::name));
        self.visit(&mut |piece| match piece {
            Piece::Path(path) | Piece::Coroutine(path) | Piece::Function(path) => {
                words.extend(path.0.iter().filter_map(Segment::name));
            }
            Piece::Text(text) => words.push(text),
            _ => {}
        });
        words
    }

    pub(crate) fn is_elided(&self) -> bool {
        let mut is_elided = false;
        self.visit(&mut |piece| is_elided |= *piece == Piece::Elided);
        is_elided
    }

    /// The last segment, with the type or impl that it belongs to.
    pub(crate) fn short(&self) -> Path {
        Path(
            self.tail()
                .map(|segment| segment.rewrite(&Piece::short))
                .collect(),
        )
    }

    fn tail(&self) -> impl Iterator<Item = &Segment> {
        let mut named = self.0.iter().rev().filter(|it| !it.is_anonymous());
        let (last, owner) = (named.next(), named.next());
        owner
            .filter(|owner| owner.is_type())
            .into_iter()
            .chain(last)
    }

    /// Whether the item belongs to a type or an impl.
    pub(crate) fn is_member(&self) -> bool {
        self.tail().count() == 2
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

    /// The first name of the path, or those in its impl's header: a crate, if it is foreign.
    pub(crate) fn roots(&self) -> Vec<&str> {
        let Some(Segment::Impl { ty, of }) = self.0.first() else {
            return Vec::from_iter(self.0.first().and_then(Segment::name));
        };
        let mut roots = Vec::new();
        for ty in [Some(ty), of.as_ref()].into_iter().flatten() {
            ty.visit(&mut |piece| match piece {
                Piece::Path(path) if !piece.as_word().is_some_and(is_primitive) => {
                    roots.extend(path.0.first().and_then(Segment::name));
                }
                _ => {}
            });
        }
        roots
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
    fn rewrite(&self, replace: &impl Fn(&Piece) -> Option<Type>) -> Segment {
        match self {
            Segment::Named { name, args } => Segment::Named {
                name: name.clone(),
                args: rewrite_all(args, replace),
            },
            Segment::Impl { ty, of } => Segment::Impl {
                ty: ty.rewrite(replace),
                of: of.as_ref().map(|of| of.rewrite(replace)),
            },
            Segment::Anonymous { .. } => self.clone(),
        }
    }

    /// The name as it is written in the source.
    pub(crate) fn name(&self) -> Option<&str> {
        match self {
            Segment::Named { name, .. } => name.split('#').next(),
            _ => None,
        }
    }

    pub(crate) fn is_anonymous(&self) -> bool {
        matches!(self, Segment::Anonymous { .. })
    }

    pub(crate) fn is_type(&self) -> bool {
        let is_capitalized = |name: &str| name.starts_with(char::is_uppercase);
        matches!(self, Segment::Impl { .. }) || self.name().is_some_and(is_capitalized)
    }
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
