use super::advisor::Advisor;
use super::forecast::Forecast;
use super::plan::Goal;
use super::remedy::Remedy;
use super::resize::Change;
use super::sample::Editable;
use super::sample::Kept::{Argument, Await, Both, Local};
use super::{culprits, lookup};
use crate::model::{Future, FutureId, Location, Program};

fn after_boxing(program: &Program, boxed: FutureId, holder: FutureId) -> Option<u64> {
    let size = Forecast::new(program).suppose(&[(boxed, Change::Boxed)], |it| it.size(holder));
    (size < program[holder].size).then_some(size)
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
    let explanation = Advisor::new(&program, &Editable).explain(&program[id]);
    let at_fault = explanation.chain[0].heaviest.unwrap();
    assert_eq!(
        (&*at_fault.slot.name, at_fault.is_reserved),
        ("table", true)
    );
}

/// The edits that bring every fn to `limit`, as `attribute fn`.
fn plan(program: &Program, limit: u64) -> Vec<String> {
    let goal = |future: &Future| Goal {
        future: future.id,
        limit,
    };
    let goals: Vec<_> = program.listed().into_iter().map(goal).collect();
    let plan = Advisor::new(program, &Editable).plan(&goals, &|_| true);
    let edit = |remedy: &Remedy| {
        format!(
            "{} {}",
            remedy.attribute("future_size").unwrap(),
            remedy.owner().local()
        )
    };
    let edits = plan.steps.iter().map(|step| edit(&step.remedy));
    edits
        .map(|edit| edit.replace("future_size::", ""))
        .collect()
}

#[test]
fn a_plan_boxes_what_several_fns_share_rather_than_each_of_them() {
    let mut program = Program::sample();
    let shared = program.add("shared", &[&[Local("frame", 1200)]]);
    for name in ["first", "second", "third"] {
        program.add(name, &[&[Local("key", 1000), Await(shared)]]);
    }
    assert_eq!(plan(&program, 2048), ["#[auto_box(always)] shared"]);
}

#[test]
fn a_plan_beats_the_greedy_choice() {
    // `wide` helps the most fns, but `left` and `right` are needed anyway, and then are enough.
    let mut program = Program::sample();
    let [wide, left, right] =
        ["wide", "left", "right"].map(|name| program.add(name, &[&[Local("a", 800)]]));
    for (index, side) in [left, left, right, right].into_iter().enumerate() {
        program.add(
            &format!("both{index}"),
            &[&[Local("b", 800), Await(wide), Await(side)]],
        );
    }
    program.add("only_left", &[&[Local("c", 1600), Await(left)]]);
    program.add("only_right", &[&[Local("c", 1600), Await(right)]]);
    assert_eq!(
        plan(&program, 2048),
        ["#[auto_box(always)] left", "#[auto_box(always)] right"]
    );
}

#[test]
fn a_plan_takes_free_edits_before_a_box_and_only_those_that_it_needs() {
    let mut program = Program::sample();
    let small = program.add("small", &[&[Argument("key", 104), Local("key", 104)]]);
    let large = program.add("large", &[&[Argument("page", 1200), Local("page", 1200)]]);
    program.add("both", &[&[Await(small), Await(large)]]);
    assert_eq!(plan(&program, 2048), ["#[compact] large"]);
}

#[test]
fn a_plan_is_found_when_only_the_smallest_boxes_would_meet_the_limit() {
    let mut program = Program::sample();
    let tiny = program.add("tiny", &[&[Local("a", 7)]]);
    let leaves = (0..40).map(|index| program.add(&format!("leaf{index}"), &[&[Local("a", 4000)]]));
    let state: Vec<_> = leaves.chain([tiny]).map(Await).collect();
    let main = program.add("main", &[&state]);
    let goals = [Goal {
        future: main,
        limit: 8 + 41 * 8,
    }];
    let is_allowed = |remedy: &Remedy| remedy.owner().local() != "main";
    assert_eq!(
        Advisor::new(&program, &Editable)
            .plan(&goals, &is_allowed)
            .steps
            .len(),
        40
    );
}

#[test]
fn a_box_needs_always_once_other_edits_take_its_future_under_the_threshold() {
    let mut program = Program::sample();
    let leaf = program.add("leaf", &[&[Local("page", 4000)]]);
    program.add("middle", &[&[Local("line", 1000), Await(leaf)]]);
    assert_eq!(
        plan(&program, 512),
        ["#[auto_box] leaf", "#[auto_box(always)] middle"]
    );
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
        ("r#type@src/macros.rs:40", raw),
    ] {
        let found = lookup::find(&program, query).unwrap();
        assert_eq!(found.id, expected, "{query}");
    }
    for unknown in ["get@src/lib.rs:10", "put@tests/it.rs:10"] {
        let error = lookup::find(&program, unknown).unwrap_err();
        assert!(error.to_string().contains("--all-targets"), "{unknown}");
    }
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
