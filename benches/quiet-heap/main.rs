//! A boxed call in a program that allocates nothing else, where `malloc` is at its fastest.

use support::scratch::Crate;

fn main() {
    let mut program = Crate::new("quiet_heap");
    program.depend("future-size = { path = CORE }\nfutures-lite = '*'");
    program
        .library(include_str!("../probes.rs"))
        .program(include_str!("program.rs"));
    print!("{}", program.cargo("run --release").clean());
}
