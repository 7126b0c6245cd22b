//! Finds where a stack can start: each binary's `main`, each test, and each fn with a future.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::RootKind;
use super::calls::graph::{Graph, Id};
use super::calls::node::{Defined, What};
use super::code::Symbol;
use super::names::{self, Written};
use crate::collect::code::{Crate, Role};
use crate::model::Location;
use crate::name::{Form, Name};

/// In the name of the fn that a test harness's `main` calls.
const HARNESS: &str = "test_main_static";

/// The fns behind one root. Each instantiation and each async block in a fn is one.
pub(super) struct Starts {
    pub kind: RootKind,
    pub package: String,
    pub location: Option<Location>,
    pub runs: Vec<Id>,
    /// Those that make the future.
    pub builds: Vec<Id>,
}

#[derive(Default)]
pub(super) struct Roots {
    pub by_name: IndexMap<Name, Starts>,
    /// The fns that may call pointers which others make: programs, and futures that have a `dyn`
    /// value among their arguments.
    pub are_open: HashSet<Id>,
    /// For each fn with async code, how deep in it the outermost is.
    pub bodies: HashMap<Name, Body>,
}

#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub(super) struct Body {
    pub depth: usize,
    /// Whether the user wrote an `async fn`. Our attributes move its body into a block in a closure.
    pub is_of_async_fn: bool,
}

/// One of the user's fns.
struct Own<'a> {
    symbol: Symbol,
    defined: Defined<'a>,
    written: Written,
}

impl Roots {
    /// Adds what they lead to to `graph`.
    pub(super) fn find<'a>(
        crates: &'a [Crate],
        returned: &HashSet<Name>,
        graph: &mut Graph<'a>,
    ) -> Roots {
        let mut roots = Roots::default();
        let selected = crates
            .iter()
            .filter_map(|krate| Some((krate, krate.package.as_deref()?)));
        for (krate, package) in selected.clone() {
            roots.add_programs(krate, package, graph);
        }
        let packages: HashMap<_, _> = selected
            .clone()
            .map(|(krate, package)| (&*krate.name, package))
            .collect();
        let mut own = Vec::new();
        for (Crate { compiled, .. }, _) in selected {
            for code in compiled.with_all_futures.iter().chain([&compiled.code]) {
                let functions = graph.functions(code);
                let functions =
                    functions.filter(|(_, defined)| packages.contains_key(defined.origin().krate));
                own.extend(functions.map(|(symbol, defined)| {
                    let written = names::written(What::Function(defined), |_| true);
                    Own {
                        symbol,
                        defined,
                        written,
                    }
                }));
            }
        }
        roots
            .are_open
            .extend(roots.by_name.values().flat_map(|starts| &starts.runs));
        roots.add_futures(&own, returned, &packages, graph);
        roots.add_builders(&own, graph);
        roots
    }

    fn add_programs<'a>(&mut self, krate: &'a Crate, package: &str, graph: &mut Graph<'a>) {
        let code = &krate.compiled.code;
        let functions = Vec::from_iter(graph.functions(code));
        let defined = functions
            .iter()
            .map(|(_, defined)| &defined.function.mangled);
        let mut symbols = code
            .imports
            .iter()
            .map(|(_, import)| &import.mangled)
            .chain(defined);
        let (kind, programs) = match krate.role {
            Role::Library => return,
            Role::Tests if symbols.any(|name| name.contains(HARNESS)) => {
                let shims = functions.iter().filter(|(_, defined)| {
                    defined.origin().name == "call_once" && defined.function.result > 0
                });
                let test = |shim: &'_ (Symbol, Defined<'a>)| {
                    Some((names::test(&shim.1.function.mangled, &krate.name)?, *shim))
                };
                (RootKind::Test, Vec::from_iter(shims.filter_map(test)))
            }
            _ => {
                let name = names::of_fn(&krate.name, "main");
                let is_written = |(_, defined): &&(Symbol, Defined)| {
                    defined.origin().name == "main"
                        && names::written(What::Function(*defined), |_| true).name == name
                };
                // Firmware exports its own, and an optimiser may inline the user's into that one.
                let exported = || {
                    functions
                        .iter()
                        .find(|(_, defined)| defined.function.mangled == "main")
                };
                let main = functions.iter().find(is_written).or_else(exported);
                (
                    RootKind::Main,
                    Vec::from_iter(main.map(|main| (name.clone(), *main))),
                )
            }
        };
        for (name, (symbol, defined)) in programs {
            let location = defined.location().filter(|_| kind == RootKind::Main);
            self.entry(name, kind, package, location)
                .runs
                .extend(graph.add(symbol, defined));
        }
    }

    fn add_futures(
        &mut self,
        own: &[Own],
        returned: &HashSet<Name>,
        packages: &HashMap<&str, &str>,
        graph: &mut Graph,
    ) {
        let item = |function: &Own| function.written.name.as_fn();
        let mut handed = HashSet::new();
        handed.extend(
            own.iter()
                .filter(|it| it.defined.function.takes_dyn && it.written.depth == 0)
                .map(item),
        );
        for function in own {
            let (origin, mut name) = (function.defined.origin(), item(function));
            match names::polled_type(&name) {
                Some(ty) if function.written.depth == 0 => name.item = ty,
                _ if origin.is_async() || returned.contains(&name) => {}
                _ => continue,
            }
            if origin.is_async() {
                let depth = function.written.depth;
                let is_of_async_fn = function.written.name.form == Form::Fn || depth == 2;
                let body = Body {
                    depth,
                    is_of_async_fn,
                };
                let outermost = self.bodies.entry(name.clone()).or_insert(body);
                *outermost = body.min(*outermost);
            }
            let id = graph.add(function.symbol, function.defined);
            self.are_open.extend(id.filter(|_| handed.contains(&name)));
            let starts = self.entry(
                name,
                RootKind::Future,
                packages[origin.krate],
                function.defined.location(),
            );
            starts
                .runs
                .extend(id.filter(|_| starts.kind == RootKind::Future));
        }
    }

    /// Adds the plain fns that roots are named after.
    fn add_builders(&mut self, own: &[Own], graph: &mut Graph) {
        for function in own
            .iter()
            .filter(|function| !function.defined.origin().is_async())
        {
            let Some(starts) = self.by_name.get_mut(&function.written.name.as_fn()) else {
                continue;
            };
            if function.written.depth > 0 {
                // An optimiser leaves nothing of a test but the harness's closure for it.
                starts.location = starts
                    .location
                    .take()
                    .or_else(|| function.defined.location());
                continue;
            }
            starts.location = function.defined.location().or(starts.location.take());
            if starts.kind == RootKind::Future {
                starts
                    .builds
                    .extend(graph.add(function.symbol, function.defined));
            }
        }
    }

    fn entry(
        &mut self,
        name: Name,
        kind: RootKind,
        package: &str,
        location: Option<Location>,
    ) -> &mut Starts {
        self.by_name.entry(name).or_insert_with(|| Starts {
            kind,
            package: package.to_owned(),
            location,
            runs: Vec::new(),
            builds: Vec::new(),
        })
    }
}
