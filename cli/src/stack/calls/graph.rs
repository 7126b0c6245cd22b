//! The call graph: the crates' code, joined by symbol.

use std::collections::HashMap;

use indexmap::IndexSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::node::{Defined, Scope, What};
use super::pointers::Target;
use crate::collect::code::{Crate, Role};
use crate::stack::code::{Code, Import, Item, Symbol};

/// In the names of the standard library's fns that print a panic or an abort. Those that link-time
/// optimisation reveals would add the 150 KiB of a backtrace to every path.
const PANIC_REPORTS: [&str; 4] = [
    "panic_with_hook",
    "backtrace_rs",
    "BacktraceLock",
    "debug_assert_fd_is_open",
];

pub(crate) type Id = NodeIndex;

/// An edge is a call by name, or leads to a constant that holds pointers.
pub(crate) type Calls<'a> = DiGraph<Node<'a>, ()>;

pub(crate) struct Node<'a> {
    pub what: What<'a>,
    /// The fns whose address it has.
    pub pointers: Vec<(Id, Target)>,
}

pub(crate) struct Graph<'a> {
    pub calls: Calls<'a>,
    crates: &'a [Crate],
    /// Each crate's code, and then its code with all futures, if that is apart.
    scopes: Vec<&'a Code>,
    items: HashMap<(Scope, Symbol), &'a Item>,
    /// Where a symbol is found by a crate that does not define it.
    exported: HashMap<Symbol, Scope>,
    imported: HashMap<Symbol, &'a Import>,
    ids: HashMap<(Option<Scope>, Symbol), Id>,
    unlinked: Vec<(Id, Scope, &'a Item)>,
}

impl<'a> Graph<'a> {
    /// A graph without nodes.
    pub(crate) fn new(crates: &'a [Crate]) -> Self {
        let as_built = crates.iter().map(|krate| &krate.compiled.code);
        let apart = crates
            .iter()
            .flat_map(|krate| &krate.compiled.with_all_futures);
        let scopes = Vec::from_iter(as_built.chain(apart));
        let (mut items, mut exported, mut imported) =
            (HashMap::new(), HashMap::new(), HashMap::new());
        for (index, code) in scopes.iter().enumerate() {
            for item in &code.items {
                items.insert((Scope(index), item.symbol), item);
                exported.entry(item.symbol).or_insert(Scope(index));
            }
            imported.extend(
                code.imports
                    .iter()
                    .map(|(symbol, import)| (*symbol, import)),
            );
        }
        Graph {
            calls: Calls::new(),
            crates,
            scopes,
            items,
            exported,
            imported,
            ids: HashMap::new(),
            unlinked: Vec::new(),
        }
    }

