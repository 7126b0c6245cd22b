//! What one fn calls and mentions.

use std::collections::{BTreeSet, HashMap};

use super::body::Body;
use super::syntax::{Value, bare, fields, number_after, result, values};
use super::{Module, slots};
use crate::stack::code::{Function, IndirectCall, Item, Mention, Table};

/// `catch_unwind` hands this fn two others, and it calls them at once.
const CATCH: &str = "@__rust_try";

/// `text` is a definition, from its first line to its last instruction.
pub(super) fn read(text: &str, module: &mut Module) -> Option<Item> {
    let (header, body) = text.split_once('\n')?;
    let defined = values(header).find(Value::is_global)?;
    let body = Body::parse(body);

    let (mut calls, mut mentions) = (BTreeSet::new(), BTreeSet::new());
    let (mut authors, mut foreign_calls) = (BTreeSet::new(), BTreeSet::new());
    let mut indirect_calls = BTreeSet::new();
    let mut pointers = None;
    for (_, instruction) in body.instructions() {
        let is_relevant = instruction.contains('@') || instruction.contains('(');
        for value in values(if is_relevant { instruction } else { "" }) {
            match (value.is_global(), value.is_called()) {
                _ if value.name.starts_with("@llvm.") => continue,
                (false, false) => continue,
                (true, false) if !instruction.contains(CATCH) => {
                    let (symbol, table) = (module.symbol(value.name), Table::Other);
                    mentions.insert(Mention { symbol, table });
                    continue;
                }
                (true, _) => {
                    let symbol = module.symbol(value.name);
                    calls.insert(symbol);
                    if is_foreign(bare(value.name)) {
                        let source = module.debug.source(instruction);
                        foreign_calls.extend(source.map(|source| (symbol, source.krate)));
                    }
                }
                (false, true) if defined.name.starts_with(CATCH) => continue,
                (false, true) => {
                    let pointers = pointers.get_or_insert_with(|| body.pointers());
                    let load = pointers
                        .get(value.name)
                        .filter(|text| text.starts_with("load"));
                    indirect_calls.insert(IndirectCall {
                        signature: value.signature(),
                        offset: load.and_then(|load| offset(load, pointers)),
                        is_virtual: load.is_some_and(|load| load.contains("!invariant.load")),
                        source: module.debug.source(instruction),
                    });
                }
            }
            authors.extend(module.debug.authors(instruction));
        }
    }

    let mangled = bare(defined.name);
    let frame = module.frames.of(mangled);
    let (slots, heaviest_arm) = match frame >= Some(slots::SMALLEST) {
        true => slots::find(&body, module),
        false => Default::default(),
    };
    let arguments = Vec::from_iter(fields(defined.after));
    let function = Function {
        mangled: mangled.to_owned(),
        source: module.debug.source(header),
        frame: frame.map(|frame| frame + module.return_address),
        signature: defined.signature(),
        result: arguments
            .first()
            .and_then(|first| result(first))
            .unwrap_or(0),
        takes_dyn: arguments.windows(2).any(is_dyn),
        authors: Vec::from_iter(authors),
        indirect_calls: Vec::from_iter(indirect_calls),
        foreign_calls: Vec::from_iter(foreign_calls),
        slots,
        heaviest_arm,
    };
    Some(Item {
        symbol: module.symbol(defined.name),
        calls: Vec::from_iter(calls),
        mentions: Vec::from_iter(mentions),
        function: Some(function),
    })
}

/// Neither Rust's, nor one that the compiler calls of its own accord.
fn is_foreign(name: &str) -> bool {
    let compilers = [
        "_R", "_ZN", "_Unwind_", "__rust", "rust_", "mem", "bcmp", "strlen",
    ];
    !compilers.iter().any(|prefix| name.starts_with(prefix))
}

/// How far from the start of its table `load` reads, if that is a constant.
fn offset(load: &str, pointers: &HashMap<&str, &str>) -> Option<u32> {
    let address = pointers.get(values(load).next()?.name);
    match address.filter(|address| address.starts_with("getelementptr")) {
        Some(address) => {
            let step = values(address).next()?;
            let bytes = step
                .after
                .strip_prefix(", i")
                .filter(|_| step.before.contains(" i8,"));
            number_after(bytes?, " ")
        }
        None => Some(0),
    }
}

/// rustc passes the two halves of `x` as `%x.0` and `%x.1`.
fn is_dyn(pair: &[&str]) -> bool {
    let is_half =
        |(argument, half): (&&str, &str)| argument.starts_with("ptr") && argument.ends_with(half);
    pair.iter().zip([".0", ".1"]).all(is_half)
}
