//! Times the subcommand against the cargo commands that it stands in for.
//!
//! ```text
//! cargo bench -p cargo-future-size                          # generated crates of two sizes
//! cargo bench -p cargo-future-size -- DIRECTORY [FLAGS..]   # a project, with cargo's flags
//! cargo bench -p cargo-future-size -- stack [..]            # the same for `stack`
//! cargo bench -p cargo-future-size -- shapes                # the hardest shapes of code
//! ```

mod shapes;

use std::fmt::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use tempfile::TempDir;
use wait4::Wait4;
use walkdir::WalkDir;

const COLD_ROUNDS: usize = 3;
const WARM_ROUNDS: usize = 9;

/// The async fns in each module of a generated crate, each of which awaits the one before.
const CHAIN: usize = 10;

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Check,
    FutureSize,
    /// The way to get sizes without the subcommand.
    Nightly,
    Build,
    Stack,
    /// Of the fn `top`.
    Explain,
}

#[derive(Clone, Copy)]
struct Cost {
    wall: Duration,
    cpu: Duration,
    /// Of the hungriest process, be it ours, cargo or rustc.
    peak_bytes: u64,
    /// Of the target directory afterwards.
    disk_bytes: u64,
}

fn main() {
    let mut args: Vec<String> = env::args().skip(1).filter(|arg| arg != "--bench").collect();
    if args == ["shapes"] {
        for (name, source, tool) in shapes::all() {
            println!("{name}");
            compare(library(&source).path(), &[], &[Tool::Build, tool], 1);
        }
        return;
    }
    let mut tools = &[Tool::Check, Tool::FutureSize, Tool::Nightly][..];
    if args.first().is_some_and(|first| first == "stack") {
        args.remove(0);
        tools = &[Tool::Build, Tool::Stack];
    }
    if let Some((project, flags)) = args.split_first() {
        return compare(Path::new(project), flags, tools, COLD_ROUNDS);
    }
    for futures in [500, 5000] {
        println!("{futures} generated futures");
        compare(generate(futures).path(), &[], &tools[..2], 1);
    }
}

fn generate(futures: usize) -> TempDir {
    let mut source = String::new();
    for module in 0..futures / CHAIN {
        writeln!(source, "pub mod m{module} {{ pub async fn f0() {{}}").unwrap();
        for link in 1..CHAIN {
            let (bytes, callee) = (64 + (module + link) % 900, link - 1);
            let body =
                format!("let b = [0u8; {bytes}]; f{callee}().await; std::hint::black_box(&b);");
            writeln!(source, "pub async fn f{link}() {{ {body} }}").unwrap();
        }
        source += "}\n";
    }
    library(&source)
}

fn library(source: &str) -> TempDir {
    let project = TempDir::new().unwrap();
    let manifest = "package = { name = 'generated', edition = '2024' }\nlib.path = 'lib.rs'";
    fs::write(project.path().join("Cargo.toml"), manifest).unwrap();
    fs::write(project.path().join("lib.rs"), source).unwrap();
    project
}

/// The tools take turns, so that a change in the machine's load falls on all of them.
fn compare(project: &Path, flags: &[String], tools: &[Tool], cold_rounds: usize) {
    let mut cold = vec![Vec::new(); tools.len()];
    let mut warm = cold.clone();
    for round in 0..cold_rounds {
        let targets: Vec<_> = tools.iter().map(|_| TempDir::new().unwrap()).collect();
        let run = |at: usize| measure(tools[at], project, flags, targets[at].path());
        for (at, costs) in cold.iter_mut().enumerate() {
            costs.push(run(at));
        }
        for _ in (0..WARM_ROUNDS).filter(|_| round == 0) {
            for (at, costs) in warm.iter_mut().enumerate() {
                costs.extend((tools[at] != Tool::Nightly).then(|| run(at)));
            }
        }
    }
    print("cold", tools, cold);
    print("warm", tools, warm);
}

fn measure(tool: Tool, project: &Path, flags: &[String], target: &Path) -> Cost {
    let (program, args): (&str, &[&str]) = match tool {
        Tool::Check => (env!("CARGO"), &["check"]),
        Tool::FutureSize => (env!("CARGO_BIN_EXE_cargo-future-size"), &["future-size"]),
        Tool::Build => (env!("CARGO"), &["build"]),
        Tool::Stack => (
            env!("CARGO_BIN_EXE_cargo-future-size"),
            &["future-size", "stack"],
        ),
        Tool::Explain => (
            env!("CARGO_BIN_EXE_cargo-future-size"),
            &["future-size", "explain", "top"],
        ),
        Tool::Nightly => ("rustup", &["run", "nightly", "cargo", "build"]),
    };
    let mut command = Command::new(program);
    if tool == Tool::Nightly {
        command.env("RUSTFLAGS", "-Zprint-type-sizes");
    }
    command
        .args(args)
        .args(flags)
        .arg("--quiet")
        .current_dir(project);
    command
        .env("CARGO_TARGET_DIR", target)
        .stdout(Stdio::null());
    let start = Instant::now();
    let result = command.spawn().unwrap().wait4().unwrap();
    assert!(result.status.success(), "{command:?} failed");
    let wall = start.elapsed();
    let files = WalkDir::new(target).into_iter().flatten();
    Cost {
        wall,
        cpu: result.rusage.utime + result.rusage.stime,
        peak_bytes: result.rusage.maxrss,
        disk_bytes: files
            .filter_map(|file| file.metadata().ok())
            .map(|it| it.len())
            .sum(),
    }
}

/// Prints each tool's median run, and how it compares with the first tool's.
fn print(kind: &str, tools: &[Tool], costs: Vec<Vec<Cost>>) {
    let mut first = None;
    for (tool, mut costs) in tools
        .iter()
        .zip(costs)
        .filter(|(_, costs)| !costs.is_empty())
    {
        costs.sort_by_key(|cost| cost.wall);
        let cost = costs[costs.len() / 2];
        let check = *first.get_or_insert(cost);
        let name = match tool {
            Tool::Check => "cargo check",
            Tool::FutureSize => "cargo future-size",
            Tool::Nightly => "nightly build",
            Tool::Build => "cargo build",
            Tool::Stack => "stack",
            Tool::Explain => "explain",
        };
        println!(
            "  {kind} {name:<17} {:>6.2} s ({:.2}x, {:+.2} s), CPU {:>6.2} s ({:.2}x), {} MB, disk {} MB",
            cost.wall.as_secs_f64(),
            cost.wall.div_duration_f64(check.wall),
            cost.wall.as_secs_f64() - check.wall.as_secs_f64(),
            cost.cpu.as_secs_f64(),
            cost.cpu.div_duration_f64(check.cpu),
            cost.peak_bytes / 1_000_000,
            cost.disk_bytes / 1_000_000,
        );
    }
}
