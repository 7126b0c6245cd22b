//! The large values in a frame.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use petgraph::algo::dominators;
use petgraph::graph::NodeIndex;

use super::Module;
use super::body::Body;
use super::syntax::{Value, bare, fields, number_after, result, unescape, values};
use crate::stack::code::Slot;

/// Smaller values are not worth a mention, even in firmware.
pub(super) const SMALLEST: u64 = 256;

/// The slots, and how many of their bytes any one way through the branches uses.
pub(super) fn find(body: &Body, module: &mut Module) -> (Vec<Slot>, u64) {
    let mut slots: IndexMap<&str, Slot> = IndexMap::new();
    let mut first_used: HashMap<&str, NodeIndex> = HashMap::new();
    let mut declared = HashSet::new();
    for (block, instruction) in body.instructions() {
        if let Some((name, ty)) = instruction.split_once(" = alloca ") {
            declared.insert(name);
            let size = number_after(ty, "[").filter(|size| *size >= SMALLEST);
            slots.extend(size.map(|size| (name, Slot::of(size))));
            continue;
        }
        if instruction.contains("@llvm.lifetime") {
            continue;
        }
        for used in values(instruction) {
            let Some(slot) = slots.get_mut(used.name) else {
                continue;
            };
            first_used.entry(used.name).or_insert(block);
            if slot.producer.is_none() {
                slot.producer = producer(instruction, used).map(|name| module.symbol(name));
            }
            if slot.line.is_none()
                && let Some((line, is_written_here)) = module.debug.line_in_workspace(instruction)
            {
                slot.line = Some(line);
                slot.variable = variable(used.name, &declared).filter(|_| is_written_here);
            }
        }
    }
    let mut bytes = HashMap::new();
    for (name, block) in first_used {
        *bytes.entry(block).or_default() += slots[name].size;
    }
    (slots.into_values().collect(), heaviest_arm(body, &bytes))
}

impl Slot {
    fn of(size: u64) -> Slot {
        Slot {
            size,
            variable: None,
            producer: None,
            line: None,
        }
    }
}

/// The fn that `instruction` calls, if it writes its result to `slot`.
fn producer<'a>(instruction: &'a str, slot: Value) -> Option<&'a str> {
    let callee = values(instruction).find(Value::is_called)?;
    let first = fields(callee.after).next()?;
    let is_written = result(first).is_some() && first.ends_with(slot.name);
    (callee.is_global() && is_written).then_some(callee.name)
}

/// Temporaries are numbered. LLVM adds `.i` to a name that it inlines, and a number to a second
/// use of one.
fn variable(name: &str, declared: &HashSet<&str>) -> Option<String> {
    let name = name.split('.').next()?;
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let name = bare(if declared.contains(stem) { stem } else { name });
    let is_temporary = name.trim_start_matches('_').parse::<u32>().is_ok();
    (!is_temporary).then(|| unescape(name))
}

/// Two values can be alive together only if the start of one is on every way to the other's.
fn heaviest_arm(body: &Body, bytes: &HashMap<NodeIndex, u64>) -> u64 {
    let tree = dominators::simple_fast(&body.blocks, NodeIndex::new(0));
    let on_way_to = |block: &NodeIndex| {
        let way = tree.dominators(*block).into_iter().flatten();
        way.filter_map(|block| bytes.get(&block)).sum()
    };
    bytes.keys().map(on_way_to).max().unwrap_or(0)
}
