//! The roots that generated code alone does not show, and that the model of the futures does.

use std::collections::HashSet;

use super::{Gap, Root, RootKind, survey};
use crate::collect::code::Crate;
use crate::model::Program;
use crate::name::{Form, Name, TargetKind};

/// All roots, with the fns that return a combinator, and the generic futures of libraries, which
/// have no code until something calls them.
pub(crate) fn roots(crates: &[Crate], program: &Program) -> Vec<Root> {
    let futures = program.listed();
    let root_name = |name: &Name| name.for_all_instantiations().as_fn();
    let returned = futures.iter().filter(|it| it.name.form == Form::Returned);
    let mut roots = survey(crates, &returned.map(|it| root_name(&it.name)).collect());

    let mut names = HashSet::<_>::from_iter(roots.iter().map(|root| root.name.clone()));
    for future in futures
        .iter()
        .filter(|it| it.name.target == TargetKind::Lib)
    {
        let has_no_code = future.is_bound || future.name.form == Form::Returned;
        let name = root_name(&future.name);
        if has_no_code && names.insert(name.clone()) {
            roots.push(Root {
                name,
                kind: RootKind::Future,
                package: future.package.clone().unwrap_or_default(),
                location: future.location.clone(),
                bytes: 0,
                path: Vec::new(),
                is_elsewhere: false,
                recursion: None,
                other_recursion: None,
                gap: Some(Gap::Generic),
                other_large_frames: Vec::new(),
                limit: None,
            });
        }
    }
    roots
}
