use super::advice::Fix;
use super::explain::explain;
use super::resize::{Change, Resizer};
use super::sample::Held::{Argument, Await, Both, Local};
use super::{culprits, lookup};
use crate::model::{FutureId, Location, Program};

fn after_boxing(program: &Program, boxed: FutureId, holder: FutureId) -> Option<u64> {
    let shrunk = Resizer::new(program).apply(&[Change::BoxFuture(boxed)]);
    shrunk.get(&holder).map(|footprint| footprint.size)
}

#[test]
fn the_first_culprit_is_the_one_that_most_others_hold() {
    let mut program = Program::sample();
    let shared = program.add("shared", &[&[Local("buffer", 1000)]]);
    let largest = program.add("largest", &[&[Local("buffer", 1496)]]);
    let first = program.add("first", &[&[Await(shared)]]);
    program.add("second", &[&[Await(first)]]);
    program.add("third", &[&[Await(largest)]]);

    let culprits = culprits::rank(&program);
    let ranked: Vec<_> = culprits
        .iter()
        .map(|c| (c.future.id, c.saves, c.shrinks))
        .collect();
    assert_eq!(
        ranked,
        [(shared, 2000, 2), (largest, 1496, 1), (first, 1008, 1)]
    );
}

#[test]
fn boxing_saves_only_down_to_the_next_largest_state() {
    let mut program = Program::sample();
    let large = program.add("large", &[&[Local("buffer", 4000)]]);
    let medium = program.add("medium", &[&[Local("buffer", 3000)]]);
    let caller = program.add("caller", &[&[Await(large)], &[Await(medium)]]);
    assert_eq!(after_boxing(&program, large, caller), Some(3016));
    assert_eq!(after_boxing(&program, medium, caller), None);
}

#[test]
fn futures_side_by_side_add_up_and_alternatives_overlap() {
    let mut program = Program::sample();
    let large = program.add("large", &[&[Local("buffer", 3992)]]);
    let medium = program.add("medium", &[&[Local("buffer", 2992)]]);
    let joined = program.add("joined", &[&[Both(large, medium, 7000)]]);
    let either = program.add("either", &[&[Both(large, medium, 4008)]]);
    assert_eq!(after_boxing(&program, large, joined), Some(3016));
    assert_eq!(after_boxing(&program, large, either), Some(3016));
    assert_eq!(after_boxing(&program, medium, joined), Some(4016));
    assert_eq!(after_boxing(&program, medium, either), None);
}

#[test]
fn what_only_a_dependency_awaits_is_no_culprit() {
    let mut program = Program::sample();
    let private = program.add("dep::private", &[&[Local("page", 4000)]]);
    let public = program.add("dep::public", &[&[Await(private)]]);
    program.add("caller", &[&[Await(public)]]);
    let culprits = culprits::rank(&program);
    assert_eq!(
        Vec::from_iter(culprits.iter().map(|c| c.future.id)),
        [public]
    );
}

#[test]
fn a_value_of_other_states_can_be_at_fault() {
    let mut program = Program::sample();
    let table = Local("table", 4000);
    let id = program.add("run", &[&[table], &[table], &[Local("line", 200)]]);
    let explanation = explain(&program, &program[id], &|_| None);
    let at_fault = explanation.chain[0].heaviest.unwrap();
    assert_eq!(
        (&*at_fault.slot.name, at_fault.is_reserved),
        ("table", true)
    );
    assert_eq!(explanation.advice[0].predicted, 216);
}

#[test]
fn an_argument_passed_down_by_value_is_one_piece_of_advice() {
    let mut program = Program::sample();
    let inner = program.add("inner", &[&[Argument("c", 800), Local("c", 800)]]);
    let outer = program.add("outer", &[&[Argument("config", 800), Await(inner)]]);
    let explanation = explain(&program, &program[outer], &|_| None);
    let best = &explanation.advice[0];
    assert!(matches!(&best.fix, Fix::Borrow(copies) if copies.len() == 3));
    assert_eq!(best.predicted, 40);
}

#[test]
fn an_inherent_method_comes_before_a_traits() {
    let mut program = Program::sample();
    program.add("<Client as Generic>::prepare", &[]);
    let inherent = program.add("Client::prepare", &[]);
    assert_eq!(
        lookup::find(&program, "Client::prepare").unwrap().id,
        inherent
    );
}

#[test]
fn a_name_is_found_by_any_ending_that_is_its_alone() {
    let mut program = Program::sample();
    let free = program.add("net::send", &[]);
    let method = program.add("<net::Client<u8> as io::Sink>::send", &[]);
    program.add("resend", &[]);
    let found = |query| lookup::find(&program, query).map(|future| future.id);

    for query in ["app::net::send", "net::send", "lib.rs:1"] {
        assert_eq!(found(query).unwrap(), free, "{query}");
    }
    for query in [
        "Client::send",
        "Sink::send",
        "Client<u8>::send",
        "<Client as Sink>::send",
    ] {
        assert_eq!(found(query).unwrap(), method, "{query}");
    }
    let ambiguous = found("send").unwrap_err().to_string();
    assert!(
        ambiguous.contains("app::net::send (8 bytes, src/lib.rs:1)"),
        "{ambiguous}"
    );
    assert!(
        ambiguous.contains("as Sink>::send") && !ambiguous.contains("resend"),
        "{ambiguous}"
    );
    let unknown = found("rseend").unwrap_err().to_string();
    assert!(
        unknown.contains("the closest are:\n  app::resend"),
        "{unknown}"
    );
}

#[test]
fn a_budgets_hint_finds_the_nearest_fn_of_its_name_in_its_file() {
    let mut program = Program::sample();
    let mut add = |path, file: &str, line| {
        let id = program.add(path, &[]);
        let file = file.into();
        program.futures[id.0].location = Some(Location { file, line });
        id
    };
    let disk = add("Disk::put", "src/lib.rs", 10);
    let cloud = add("Cloud::put", "src/lib.rs", 20);
    let cache = add("Cache::put", "src/a@b.rs", 13);
    add("output", "src/lib.rs", 12);
    let raw = add("type", "src/macros.rs", 3);
    for (query, expected) in [
        ("put@src/lib.rs:12", disk),
        ("put@src/lib.rs:19", cloud),
        ("put@src/a@b.rs:20", cache),
        ("src/a@b.rs:13", cache),
        ("r#type@src/lib.rs:40", raw),
    ] {
        let found = lookup::find(&program, query).unwrap();
        assert_eq!(found.id, expected, "{query}");
    }
    let unknown = lookup::find(&program, "get@src/lib.rs:10").unwrap_err();
    assert!(unknown.to_string().contains("no future is named `get`"));
}

#[test]
fn a_generic_fn_is_found_as_its_largest_instantiation() {
    let mut program = Program::sample();
    let small = program.add("hold<u8>", &[&[Local("value", 8)]]);
    let large = program.add("hold<Page>", &[&[Local("value", 4096)]]);
    program.futures[large.0].location = program[small].location.clone();
    assert_eq!(lookup::find(&program, "hold").unwrap().id, large);
    assert_eq!(lookup::find(&program, "hold<u8>").unwrap().id, small);
}
