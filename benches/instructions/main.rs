//! Instructions for a call that is within its budget or threshold, counted by callgrind, from
//! another crate in a release build.

use std::process::Command;

use support::scratch::Crate;

const CALLS: u64 = 100_000;

fn main() {
    let mut program = Crate::new("instructions");
    program.depend("future-size = { path = CORE }\nfutures-lite = '*'");
    program
        .library(include_str!("library.rs"))
        .program(include_str!("program.rs"));
    program.cargo("build --release").clean();
    let count = |form: &str, shape: &str, calls: u64| {
        let output = Command::new("valgrind")
            .args(["--tool=callgrind", "--callgrind-out-file=callgrind.out"])
            .arg(program.target_folder().join("release/instructions"))
            .args([form, shape, &calls.to_string()])
            .current_dir(program.folder())
            .output()
            .expect("this benchmark needs valgrind");
        let log = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{log}");
        let collected = log.split_once("Collected : ").unwrap().1;
        collected.lines().next().unwrap().parse::<f64>().unwrap()
    };
    println!("| instructions a call | free fn | method | trait method |\n|---|--:|--:|--:|");
    for form in ["plain", "size_budget", "auto_box"] {
        let [free, method, in_trait] = ["free", "method", "trait"].map(|shape| {
            (count(form, shape, 2 * CALLS) - count(form, shape, CALLS)) / CALLS as f64
        });
        println!("| {form} | {free:.0} | {method:.0} | {in_trait:.0} |");
    }
}
