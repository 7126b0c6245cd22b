//! Decides whether a saved local is still needed at an await, or is only still in scope.

use std::collections::{HashMap, HashSet};

use crate::parse::flow::{Flow, Variable};

impl Flow {
    /// Whether the saved local is used after the await, itself or through what else is `held` there.
    pub(super) fn is_needed(&self, saved: usize, await_index: usize, held: &[usize]) -> bool {
        let borrowers = self.borrowers(Variable::Saved(saved));
        let mut others = held.iter().filter(|other| **other != saved);
        others.any(|other| borrowers.contains(&Variable::Saved(*other)))
            || self.is_used_after(Variable::Saved(saved), await_index)
    }

    fn is_used_after(&self, variable: Variable, await_index: usize) -> bool {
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
            let mention = block.statements.iter().find(|statement| {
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
