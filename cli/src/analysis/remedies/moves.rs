//! Follows a value from one variable to the next.

use std::collections::{HashMap, HashSet};

use crate::flow::{Action, Flow, Statement, Variable};

pub(super) struct Moves<'a> {
    readers: HashMap<Variable, Vec<&'a Statement>>,
}

impl<'a> Moves<'a> {
    pub(super) fn new(flow: &'a Flow) -> Self {
        let mut readers = HashMap::<_, Vec<_>>::new();
        for statement in flow.statements() {
            for place in &statement.reads {
                readers.entry(place.variable).or_default().push(statement);
            }
        }
        Moves { readers }
    }

    pub(super) fn readers(&self, variable: Variable) -> impl Iterator<Item = &'a Statement> {
        self.readers.get(&variable).into_iter().flatten().copied()
    }

    /// `origin`, and the variables that its value is moved or copied to as it is.
    pub(super) fn copies(&self, origin: Variable) -> HashSet<Variable> {
        self.follow(origin, |action| *action == Action::Pass)
    }

    /// Those too that it goes into as an argument or a field.
    pub(super) fn carriers(&self, origin: Variable) -> HashSet<Variable> {
        self.follow(origin, |action| {
            !matches!(action, Action::Borrow { .. } | Action::Test)
        })
    }

    fn follow(&self, origin: Variable, carries: fn(&Action) -> bool) -> HashSet<Variable> {
        let (mut found, mut pending) = (HashSet::new(), vec![origin]);
        while let Some(variable) = pending.pop() {
            if found.insert(variable) {
                let onward = self.readers(variable).filter(|statement| {
                    let mut reads = statement.reads.iter();
                    carries(&statement.action)
                        && reads.any(|read| read.variable == variable && read.is_whole)
                });
                pending.extend(onward.filter_map(Statement::overwrites));
            }
        }
        found
    }
}