    /// The fns in `code`, each with its symbol.
    pub(crate) fn functions(
        &self,
        code: &'a Code,
    ) -> impl Iterator<Item = (Symbol, Defined<'a>)> + use<'a> {
        let index = self
            .scopes
            .iter()
            .position(|scope| std::ptr::eq(*scope, code));
        code.items.iter().filter_map(move |item| {
            let (function, scope) = (item.function.as_ref()?, Scope(index?));
            Some((
                item.symbol,
                Defined {
                    function,
                    code,
                    scope,
                },
            ))
        })
    }

    /// Adds a fn and all that it leads to.
    pub(crate) fn add(&mut self, symbol: Symbol, defined: Defined) -> Option<Id> {
        let added = self.node(defined.scope, symbol);
        while let Some((id, scope, item)) = self.unlinked.pop() {
            for symbol in &item.calls {
                if let Some(callee) = self.node(scope, *symbol) {
                    self.calls.add_edge(id, callee, ());
                }
            }
            for mention in &item.mentions {
                let Some(mentioned) = self.node(scope, mention.symbol) else {
                    continue;
                };
                match self.calls[mentioned].what {
                    What::Constant => drop(self.calls.add_edge(id, mentioned, ())),
                    what => {
                        let declared = self.imported.get(&mention.symbol).map(|it| it.signature);
                        let targets = Target::of_pointer(what, declared, mention.table).into_iter();
                        self.calls[id]
                            .pointers
                            .extend(targets.map(|target| (mentioned, target)));
                    }
                }
            }
        }
        added
    }

    fn node(&mut self, from: Scope, symbol: Symbol) -> Option<Id> {
        let key = self.key(from, symbol);
        if let Some(id) = self.ids.get(&key) {
            return Some(*id);
        }
        let item = key.0.map(|scope| (scope, self.items[&(scope, symbol)]));
        let mangled = item.and_then(|(_, item)| Some(&*item.function.as_ref()?.mangled));
        let reporter = mangled.filter(|name| PANIC_REPORTS.iter().any(|part| name.contains(part)));
        let item = item.filter(|_| reporter.is_none());
        let what = match item {
            Some((
                scope,
                Item {
                    function: Some(function),
                    ..
                },
            )) => {
                let code = self.scopes[scope.0];
                What::Function(Defined {
                    function,
                    code,
                    scope,
                })
            }
            Some(_) => What::Constant,
            None => {
                What::Precompiled(reporter.or(self.imported.get(&symbol).map(|it| &*it.mangled))?)
            }
        };
        let id = self.calls.add_node(Node {
            what,
            pointers: Vec::new(),
        });
        self.ids.insert(key, id);
        self.unlinked
            .extend(item.map(|(scope, item)| (id, scope, item)));
        Some(id)
    }

    fn key(&self, from: Scope, symbol: Symbol) -> (Option<Scope>, Symbol) {
        let is_local = self.items.contains_key(&(from, symbol));
        // A library can call what a program defines, such as its allocator. Another program cannot.
        let is_library = |scope: &Scope| {
            self.crates
                .get(scope.0)
                .is_some_and(|krate| krate.role == Role::Library)
        };
        let exported = self
            .exported
            .get(&symbol)
            .copied()
            .filter(|scope| is_library(scope) || is_library(&from));
        let scope = is_local.then_some(from).or(exported);
        (scope, symbol)
    }

    /// What `symbol` means in a fn that is in the graph.
    pub(crate) fn resolve(&self, symbol: Symbol, from: Defined) -> Option<Id> {
        self.ids.get(&self.key(from.scope, symbol)).copied()
    }

    pub(crate) fn defined(&self, id: Id) -> Option<Defined<'a>> {
        match self.calls[id].what {
            What::Function(defined) => Some(defined),
            _ => None,
        }
    }

    /// A fn's last name, unless it is precompiled.
    pub(crate) fn name(&self, id: Id) -> &'a str {
        self.defined(id).map_or("", |it| it.origin().name)
    }

    pub(crate) fn frame(&self, id: Id) -> u64 {
        self.defined(id)
            .and_then(|it| it.function.frame)
            .unwrap_or(0)
    }

    /// All that `starts` call or get a pointer to, in the order in which it is found.
    pub(crate) fn reachable(&self, starts: impl Iterator<Item = Id>) -> IndexSet<Id> {
        let mut found = IndexSet::from_iter(starts);
        let mut visited = 0;
        while let Some(&id) = found.get_index(visited) {
            found.extend(self.calls.neighbors(id));
            found.extend(self.calls[id].pointers.iter().map(|(id, _)| id));
            visited += 1;
        }
        found
    }

    pub(crate) fn own_crates(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let own = self.crates.iter().filter(|krate| krate.is_own);
        own.map(|krate| &*krate.name)
    }
}

/// The sets of nodes that all lead to each other, each after those that it leads to, and for each
/// node the index of its set.
pub(crate) fn components<N, E>(graph: &DiGraph<N, E>) -> (Vec<Vec<NodeIndex>>, Vec<usize>) {
    let components = kosaraju_scc(graph);
    let mut indices = vec![0; graph.node_count()];
    for (index, members) in components.iter().enumerate() {
        members
            .iter()
            .for_each(|node| indices[node.index()] = index);
    }
    (components, indices)
}
