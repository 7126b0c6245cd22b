//! Reads the blocks of an async body's MIR dump. Whatever it cannot read makes the whole of it
//! unknown, as a statement left out would make a variable look unused.

mod code;

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use self::code::{Places, place, places, split_outside};
use super::outline::{FIRST_AWAIT_VARIANT, FIRST_BLOCK};
use crate::flow::{Action, BasicBlock, Call, Exit, Flow, Pointer, Statement, Variable};
use crate::span::Span;

/// Statements that keep a value's storage, but that the user did not write to use it.
const BOOKKEEPING: [&str; 4] = ["nop", "StorageLive(", "StorageDead(", "PlaceMention("];

/// The unsafe fns that `.await` and `format_args!` call. They keep no pointer.
const DESUGARING: [&str; 3] = ["::new_unchecked", "::get_context", "::fmt::"];

static FALLIBLE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(&('\S+ )?(mut )?)?(std|core)::(result::Result|ops::ControlFlow)<";
    Regex::new(pattern).expect("a valid pattern")
});

pub(crate) fn parse(text: &str) -> Option<Flow> {
    let (declarations, body) = text.split_at(text.find(FIRST_BLOCK)?);
    let (body, _) = body.split_once("\n}")?;
    let mut reader = Reader {
        places: Places::new(declarations, body)?,
        ..Reader::default()
    };
    for line in declarations.lines() {
        if let Some((variable, ty)) = declaration(line) {
            reader.places.types.insert(variable, ty.to_owned());
        }
    }
    body.lines().try_for_each(|line| reader.read(line.trim()))?;
    reader.finish()
}

#[derive(Default)]
struct Reader {
    places: Places,
    flow: Flow,
    /// The variable that last got the variant of an enum, if that is a `Result` or of a `?`.
    outcome: Option<Variable>,
    /// The blocks that put an `Err` in each variable.
    errors: HashMap<Variable, Vec<usize>>,
    /// The variables that the body's result is returned from.
    results: Vec<Variable>,
    /// The raw pointers through which a bounds check reads a slice's length, and nothing else.
    for_lengths: Vec<Variable>,
    /// The block for each variant of the state machine.
    entries: HashMap<usize, usize>,
}

impl Reader {
    fn read(&mut self, line: &str) -> Option<()> {
        if let Some(header) = line.strip_prefix("bb") {
            let number: usize = header.split([' ', ':']).next()?.parse().ok()?;
            (number == self.flow.blocks.len()).then_some(())?;
            self.flow.blocks.push(BasicBlock::default());
        } else if let Some(comment) = line.strip_prefix("//") {
            self.read_comment(comment);
        } else if !["", "}"].contains(&line) {
            let (code, comment) = line.rsplit_once("// bb").or(line.rsplit_once("// scope"))?;
            let code = code.trim_end().strip_suffix(';')?;
            if !BOOKKEEPING.iter().any(|start| code.starts_with(start)) {
                let code = self.places.abbreviate(code)?;
                let code = self.read_targets(&code)?;
                self.read_code(code, comment)?;
            }
        }
        Some(())
    }

    /// Only the comment under a call has its callee's signature.
    fn read_comment(&mut self, comment: &str) {
        let block = self.flow.blocks.last_mut();
        let last = block.and_then(|block| block.statements.last_mut());
        if let Some(Action::Call(call)) = last.map(|statement| &mut statement.action) {
            call.is_unsafe |= comment.contains("unsafe ")
                && !DESUGARING.iter().any(|name| comment.contains(name));
        }
    }

