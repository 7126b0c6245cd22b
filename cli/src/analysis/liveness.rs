//! Decides whether a saved local is still needed at an await, or is only still in scope.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use crate::flow::{Action, Exit, Flow, Place, Pointer, Statement, Variable};

/// Indices of awaits.
pub(super) type Awaits = BTreeSet<usize>;

pub(super) struct Liveness<'a> {
    flow: &'a Flow,
    /// With the edges of panics, and from each await to where it resumes.
    predecessors: Vec<Vec<usize>>,
    /// The blocks that mention each variable.
    mentions: HashMap<Variable, Vec<usize>>,
    /// Where a reference in each variable can end up.
    flows_to: HashMap<Variable, Vec<Variable>>,
    /// The variables that point into each, at first hand.
    lent_to: HashMap<Variable, Vec<Variable>>,
    given_to_unsafe: HashSet<Variable>,
    before_an_end: OnceCell<Awaits>,
    known: RefCell<HashMap<(Variable, Event), Rc<Awaits>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Event {
    Use,
    /// The user cannot name a temporary, so only the code that drops it tests its variant.
    UseOfTemporary,
    Drop,
}

impl<'a> Liveness<'a> {
    pub(super) fn new(flow: &'a Flow) -> Self {
        let mut liveness = Liveness {
            flow,
            predecessors: vec![Vec::new(); flow.blocks.len()],
            mentions: HashMap::new(),
            flows_to: HashMap::new(),
            lent_to: HashMap::new(),
            given_to_unsafe: HashSet::new(),
            before_an_end: OnceCell::new(),
            known: RefCell::default(),
        };
        for (index, block) in flow.blocks.iter().enumerate() {
            let resumes = match block.exit {
                Some(Exit::Suspends(at)) => Some(&flow.resumes[at]),
                _ => None,
            };
            for next in block.successors.iter().chain(&block.unwind).chain(resumes) {
                liveness.predecessors[*next].push(index);
            }
            for statement in &block.statements {
                for place in statement.reads.iter().chain(&statement.writes) {
                    let blocks = liveness.mentions.entry(place.variable).or_default();
                    blocks.push(index);
                }
                liveness.follow_references(statement);
            }
        }
        liveness
    }

    fn follow_references(&mut self, statement: &Statement) {
        let pointers = &self.flow.pointers;
        let is_container =
            |variable: &Variable| pointers.get(variable) == Some(&Pointer::Container);
        let reads = || statement.reads.iter().map(|place| place.variable);
        let written = statement.writes.map(|place| place.variable);
        let written = written.filter(|written| pointers.contains_key(written));
        for read in &statement.reads {
            // A callee can store one argument in another.
            let targets = self.flows_to.entry(read.variable).or_default();
            targets.extend(reads().filter(is_container).chain(written));
            let is_copy = read.is_whole && !matches!(statement.action, Action::Borrow { .. });
            if !read.is_moved && !is_copy {
                let borrowers = self.lent_to.entry(read.variable).or_default();
                borrowers.extend(written);
            }
        }
        if let Some(container) = written.filter(is_container) {
            self.flows_to.entry(container).or_default().extend(reads());
        }
        if matches!(&statement.action, Action::Call(call) if call.is_unsafe) {
            self.given_to_unsafe.extend(reads());
        }
    }

    /// The awaits after which `owner` has the event `usage`, or a reference into it is used or
    /// dropped. `None` if its address goes where the compiler cannot follow.
    pub(super) fn needed_at(&self, owner: Variable, usage: Event) -> Option<Awaits> {
        let mut needed = (*self.before(owner, usage)).clone();
        for borrower in self.borrowers(owner)? {
            if !matches!(borrower, Variable::Local(_)) {
                needed.extend(&*self.before(borrower, Event::Use));
                needed.extend(&*self.before(borrower, Event::Drop));
            }
        }
        Some(needed)
    }

    /// Whether the address of one of `owners` goes where the compiler cannot follow. Code there can
    /// rely on the value's type and place, and would still compile if they changed.
    pub(super) fn is_exposed(&self, owners: &HashSet<Variable>) -> bool {
        owners.iter().any(|owner| self.borrowers(*owner).is_none())
    }

    /// The variables that can point into `owner`. `None` if a raw pointer or an unsafe fn can.
    fn borrowers(&self, owner: Variable) -> Option<HashSet<Variable>> {
        let mut pending = self.lent_to.get(&owner).cloned().unwrap_or_default();
        let mut borrowers = HashSet::new();
        while let Some(borrower) = pending.pop() {
            if borrower == owner || !borrowers.insert(borrower) {
                continue;
            }
            let is_raw = self.flow.pointers.get(&borrower) == Some(&Pointer::Raw);
            if is_raw || self.given_to_unsafe.contains(&borrower) {
                return None;
            }
            pending.extend(self.flows_to.get(&borrower).into_iter().flatten());
        }
        Some(borrowers)
    }

    /// Whether the value that `variable` has at an await is certain to run no destructor. Where the
    /// body cannot end, as in an endless loop with `panic = "abort"`, the dump shows no drop.
    pub(super) fn is_never_dropped(&self, variable: Variable, at: usize) -> bool {
        let before_an_end = self.before_an_end.get_or_init(|| {
            let is_end = |exit| matches!(exit, Some(Exit::Completes | Exit::Unwinds));
            let blocks = self.flow.blocks.iter().enumerate();
            let ends = blocks.filter(|(_, block)| is_end(block.exit));
            self.awaits_before(ends.map(|(index, _)| index).collect(), &HashSet::new())
        });
        before_an_end.contains(&at) && !self.before(variable, Event::Drop).contains(&at)
    }

    /// The awaits after which the value that `variable` has there can meet `event`.
    fn before(&self, variable: Variable, event: Event) -> Rc<Awaits> {
        let is_event = |statement: &Statement| {
            let is_changed = |place: Place| place.variable == variable && !place.is_whole;
            let is_wanted = match statement.action {
                Action::Drop => event == Event::Drop,
                Action::Test => event == Event::Use,
                _ => event != Event::Drop,
            };
            is_wanted && (statement.has_read(variable) || statement.writes.is_some_and(is_changed))
        };
        let search = || {
            let (mut events, mut fresh) = (Vec::new(), HashSet::new());
            for index in self.mentions.get(&variable).into_iter().flatten() {
                let mut statements = self.flow.blocks[*index].statements.iter();
                // In a loop, the next turn's value is another one.
                match statements.find(|it| is_event(it) || it.overwrites() == Some(variable)) {
                    Some(first) if is_event(first) => events.push(*index),
                    Some(_) => _ = fresh.insert(*index),
                    None => {}
                }
            }
            Rc::new(self.awaits_before(events, &fresh))
        };
        let mut known = self.known.borrow_mut();
        known
            .entry((variable, event))
            .or_insert_with(search)
            .clone()
    }

    /// The awaits from which one of `blocks` can be reached without passing one of `barriers`.
    fn awaits_before(&self, mut blocks: Vec<usize>, barriers: &HashSet<usize>) -> Awaits {
        let mut awaits = Awaits::new();
        let mut is_seen = vec![false; self.flow.blocks.len()];
        while let Some(index) = blocks.pop() {
            if std::mem::replace(&mut is_seen[index], true) || barriers.contains(&index) {
                continue;
            }
            if let Some(Exit::Suspends(at)) = self.flow.blocks[index].exit {
                awaits.insert(at);
            }
            blocks.extend(&self.predecessors[index]);
        }
        awaits
    }
}
