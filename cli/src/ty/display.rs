//! Prints types and paths. The alternate form, `{:#}`, leaves generic arguments out.

use std::fmt::{self, Display, Formatter};

use super::{Path, Piece, Segment, Type};

/// A value, printed with or without the modules in its paths. Generic arguments never have them.
struct Shown<'a, T> {
    value: &'a T,
    is_short: bool,
}

fn shown<T>(value: &T, is_short: bool) -> Shown<'_, T> {
    Shown { value, is_short }
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        shown(self, false).fmt(f)
    }
}

impl Display for Path {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        shown(self, false).fmt(f)
    }
}

impl Display for Shown<'_, Type> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let inner = |ty| shown(ty, self.is_short);
        self.value.0.iter().try_for_each(|piece| match piece {
            Piece::Path(path) => shown(path, self.is_short).fmt(f),
            Piece::Tuple(members) => write!(f, "({})", List(members, self.is_short)),
            Piece::Array { element, length } => match length {
                Some(length) => write!(f, "[{}; {}]", inner(element), inner(length)),
                None => write!(f, "[{}]", inner(element)),
            },
            Piece::Coroutine(path) => write!(f, "{{async {}}}", shown(path, true)),
            Piece::Closure { .. } => f.write_str("{closure}"),
            Piece::Function(path) => write!(f, "{{fn {}}}", shown(path, true)),
            Piece::ImplTrait(bounds) => write!(f, "impl {}", inner(bounds)),
            Piece::Elided => f.write_str(".."),
            Piece::Text(text) => f.write_str(text),
        })
    }
}

impl Display for Shown<'_, Path> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let segments: Vec<&Segment> = match self.is_short {
            true => self.value.tail().collect(),
            false => self.value.0.iter().collect(),
        };
        for (index, segment) in segments.into_iter().enumerate() {
            f.write_str(if index > 0 { "::" } else { "" })?;
            shown(segment, self.is_short).fmt(f)?;
        }
        Ok(())
    }
}

impl Display for Shown<'_, Segment> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let name = self.value.name().unwrap_or_default();
        match self.value {
            Segment::Named { args, .. } if args.is_empty() || f.alternate() => f.write_str(name),
            Segment::Named { args, .. } => write!(f, "{name}<{}>", List(args, true)),
            Segment::Impl { ty, of: None } => shown(ty, true).fmt(f),
            Segment::Impl { ty, of: Some(of) } => {
                let (ty, of) = (shown(ty, self.is_short), shown(of, true));
                match f.alternate() {
                    true => write!(f, "<{ty:#} as {of:#}>"),
                    false => write!(f, "<{ty} as {of}>"),
                }
            }
            Segment::Anonymous { index, .. } => write!(f, "{{closure#{index}}}"),
        }
    }
}

/// Types with commas between them, and whether they are short.
struct List<'a>(&'a [Type], bool);

impl Display for List<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (index, ty) in self.0.iter().enumerate() {
            f.write_str(if index > 0 { ", " } else { "" })?;
            shown(ty, self.1).fmt(f)?;
        }
        Ok(())
    }
}
