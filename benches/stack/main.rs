//! Peak stack of 8 nested fns that each hold 64 KiB, in a dev and a release build.

use support::scratch::Crate;

fn main() {
    let mut program = Crate::new("stack");
    program.depend("future-size = { path = CORE }\nasync-recursion = '*'\nfutures-lite = '*'");
    program
        .library(include_str!("../probes.rs"))
        .program(include_str!("program.rs"));
    let [dev, release] = ["run", "run --release"].map(|run| program.cargo(run).clean());
    println!("| peak stack (KiB) | dev | release |\n|---|--:|--:|");
    for (dev, release) in dev.lines().zip(release.lines()) {
        println!("| {dev} | {} |", release.rsplit_once(" | ").unwrap().1);
    }
}
