//! A fn that an instantiation can be of, and what it can then return.

use std::collections::HashMap;

use super::Returner;
use super::callee::{Callee, head};
use crate::link::crates::STANDARD_CRATES;
use crate::link::matching::{Match, Matcher, Parameters, highest};
use crate::link::{Printed, hidden};
use crate::ty::{Path, Piece, Segment, Type};

pub(super) struct Candidate<'a, 'c> {
    pub returner: &'a Returner,
    pub fit: Fit,
    pub shared_modules: usize,
    callee: &'c Callee,
    is_same_crate: bool,
    /// The return type, with what only the compiler can work out elided.
    pattern: Type,
    arguments: HashMap<Piece, Type>,
}

/// How well the type and trait that a fn belongs to fit those of the instantiation.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    /// One may be an alias, or be re-exported under another name.
    Renamed,
    /// It is a trait's default method, which an impl can override.
    Default,
    /// We know too little of the impl's header to compare it all.
    Vague,
    Same,
}

impl<'a, 'c> Candidate<'a, 'c> {
    pub(super) fn new(
        returner: &'a Returner,
        callee: &'c Callee,
        is_same_crate: bool,
    ) -> Option<Self> {
        let (value, given) = (&returner.value, callee.0.arguments());
        (given.len() >= returner.parameters.len()).then_some(())?;
        let (item, (_, others)) = (&value.item.path, callee.0.0.split_last()?);
        let (_, before) = item.0.split_last()?;
        // From another crate, the first name is that of a crate.
        let others = others
            .get(usize::from(!is_same_crate)..)
            .unwrap_or_default();
        let shared = before.iter().filter(|it| others.contains(it)).count();
        let names = returner.parameters.iter().map(|name| word(name));
        let mut candidate = Candidate {
            returner,
            fit: Fit::Same,
            shared_modules: shared + usize::from(before == others),
            callee,
            is_same_crate,
            pattern: without_unknowns(&value.ty, &value.parameters),
            arguments: names.zip(given.iter().cloned()).collect(),
        };
        match (before.last(), callee.owner()) {
            (Some(Segment::Impl { ty, of }), Some((other, other_of))) => {
                match returner.has_written_owner {
                    true => candidate.bind(ty, other),
                    false => candidate.fit = Fit::Vague,
                }
                match (of, other_of) {
                    (Some(of), Some(other)) => candidate.bind(of, other),
                    (Some(_), None) => return None,
                    (None, Some(_)) if returner.has_written_owner => return None,
                    (None, _) => {}
                }
            }
            (Some(declared), Some((ty, Some(of)))) if declared.is_type() => {
                candidate.arguments.insert(word("Self"), ty.clone());
                candidate.fit = match declared.name() == head(of) {
                    true => Fit::Default,
                    false if is_same_crate => return None,
                    false => Fit::Renamed,
                };
            }
            (_, None) if !item.is_member() && (!is_same_crate || is_one_scope(before, others)) => {}
            // A module can be named like a type.
            (Some(module), Some((ty, None))) if module.name() == head(ty) => {}
            _ => return None,
        }
        Some(candidate)
    }

    /// Takes the impl's arguments from a part of its header.
    fn bind(&mut self, written: &Type, given: &Type) {
        let parameters = &self.returner.value.parameters;
        let written = without_unknowns(written, parameters);
        let matched = Matcher::new(parameters, false).types(&written, given);
        let fit = match matched.map(|(it, _)| it) {
            Some(matched) if matched.renames == 0 => {
                self.arguments.extend(matched.arguments);
                Fit::Same
            }
            _ if head(&written) == head(given) => Fit::Vague,
            // An alias can have other parameters than its type, but a re-export cannot.
            Some(matched) if !self.is_same_crate => {
                self.arguments.extend(matched.arguments);
                Fit::Renamed
            }
            _ => Fit::Renamed,
        };
        self.fit = self.fit.min(fit);
    }

    /// Matches `ty` if it can be what the fn returns with these arguments.
    pub(super) fn returns(&self, ty: &Type) -> Option<Match> {
        let matcher = Matcher::new(&self.returner.value.parameters, self.is_same_crate);
        let (matched, _) = matcher.types(&self.pattern, ty)?;
        let unnamed = &self.callee.0.arguments()[self.returner.parameters.len()..];
        let is_given = |(parameter, found): &(Piece, Type)| match self.arguments.get(parameter) {
            Some(given) => can_be_equal(given, found),
            None if matches!(parameter, Piece::ImplTrait(_)) && !unnamed.is_empty() => {
                unnamed.iter().any(|given| can_be_equal(given, found))
            }
            None => true,
        };
        let roots = self.pattern.as_path().map(Path::roots).unwrap_or_default();
        let keeps_name = roots.iter().any(|root| STANDARD_CRATES.contains(root));
        let is_named = !keeps_name || head(&self.pattern) == head(ty);
        (is_named && matched.uses.iter().all(is_given)).then_some(matched)
    }