    /// Takes `-> bb1` or `-> [0: bb1, otherwise: bb2]` off a terminator.
    fn read_targets<'a>(&mut self, code: &'a str) -> Option<&'a str> {
        let Some((operation, list)) = code.rsplit_once(" -> ") else {
            return Some(code);
        };
        let is_dispatch = self.flow.blocks.len() == 1;
        let tested = operation.strip_prefix("switchInt(").and_then(place);
        let is_outcome = tested.is_some() && tested == self.outcome;
        let block = self.flow.blocks.last_mut()?;
        let mut is_terminator = list.starts_with("unwind ");
        for target in list.trim_matches(['[', ']']).split(", ") {
            let (label, name) = target.rsplit_once(": ").unwrap_or(("", target));
            let Some(Ok(target)) = name.strip_prefix("bb").map(str::parse) else {
                continue;
            };
            is_terminator = true;
            // A call that never returns has only the target of its panic, and without a label.
            if label == "unwind" || (label.is_empty() && operation != "goto") {
                block.unwind = Some(target);
                continue;
            }
            block.successors.push(target);
            if is_outcome && label != "1" {
                block.on_success.get_or_insert(target);
            }
            if is_dispatch && let Ok(variant) = label.parse() {
                self.entries.insert(variant, target);
            }
        }
        Some(if is_terminator { operation } else { code })
    }

    fn read_code(&mut self, code: &str, comment: &str) -> Option<()> {
        let index = self.flow.blocks.len().checked_sub(1)?;
        let block = &mut self.flow.blocks[index];
        let (target, value) = match split_outside(code, " = ")[..] {
            [target, value] => (target, value),
            _ => ("", code),
        };
        match (target, value) {
            (code::STATE_TAG, variant) => block.exit = Some(exit(variant.parse().ok()?)),
            (_, "unreachable") => block.exit = Some(Exit::Unreachable),
            (_, "goto" | "return" | "resume") => {}
            _ => {
                let mut reads = places(value);
                let mut written = places(target).into_iter();
                let writes = written.next();
                reads.extend(written);
                let result = writes.filter(|_| ends_block(block));
                let call = result.and_then(|result| self.call(value, result.variable));
                let action = call.map_or_else(|| action(value), Action::Call);
                let is_located = matches!(action, Action::Call(_))
                    || writes.is_some_and(|place| matches!(place.variable, Variable::Saved(_)));
                let span = comment.split_once(" at ").filter(|_| is_located);
                let statement = Statement {
                    action,
                    writes,
                    reads,
                    span: span.and_then(|(_, span)| Span::parse(span)),
                };
                if value.starts_with("&raw const (fake)") {
                    self.for_lengths.extend(statement.overwrites());
                }
                self.note_errors(&statement, value, index);
                self.flow.blocks[index].statements.push(statement);
            }
        }
        Some(())
    }

    fn call(&self, code: &str, result: Variable) -> Option<Call> {
        let (name, arguments) = code::split_call(code)?;
        let arguments: Vec<_> = arguments.into_iter().map(place).collect();
        let type_of = |variable: Variable| self.places.types.get(&variable);
        Some(Call {
            name: name.to_owned(),
            is_unsafe: false,
            makes_future: type_of(result).is_some_and(|ty| ty.starts_with('{')),
            converts: arguments[0].and_then(type_of) != type_of(result),
            arguments,
        })
    }

    fn note_errors(&mut self, statement: &Statement, value: &str, block: usize) {
        let Some(variable) = statement.overwrites() else {
            return;
        };
        let constructor = value.rsplit_once('(').unwrap_or_default().0;
        if let Some(tested) = value.strip_prefix("discriminant(") {
            let ty = self.places.type_of(tested);
            self.outcome = ty.filter(|ty| FALLIBLE.is_match(ty)).map(|_| variable);
        } else if constructor.ends_with(">::Err") {
            self.errors.entry(variable).or_default().push(block);
        } else if constructor.ends_with(">::Ready") && variable == Variable::Local(0) {
            self.results
                .extend(statement.reads.iter().map(|place| place.variable));
        }
    }

    fn finish(mut self) -> Option<Flow> {
        let flow = &mut self.flow;
        flow.start = *self.entries.get(&0)?;
        let variants = (FIRST_AWAIT_VARIANT..).take(self.places.awaits.len());
        let resumes = variants.map(|variant| self.entries.get(&variant).copied());
        flow.resumes = resumes.collect::<Option<_>>()?;
        let failing = self
            .results
            .iter()
            .filter_map(|result| self.errors.get(result));
        for block in failing.flatten() {
            flow.blocks[*block].fails = true;
        }
        let types = self.places.types.iter();
        let pointers = types.filter_map(|(variable, ty)| Some((*variable, pointer(ty)?)));
        flow.pointers = pointers.collect();
        let for_lengths = self.for_lengths.iter();
        flow.pointers
            .extend(for_lengths.map(|it| (*it, Pointer::Borrow)));

        let is_sound = |block: &BasicBlock| {
            let mut targets = block.successors.iter().chain(&block.unwind);
            targets.all(|target| *target < flow.blocks.len())
                && !matches!(block.exit, Some(Exit::Suspends(at)) if at >= flow.resumes.len())
        };
        flow.blocks.iter().all(is_sound).then_some(self.flow)
    }
}

/// The variable and type in `let mut _3: u8; // ..`.
fn declaration(line: &str) -> Option<(Variable, &str)> {
    let (name, rest) = line.trim_start().strip_prefix("let ")?.split_once(": ")?;
    let (ty, _) = rest.split_once("// ")?;
    Some((place(name)?, ty.trim_end().strip_suffix(';')?))
}

fn ends_block(block: &BasicBlock) -> bool {
    !block.successors.is_empty() || block.unwind.is_some()
}

fn exit(variant: usize) -> Exit {
    match variant.checked_sub(FIRST_AWAIT_VARIANT) {
        Some(index) => Exit::Suspends(index),
        None if variant == 1 => Exit::Completes,
        None => Exit::Unwinds,
    }
}

fn action(value: &str) -> Action {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| value.starts_with(prefix));
    if starts(&["drop("]) {
        Action::Drop
    } else if starts(&["discriminant("]) {
        Action::Test
    } else if starts(&["&"]) {
        let is_mutable = value
            .split(['(', '_'])
            .next()
            .is_some_and(|kind| kind.ends_with("mut "));
        Action::Borrow { is_mutable }
    } else if starts(&["move ", "copy "]) && split_outside(value, " as ").len() == 1 {
        Action::Pass
    } else {
        Action::Compute
    }
}

fn pointer(ty: &str) -> Option<Pointer> {
    let can_borrow = |ty: &str| ty.contains(['\'', '&', '*', '{']) || ty.contains("impl ");
    // Every await passes on the task's context and a future, and stores nothing in either.
    let can_store = |(_, target): (&str, &str)| {
        can_borrow(target) && !target.contains("::task::Context<") && !target.starts_with('{')
    };
    let mut mutable = ["mut ", "Cell<", "Mutex<"].into_iter();
    if ty.starts_with('*') || ty.contains("::NonNull<") {
        Some(Pointer::Raw)
    } else if ty.starts_with('&') && mutable.any(|mark| ty.split_once(mark).is_some_and(can_store))
    {
        Some(Pointer::Container)
    } else {
        can_borrow(ty).then_some(Pointer::Borrow)
    }
}
