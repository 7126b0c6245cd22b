//! Decides whether an instantiation's path or type is that of a definition, and with which
//! arguments.

use std::collections::{HashMap, HashSet};

use super::hidden::type_as_written;
use crate::ty::{Path, Piece, Segment, Type, is_primitive};

/// The names of a definition's type and const parameters. rustc prints one just like a type at
/// the crate's root.
#[derive(Clone, Default)]
pub(super) struct Parameters(pub HashSet<String>);

impl Parameters {
    /// The words in `path` that are not known as types or traits.
    pub(super) fn of(path: &Path, is_type: impl Fn(&str) -> bool) -> Parameters {
        let mut words = Vec::new();
        path.visit(&mut |piece| words.extend(piece.as_word()));
        let traits = path.0.iter().filter_map(|segment| match segment {
            Segment::Impl { of, .. } => of.as_ref()?.as_path()?.last_name(),
            _ => None,
        });
        let traits: Vec<&str> = traits.collect();
        words.retain(|word| !is_primitive(word) && !traits.contains(word) && !is_type(word));
        Parameters(words.into_iter().map(str::to_owned).collect())
    }

    /// `impl Trait` in an argument's type is a parameter without a name.
    pub(super) fn contains(&self, piece: &Piece) -> bool {
        matches!(piece, Piece::ImplTrait(_))
            || piece.as_word().is_some_and(|it| self.0.contains(it))
    }

    pub(super) fn are_in(&self, ty: &Type) -> bool {
        let mut is_found = false;
        ty.visit(&mut |piece| is_found |= self.contains(piece));
        is_found
    }
}

#[derive(Default)]
pub(super) struct Match {
    /// What each parameter stands for.
    pub arguments: HashMap<Piece, Type>,
    /// What stands in each place where a parameter is used.
    pub uses: Vec<(Piece, Type)>,
    /// How many types, traits and fns go by another name, as after `pub use a as b`.
    pub renames: usize,
    /// How many names were the same.
    pub likeness: usize,
}

pub(super) struct Matcher<'a> {
    parameters: &'a Parameters,
    /// Seen from another crate, an item can have other modules in front and another name.
    is_same_crate: bool,
    found: Match,
}

impl<'a> Matcher<'a> {
    pub(super) fn new(parameters: &'a Parameters, is_same_crate: bool) -> Self {
        Matcher {
            parameters,
            is_same_crate,
            found: Match::default(),
        }
    }

    /// Matches the paths of two async bodies. Gives the definition's with the instance's
    /// arguments, too.
    pub(super) fn bodies(mut self, definition: &Path, instance: &Path) -> Option<(Match, Path)> {
        let is_renamable = !definition.is_member() && !instance.is_member();
        let is_named = is_renamable || definition.last_name() == instance.last_name();
        let path = self.path(definition, instance).filter(|_| is_named)?;
        // A fn's arguments have no defaults.
        let arity = |path: &Path| match path.0.iter().rev().nth(path.depth()) {
            Some(Segment::Named { args, .. }) => args.len(),
            _ => 0,
        };
        (arity(definition) == arity(instance)).then_some((self.found, path))
    }

    /// Gives the definition's type with the instance's arguments, too.
    pub(super) fn types(mut self, definition: &Type, instance: &Type) -> Option<(Match, Type)> {
        let ty = self.ty(definition, instance)?;
        Some((self.found, ty))
    }

    /// Compares from the end, up to the modules.
    fn path(&mut self, definition: &Path, instance: &Path) -> Option<Path> {
        let items = item_count(definition).max(item_count(instance));
        let (modules, own) = definition
            .0
            .split_at(definition.0.len().checked_sub(items)?);
        let (others, given) = instance.0.split_at(instance.0.len().checked_sub(items)?);
        if self.is_same_crate && modules != others {
            // Whether an impl has its module in front depends on the type that it is for.
            matches!(own.first()?, Segment::Impl { .. }).then_some(())?;
            (modules.is_empty() || others.is_empty()).then_some(())?;
            self.found.renames += 1;
        }
        // From another crate, the first name is that of a crate.
        let others = others
            .get(usize::from(!self.is_same_crate)..)
            .unwrap_or_default();
        let shared = others.iter().filter(|it| modules.contains(it)).count();
        self.found.likeness += shared + usize::from(modules == others);
        let merged = own
            .iter()
            .zip(given)
            .map(|(own, given)| self.segment(own, given));
        let modules = modules.iter().cloned().map(Some);
        modules.chain(merged).collect::<Option<_>>().map(Path)
    }