    /// An associated type can leave several. With the largest, a check cannot pass wrongly.
    pub(super) fn largest_layout(&self, printed: &Printed) -> Option<Type> {
        // Too many other methods have the name of one that may be renamed.
        let is_inherent = |(ty, of): (&Type, Option<_>)| {
            of.is_none() && ty.as_path().is_some_and(|it| !it.is_plain())
        };
        let is_likely = self.fit > Fit::Renamed || self.callee.owner().is_some_and(is_inherent);
        is_likely.then_some(())?;
        let methods = self.methods();
        let bodies = |it: &Callee| Type(vec![Piece::Coroutine(it.0.clone())]);
        let is_unknown = self.pattern.0 == [Piece::Elided];
        let forms = match &self.pattern.0[..] {
            _ if is_unknown => methods.iter().map(bodies).collect(),
            [Piece::ImplTrait(_)] => self.callee.0.arguments().to_vec(),
            [piece] if self.arguments.contains_key(piece) => vec![self.arguments[piece].clone()],
            _ => vec![self.pattern.clone()],
        };
        let known_parts = |ty: &Type| methods.iter().filter(|it| it.has_body_in(ty)).count();
        let mut layouts = Vec::from_iter(forms.iter().flat_map(|ty| printed.sizes.like(ty)));
        layouts.retain(|(ty, _)| !is_unknown || known_parts(ty) > 0);
        if is_unknown && layouts.is_empty() {
            let sized = |ty| printed.sizes.layout_of(&ty).map(|it| (ty, it.size));
            layouts.extend(printed.polled().filter_map(sized));
        }
        let matches = layouts.into_iter().filter_map(|(ty, size)| {
            let matched = self.returns(&ty)?;
            let is_given = self.returner.has_written_owner || self.mentions_all(&matched);
            Some(((matched.renames == 0, is_given, known_parts(&ty), size), ty))
        });
        highest(matches).into_iter().next()
    }

    /// Whether each argument in `matched` is somewhere in the instantiation's path.
    fn mentions_all(&self, matched: &Match) -> bool {
        let mut given = Vec::new();
        self.callee.0.visit(&mut |piece| given.push(piece));
        let mut arguments = matched.uses.iter().filter_map(|(_, ty)| ty.0.last());
        arguments.all(|it| given.contains(&it))
    }

    /// The traits' methods whose futures are in the return type, as `<T as Service>::call` is.
    fn methods(&self) -> Vec<Callee> {
        let mut methods = Vec::new();
        self.returner.value.ty.visit(&mut |piece| {
            if let Piece::Path(path) = piece
                && path.depth() > 0
            {
                let given = |piece: &Piece| self.arguments.get(piece).cloned();
                methods.extend(Callee::new(&path.item().rewrite(&given)));
            }
        });
        methods
    }

    /// The fn's path with these arguments.
    pub(super) fn path(&self) -> Path {
        let item = &self.returner.value.item.path;
        let mut path = item.rewrite(&|piece| self.arguments.get(piece).map(Type::short));
        if let [.., owner, _] = &mut path.0[..]
            && let Some((ty, of)) = self.callee.owner()
            && (self.is_same_crate || self.fit > Fit::Renamed || owner.name().is_some())
        {
            let (ty, of) = (ty.short(), of.map(Type::short));
            *owner = Segment::Impl { ty, of };
        }
        if let Some(Segment::Named { args, .. }) = path.0.last_mut() {
            *args = self.callee.0.arguments().iter().map(Type::short).collect();
        }
        path
    }
}

/// Whether two lists of modules and fns are the same, after any impl, which each spells its own way.
fn is_one_scope(written: &[Segment], printed: &[Segment]) -> bool {
    let printed = hidden::item_as_written(&Path(printed.to_vec())).0;
    match printed.iter().rposition(Segment::is_type) {
        Some(owner) => written.ends_with(&printed[owner + 1..]),
        None => written == printed,
    }
}

fn word(name: &str) -> Piece {
    let (name, args) = (name.to_owned(), Vec::new());
    Piece::Path(Path(vec![Segment::Named { name, args }]))
}

/// `ty` with associated types elided, and whatever else only the compiler can fill in.
fn without_unknowns(ty: &Type, parameters: &Parameters) -> Type {
    ty.rewrite(&|piece| {
        let is_unknown = match piece {
            Piece::Path(Path(segments)) if matches!(segments[0], Segment::Impl { .. }) => {
                parameters.are_in(&Type(vec![piece.clone()]))
            }
            Piece::Text(text) => text == "_",
            _ => piece.as_word() == Some("_"),
        };
        is_unknown.then(|| Type(vec![Piece::Elided]))
    })
}

/// Whether two types that one crate printed are the same, as far as they are printed.
fn can_be_equal(one: &Type, other: &Type) -> bool {
    let none = Parameters::default();
    let matched = || Matcher::new(&none, true).types(&without_unknowns(one, &none), other);
    one == other || matched().is_some()
}
