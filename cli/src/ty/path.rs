//! What there is to ask of a path.

use super::{Path, Piece, Segment, Type, is_primitive, rewrite_all};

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

    pub(super) fn tail(&self) -> impl Iterator<Item = &Segment> {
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
