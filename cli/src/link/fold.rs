//! Makes one future of a fn and the blocks that macros put in it, and gives each a name of its own.

use std::collections::HashMap;

use crate::model::{Future, FutureId};
use crate::name::Form;

/// `depths` says for each future how many closures and blocks deep it is in its fn.
pub(super) fn fold(futures: &mut [Future], depths: &[usize]) {
    for outer in 0..futures.len() {
        if let Some(body) = wrapped_body(futures, &futures[outer]) {
            futures[outer].body = Some(body);
            futures[body.0].is_folded = true;
        }
    }
    name_inner_blocks(futures, depths);
    rank_namesakes(futures);
}

/// The generated block that every await of `outer` waits for, as under `#[instrument]`.
fn wrapped_body(futures: &[Future], outer: &Future) -> Option<FutureId> {
    let mut bodies = outer.states.iter().map(|state| {
        let mut held = state
            .live
            .iter()
            .flat_map(|slot| &outer.slots[*slot].futures);
        held.find(|inner| {
            let name = &futures[inner.0].name;
            name.form == Form::Fn && name.item == outer.name.item && name.krate == outer.name.krate
        })
    });
    let first = bodies.next()??;
    bodies.all(|body| body == Some(first)).then_some(*first)
}

/// Of the generated blocks that remain in a fn, only the outermost stands for the fn.
fn name_inner_blocks(futures: &mut [Future], depths: &[usize]) {
    let mut outermost = HashMap::new();
    let key = |future: &Future| (future.package.clone(), future.name.clone());
    for (future, depth) in futures.iter().zip(depths) {
        let least = outermost.entry(key(future)).or_insert(depth);
        *least = depth.min(least);
    }
    for (future, depth) in futures.iter_mut().zip(depths) {
        if future.name.form == Form::Fn && !future.is_folded && depth > outermost[&key(future)] {
            future.name.form = Form::AsyncBlock;
        }
        // A block that is boxed is not what its fn returns.
        future.handle.take_if(|_| future.name.form != Form::Fn);
    }
}

/// Ranks by size, not by position, so that a new small block does not rename a large one.
fn rank_namesakes(futures: &mut [Future]) {
    let mut listed: Vec<&mut Future> = futures.iter_mut().filter(|f| f.is_listed()).collect();
    listed.sort_by_cached_key(|future| future.order());
    let mut counts = HashMap::new();
    for future in listed {
        let key = (future.package.clone(), future.name.to_string());
        let count = counts.entry(key).or_insert(0);
        future.name.rank = *count;
        *count += 1;
    }
}
