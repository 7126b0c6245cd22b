//! Decides whether a saved local is still needed at an await, or is only still in scope.

use std::collections::{HashMap, HashSet};

use crate::model::{Future, Slot, SlotKind};
use crate::parse::flow::{Flow, Statement, Variable};

impl Flow {
    /// Whether `slot` is used after an await of `future`, itself or through a reference held there.
    pub(super) fn is_needed(&self, future: &Future, slot: &Slot, await_index: usize) -> bool {
        let Some(variable) = slot.saved.map(Variable::Saved) else {
            return true;
        };
        let borrowers = self.borrowers(variable);
        let live = future.states[await_index].live.iter();
        let mut held = live.filter_map(|slot| future.slots[*slot].saved.map(Variable::Saved));
        held.any(|other| other != variable && borrowers.contains(&other))
            || self.is_used_after(variable, slot.kind, await_index)
    }

    fn is_used_after(&self, variable: Variable, kind: SlotKind, await_index: usize) -> bool {
        // The user cannot name a temporary, so only the code that drops it tests its variant.
        let is_users =
            |statement: &&Statement| kind != SlotKind::Temporary || !statement.is_variant_test;
        let mut pending: Vec<usize> = self
            .resumes
            .get(&await_index)
            .copied()
            .into_iter()
            .collect();
        let mut visited = HashSet::new();
        while let Some(id) = pending.pop() {
            let Some(block) = self.blocks.get(&id).filter(|_| visited.insert(id)) else {
                continue;
            };
            let mention = block.statements.iter().filter(is_users).find(|statement| {
                statement.writes == Some(variable) || statement.reads.contains(&variable)
            });
            match mention {
                None => pending.extend(&block.successors),
                // In a loop, the next turn's value is another one.
                Some(first) if first.overwrites && !first.reads.contains(&variable) => {}
                Some(_) => return true,
            }
        }
        false
    }

    /// The variables that may hold a reference into `owner`, at any time.
    fn borrowers(&self, owner: Variable) -> HashSet<Variable> {
        let mut pending = Vec::new();
        let mut flows_to: HashMap<Variable, Vec<Variable>> = HashMap::new();
        for statement in self.blocks.values().flat_map(|block| &block.statements) {
            let written = statement
                .writes
                .filter(|written| self.borrowing.contains(written));
            if statement.is_borrow && statement.reads.contains(&owner) {
                pending.extend(written);
            }
            // A callee can store one argument in another that is `&mut Vec<&T>` or the like.
            let containers = statement
                .reads
                .iter()
                .filter(|read| self.containers.contains(read));
            for read in &statement.reads {
                let targets = flows_to.entry(*read).or_default();
                targets.extend(written.iter().chain(containers.clone()));
            }
            if let (Some(reference), Some(place)) = (written, statement.reads.first())
                && statement.is_borrow
                && self.containers.contains(&reference)
            {
                flows_to.entry(reference).or_default().push(*place);
            }
        }
        let mut borrowers = HashSet::new();
        while let Some(variable) = pending.pop() {
            if borrowers.insert(variable) {
                pending.extend(flows_to.get(&variable).into_iter().flatten());
            }
        }
        borrowers
    }
}
