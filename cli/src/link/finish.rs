//! Makes one future of a fn and the blocks that macros put in it, and gives each a name of its own.

use std::collections::{BTreeSet, HashMap};

use super::futures::Draft;
use crate::model::{Future, FutureId, Handle};
use crate::name::Form;

pub(super) fn finish(mut drafts: Vec<Draft>, is_public_only: bool) -> Vec<Future> {
    for outer in 0..drafts.len() {
        if let Some(body) = wrapped_body(&drafts, &drafts[outer]) {
            drafts[outer].future.body = Some(body);
            drafts[body.0].future.is_folded = true;
        }
    }
    for Draft { future, .. } in drafts.iter_mut().filter(|draft| draft.is_compact) {
        let (size, is_box) = (future.size, false);
        future.handle.get_or_insert(Handle { size, is_box });
    }
    name_inner_blocks(&mut drafts);
    unlist_covered_bounds(&mut drafts);
    tell_namesakes_apart(&mut drafts);
    let futures = drafts.into_iter().map(|draft| Future {
        is_unlisted: draft.future.is_unlisted || (is_public_only && !draft.is_public),
        ..draft.future
    });
    futures.collect()
}

fn are_in_one_fn(one: &Future, other: &Future) -> bool {
    let (name, others) = (&one.name, &other.name);
    (&one.package, name.target, &name.krate) == (&other.package, others.target, &others.krate)
        && name.item == others.item
}

/// The generated block that every await of `outer` waits for, as under `#[instrument]`.
fn wrapped_body(drafts: &[Draft], outer: &Draft) -> Option<FutureId> {
    let is_body = |inner: &Draft| {
        // A fn can also await another instantiation of itself, and a block can call its own fn.
        inner.future.name.form == Form::Fn
            && are_in_one_fn(&inner.future, &outer.future)
            && inner.body != outer.body
            && (outer.future.name.form == Form::Fn || inner.depth > outer.depth)
    };
    let Future { states, slots, .. } = &outer.future;
    let mut bodies = states.iter().map(|state| {
        let mut held = state.live.iter().flat_map(|slot| &slots[*slot].futures);
        held.find(|inner| is_body(&drafts[inner.0]))
    });
    let first = bodies.next()??;
    bodies.all(|body| body == Some(first)).then_some(*first)
}

/// Of the generated blocks that remain in a fn, only the outermost stands for the fn.
fn name_inner_blocks(drafts: &mut [Draft]) {
    let mut outermost = HashMap::new();
    let key = |future: &Future| (future.package.clone(), future.name.clone());
    for Draft { future, depth, .. } in &*drafts {
        let least = outermost.entry(key(future)).or_insert(*depth);
        *least = *depth.min(least);
    }
    for Draft {
        future,
        depth,
        is_public,
        is_returned,
        ..
    } in drafts
    {
        if future.name.form == Form::Fn && !future.is_folded && *depth > outermost[&key(future)] {
            future.name.form = Form::AsyncBlock;
            *is_public = false;
        }
        // Any other block that is boxed is not what its fn returns.
        future
            .handle
            .take_if(|_| !*is_returned && !matches!(future.name.form, Form::Fn | Form::Returned));
    }
}

/// A block that is stored in the bound of its own fn has nothing more to say.
fn unlist_covered_bounds(drafts: &mut [Draft]) {
    let bounds = drafts.iter().map(|draft| &draft.future);
    let covered = bounds
        .filter(|it| it.is_bound && !it.is_unlisted)
        .flat_map(|outer| {
            let held = outer.slots.iter().flat_map(|slot| &slot.futures);
            held.copied().filter(|id| {
                let inner = &drafts[id.0].future;
                inner.is_bound && inner.name.form != Form::Fn && are_in_one_fn(inner, outer)
            })
        });
    for id in covered.collect::<Vec<_>>() {
        drafts[id.0].future.is_unlisted = true;
    }
}

/// Within a target, ranks by size, not by position, so that a new small block does not rename a
/// large one. Between a package's targets, shows the target.
fn tell_namesakes_apart(drafts: &mut [Draft]) {
    let futures = drafts.iter_mut().map(|draft| &mut draft.future);
    let mut listed: Vec<&mut Future> = futures.filter(|it| it.is_listed()).collect();
    listed.sort_by_cached_key(|future| future.order());
    let mut namesakes: HashMap<_, Vec<&mut Future>> = HashMap::new();
    for future in listed {
        let key = (future.package.clone(), future.name.to_string());
        namesakes.entry(key).or_default().push(future);
    }
    for futures in namesakes.into_values() {
        let targets = BTreeSet::from_iter(futures.iter().map(|it| it.name.target));
        let mut counts = HashMap::new();
        for Future { name, .. } in futures {
            let count = counts.entry(name.target).or_insert(0);
            name.rank = std::mem::replace(count, *count + 1);
            name.shows_target = targets.len() > 1;
        }
    }
}