    fn segment(&mut self, definition: &Segment, instance: &Segment) -> Option<Segment> {
        match (definition, instance) {
            (
                Segment::Named { name, args },
                Segment::Named {
                    name: other,
                    args: given,
                },
            ) => {
                match name == other {
                    true => self.found.likeness += 1,
                    false if self.is_same_crate => return None,
                    false => self.found.renames += 1,
                }
                let (name, args) = (name.clone(), self.list(args, given)?);
                Some(Segment::Named { name, args })
            }
            (
                Segment::Impl { ty, of },
                Segment::Impl {
                    ty: other,
                    of: other_of,
                },
            ) => {
                let of = match (of, other_of) {
                    (Some(of), Some(other)) => Some(self.ty(of, other)?),
                    (None, None) => None,
                    _ => return None,
                };
                let ty = self.ty(ty, other)?;
                Some(Segment::Impl { ty, of })
            }
            _ => (definition == instance).then(|| definition.clone()),
        }
    }

    /// rustc leaves out arguments that equal their defaults, so the lists can differ in length.
    fn list(&mut self, definition: &[Type], instance: &[Type]) -> Option<Vec<Type>> {
        let merged = instance
            .iter()
            .enumerate()
            .map(|(at, given)| match definition.get(at) {
                Some(declared) => self.ty(declared, given),
                None => Some(given.short()),
            });
        merged.collect()
    }

    fn ty(&mut self, definition: &Type, instance: &Type) -> Option<Type> {
        let mut merged = Vec::new();
        for (at, piece) in definition.0.iter().enumerate() {
            let rest = instance.0.get(at..)?;
            // A parameter stands for all the rest, as the `T` of `&T` does.
            if self.parameters.contains(piece) && at + 1 == definition.0.len() {
                merged.extend(self.bind(piece, rest)?.0);
                return Some(Type(merged));
            }
            if rest == [Piece::Elided] || *piece == Piece::Elided {
                merged.push(Piece::Elided);
                return Some(Type(merged));
            }
            merged.push(self.piece(piece, rest.first()?)?);
        }
        (merged.len() == instance.0.len()).then_some(Type(merged))
    }

    fn bind(&mut self, parameter: &Piece, pieces: &[Piece]) -> Option<Type> {
        if matches!(pieces.first()?, Piece::Text(word) if word == "mut " || word == "const ") {
            return None;
        }
        let argument = Type(pieces.to_vec());
        let short = type_as_written(&argument).short();
        self.found.uses.push((parameter.clone(), argument.clone()));
        // Two `impl Trait` parameters can be spelled alike, and then we know neither.
        let known = self
            .found
            .arguments
            .entry(parameter.clone())
            .or_insert(argument);
        if known.0 != pieces {
            *known = Type(vec![Piece::Elided]);
        }
        Some(short)
    }

    fn piece(&mut self, definition: &Piece, instance: &Piece) -> Option<Piece> {
        let is_primitive = |piece: &Piece| piece.as_word().is_some_and(is_primitive);
        match (definition, instance) {
            _ if is_primitive(definition) || is_primitive(instance) => {
                (definition == instance).then(|| definition.clone())
            }
            (Piece::Path(path), Piece::Path(other)) => self.path(path, other).map(Piece::Path),
            (Piece::Coroutine(path), Piece::Coroutine(other)) => {
                self.path(path, other).map(Piece::Coroutine)
            }
            (Piece::Function(path), Piece::Function(other)) => {
                self.path(path, other).map(Piece::Function)
            }
            (
                Piece::Closure { path, .. },
                Piece::Closure {
                    path: other,
                    captures,
                },
            ) => {
                let (path, captures) = (self.path(path, other)?, captures.clone());
                Some(Piece::Closure { path, captures })
            }
            (Piece::Tuple(members), Piece::Tuple(others)) if members.len() == others.len() => {
                self.list(members, others).map(Piece::Tuple)
            }
            (
                Piece::Array { element, length },
                Piece::Array {
                    element: other,
                    length: given,
                },
            ) => {
                let length = match (length, given) {
                    (Some(length), Some(given)) => Some(self.ty(length, given)?),
                    (None, None) => None,
                    _ => return None,
                };
                let element = self.ty(element, other)?;
                Some(Piece::Array { element, length })
            }
            _ => (definition == instance).then(|| definition.clone()),
        }
    }
}

/// How many segments end `path` that cannot be modules: all from the first type, impl, generic
/// fn or closure on, and at least the last name.
fn item_count(path: &Path) -> usize {
    let is_module = |pair: &[Segment]| match pair {
        [Segment::Named { args, .. }, next] => {
            args.is_empty() && !pair[0].is_type() && !next.is_anonymous()
        }
        _ => false,
    };
    path.0.len() - path.0.windows(2).take_while(|pair| is_module(pair)).count()
}

/// The candidates that share the highest rank.
pub(super) fn highest<R: Ord + Copy, T>(ranked: impl Iterator<Item = (R, T)>) -> Vec<T> {
    let all = Vec::from_iter(ranked);
    let top = all.iter().map(|(rank, _)| *rank).max();
    let best = all.into_iter().filter(|(rank, _)| Some(*rank) == top);
    best.map(|(_, candidate)| candidate).collect()
}
