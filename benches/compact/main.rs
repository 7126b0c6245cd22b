//! `#[compact]` beside the plain fn and a hand-written wrapper: size, time and peak stack.

use support::scratch::Crate;

fn main() {
    let mut program = Crate::new("compact");
    program.depend("future-size = { path = CORE }\nfutures-lite = '*'\npin-project = '*'");
    program
        .library(include_str!("../probes.rs"))
        .program(include_str!("program.rs"));
    for run in ["run --release -- size time stack", "run -- stack"] {
        println!("cargo {run}\n{}", program.cargo(run).clean());
    }
}
