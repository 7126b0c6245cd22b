//! Random fns, each compiled plain and in every form, then run with every way out: to the end, by
//! an early return, by a panic, and cancelled at each await.

mod function;

use std::fmt::Write;

use fastrand::Rng;
use function::Function;
use support::scratch::Crate;

const FUNCTIONS: usize = 40;

/// The attribute, whether it goes on the impl, and whether the future may be larger for it.
const FORMS: [(&str, bool, bool); 11] = [
    ("cfg(all())", false, false),
    ("size_budget(1 << 20)", false, false),
    ("size_budget(1 << 20)", true, false),
    ("auto_box(1 << 20)", false, false),
    ("auto_box(1 << 20)", true, false),
    ("compact", false, false),
    ("compact", true, false),
    ("auto_box(0)", true, true),
    ("auto_box(always)", false, true),
    ("auto_box(inline = 128)", false, true),
    ("auto_box(dyn, ?Send)", false, true),
];

fn program(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let functions = Vec::from_iter((0..FUNCTIONS).map(|_| Function::random(&mut rng)));
    let mut program = include_str!("harness.rs").to_owned();
    let mut main = String::new();
    for (form, (attribute, on_impl, may_grow)) in FORMS.into_iter().enumerate() {
        let attribute = format!("#[{attribute}]");
        let (on_impl, on_fn) = if on_impl {
            (&*attribute, "")
        } else {
            ("", &*attribute)
        };
        writeln!(
            program,
            "mod form{form} {{ use super::*; pub struct Host(pub Noisy);"
        )
        .unwrap();
        for (at, function) in functions.iter().enumerate() {
            let (item, call) = (
                function.item(&format!("f{at}")),
                function.call(&format!("f{at}")),
            );
            writeln!(program, "{on_impl} impl Host {{ {on_fn} {item} }}").unwrap();
            writeln!(
                program,
                "pub fn run{at}(exit: u8, polls: u8) -> Run {{ drive({call}, polls) }}"
            )
            .unwrap();
            let growth = match attribute.as_str() {
                _ if may_grow => "Growth::Any",
                "#[compact]" if function.is_generic() => "Growth::Staging",
                _ => "Growth::None",
            };
            writeln!(
                main,
                "compare(\"form{form}::f{at}\", form0::run{at}, form{form}::run{at}, {growth});"
            )
            .unwrap();
        }
        program.push_str("}\n");
    }
    format!("{program}fn main() {{\n{main}print!(\"same\"); }}")
}

/// `FUTURE_SIZE_SEED=N` tries other programs.
#[test]
fn annotated_fns_give_the_same_results_and_drops_and_are_never_larger() {
    let seed = std::env::var("FUTURE_SIZE_SEED").map_or(0, |seed| seed.parse().unwrap());
    for (offset, edition) in (0..).zip(["2018", "2021", "2024"]) {
        let mut scratch = Crate::new(&format!("generated{edition}"));
        scratch
            .edition(edition)
            .program(&program(3 * seed + offset));
        assert_eq!(scratch.cargo("run").clean(), "same");
    }
}
