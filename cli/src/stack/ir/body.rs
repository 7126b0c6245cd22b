//! A fn's instructions, and which of them can run.

use std::collections::HashMap;

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Walker};

use super::syntax::{bare, number_after, values};

/// Each block has its instructions.
pub(super) type Blocks<'a> = DiGraph<Vec<&'a str>, ()>;

pub(super) struct Body<'a> {
    pub blocks: Blocks<'a>,
    /// The blocks that can run, in the order of the text.
    pub live: Vec<NodeIndex>,
}

impl<'a> Body<'a> {
    /// `text` is what stands between the braces.
    pub(super) fn parse(text: &'a str) -> Body<'a> {
        let mut blocks = Blocks::new();
        let mut labels = HashMap::new();
        for block in text.split("\n\n") {
            let (label, rest) = match block.starts_with(' ') {
                true => ("", block),
                false => block.split_once('\n').unwrap_or((block, "")),
            };
            let label = label.split("; preds").next().unwrap_or_default();
            let label = label.trim_end().trim_end_matches(':').trim_matches('"');
            labels.insert(label, blocks.add_node(instructions(rest)));
        }
        for block in blocks.node_indices() {
            let targets = successors(&blocks[block]);
            for target in targets.into_iter().filter_map(|label| labels.get(label)) {
                blocks.add_edge(block, *target, ());
            }
        }
        let mut live = Vec::from_iter(Dfs::new(&blocks, NodeIndex::new(0)).iter(&blocks));
        live.sort();
        Body { blocks, live }
    }

    pub(super) fn instructions(&self) -> impl Iterator<Item = (NodeIndex, &'a str)> {
        let of = |block: &NodeIndex| std::iter::repeat(*block).zip(&self.blocks[*block]);
        let all = self.live.iter().flat_map(of);
        all.map(|(block, instruction)| (block, *instruction))
    }

    /// Each value that is loaded from memory or is an address in it, with its instruction.
    pub(super) fn pointers(&self) -> HashMap<&'a str, &'a str> {
        let definitions = self
            .instructions()
            .filter_map(|(_, text)| text.split_once(" = "));
        let is_pointer = |(_, value): &(&str, &str)| {
            value.starts_with("load ptr") || value.starts_with("getelementptr")
        };
        definitions.filter(is_pointer).collect()
    }
}

/// An instruction goes on in lines that are indented further. So are debug records, which we skip.
fn instructions(block: &str) -> Vec<&str> {
    let mut spans: Vec<(usize, usize)> = Vec::new();
    let mut start = 0;
    for line in block.split_inclusive('\n') {
        let end = start + line.len();
        match (line.as_bytes().get(2), spans.last_mut()) {
            _ if line.starts_with("    #dbg") => {}
            (Some(b' ' | b']'), Some(last)) => last.1 = end,
            _ => spans.push((start, end)),
        }
        start = end;
    }
    let texts = spans
        .into_iter()
        .map(|(start, end)| block[start..end].trim());
    texts.collect()
}

/// Without unwinding, which would put every destructor under the deepest frame.
///
/// A dev build keeps both sides of `if size_of::<F>() > LIMIT`, by which tokio boxes a large
/// future. The side that never runs has many copies of that future.
fn successors<'a>(block: &[&'a str]) -> Vec<&'a str> {
    let last = block.last().copied().unwrap_or_default();
    let labels = values(last).filter(|value| {
        value.before.ends_with("label ") && !value.before.ends_with("unwind label ")
    });
    let labels = labels.map(|value| bare(value.name));
    let condition = last
        .strip_prefix("br i1 ")
        .and_then(|rest| rest.split_once(','));
    match condition.and_then(|(condition, _)| constant(condition, block)) {
        Some(is_true) => labels.skip(usize::from(!is_true)).take(1).collect(),
        None => labels.collect(),
    }
}

fn constant(condition: &str, block: &[&str]) -> Option<bool> {
    condition.parse().ok().or_else(|| {
        let mut last_first = block.iter().rev();
        let comparison =
            last_first.find_map(|text| text.strip_prefix(condition)?.strip_prefix(" = icmp "))?;
        let (operator, operands) = comparison.split_once(" i")?;
        let (left, right): (u64, u64) =
            (number_after(operands, " ")?, number_after(operands, ", ")?);
        Some(match operator {
            "eq" => left == right,
            "ne" => left != right,
            "ugt" => left > right,
            "uge" => left >= right,
            "ult" => left < right,
            "ule" => left <= right,
            _ => return None,
        })
    })
}
