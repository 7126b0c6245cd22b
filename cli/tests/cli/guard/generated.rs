//! Seeded workspaces of namesakes, re-exports and generics: the report has each future at its real
//! size, and `check` finds whichever one is made too large.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::Value;

use crate::project::{Project, expect, items, text};

const SEEDS: u64 = 3;
const ITEMS: usize = 40;

/// Each target's root. All but the first can use the first, and the last can use the third.
const FILES: [&str; 5] = [
    "base/src/lib.rs",
    "base/src/main.rs",
    "user/src/lib.rs",
    "base/examples/user.rs",
    "user/src/main.rs",
];
const MODULES: [&str; 4] = ["a", "b", "base", "user"];
const NAMES: [&str; 2] = ["run", "get"];

const WAIT: &str =
    "{ let held = [0u8; SIZE]; std::future::ready(()).await; std::hint::black_box(&held); }";

/// How an item is defined, the name by which it is imported, and how its future is made. `Name`
/// is its name as a type's.
const KINDS: [(&str, &str, &str); 8] = [
    ("pub async fn name() WAIT", "name", "PATH()"),
    ("pub async fn name<T>(_: T) WAIT", "name", "PATH(ARG)"),
    (
        "pub struct Name<T>(pub T); impl<T> Name<T> { pub async fn name(self) WAIT }",
        "Name",
        "PATH(ARG).name()",
    ),
    (
        "pub struct Name<T>(pub T); impl<T> crate::Go for Name<T> { async fn go(self) WAIT }",
        "Name",
        "CRATE::Go::go(PATH(ARG))",
    ),
    (
        "pub trait Name: Sized { async fn name(self) WAIT } impl<T> Name for T {}",
        "Name",
        "PATH::name(ARG)",
    ),
    (
        "pub fn name<T>(it: T) -> impl Future { async move { let _it = it; WAIT } }",
        "name",
        "PATH(ARG)",
    ),
    (
        "pub fn name() -> impl Future { std::future::ready([0u8; SIZE]) }",
        "name",
        "PATH()",
    ),
    (
        "pub struct Name<T>(pub T, pub Option<[u8; SIZE]>); impl<T> Future for Name<T> { type Output = (); \
         fn poll(self: std::pin::Pin<&mut Self>, _: &mut std::task::Context) -> std::task::Poll<()> { todo!() } }",
        "Name",
        "PATH(ARG, None)",
    ),
];

const PRELUDE: &str = "#![allow(warnings)]
pub trait Go { async fn go(self); }
fn show<F: Future>(item: usize, future: F) {
    let future: Box<dyn Future<Output = F::Output>> = Box::new(future);
    println!(\"{item} {}\", size_of_val(&*future));
}
";

/// One target's source.
#[derive(Default)]
struct Target {
    /// The lines of each module at its root.
    modules: BTreeMap<&'static str, Vec<String>>,
    names: BTreeSet<String>,
    exports: Vec<String>,
    calls: Vec<String>,
}

fn length(item: usize) -> usize {
    100 + item * 16
}

fn generate(random: &mut Rng) -> Project {
    let mut targets: [Target; 5] = Default::default();
    for item in 0..ITEMS {
        let (home, user) = random
            .choice([
                (0, 0),
                (0, 1),
                (0, 2),
                (0, 3),
                (0, 4),
                (1, 1),
                (2, 2),
                (2, 4),
                (3, 3),
                (4, 4),
            ])
            .unwrap();
        let (definition, import, call) = random.choice(KINDS).unwrap();
        let (module, name) = (
            random.choice(MODULES).unwrap(),
            random.choice(NAMES).unwrap(),
        );
        let fill = |text: &str| {
            let text = text
                .replace("WAIT", WAIT)
                .replace("SIZE", &length(item).to_string());
            text.replace("Name", &name.to_uppercase())
                .replace("name", name)
        };
        let (target, import) = (&mut targets[home], fill(import));
        // Namesakes in one module go a level deeper.
        let (mut line, mut path) = (fill(definition), format!("{module}::{import}"));
        if !target.names.insert(path.clone()) {
            (line, path) = (
                format!("pub mod m{item} {{ {line} }}"),
                format!("{module}::m{item}::{import}"),
            );
        }
        target
            .modules
            .entry(module)
            .or_default()
            .push(format!("{line} // item {item}."));
        let aliases = [
            None,
            Some(import.clone()),
            Some(format!("Other{item}")),
            Some(format!("other{item}")),
        ];
        if let Some(alias) = random
            .choice(aliases)
            .unwrap()
            .filter(|it| target.names.insert(it.clone()))
        {
            target
                .exports
                .push(format!("pub use crate::{path} as {alias};"));
            path = alias;
        }
        let krate = if home == user {
            "crate"
        } else {
            ["::base", "", "::user"][home]
        };
        let argument = random
            .choice(["1u8", "(1u8, 2u64)", "String::new()", "&[1u16][..]"])
            .unwrap();
        let call = fill(call).replace("PATH", &format!("CRATE::{path}"));
        let call = call.replace("CRATE", krate).replace("ARG", argument);
        targets[user].calls.push(format!("show({item}, {call});"));
    }

    let project = Project::two_members("", "");
    for (file, target) in FILES.iter().zip(targets) {
        let modules = target
            .modules
            .iter()
            .map(|(name, lines)| format!("pub mod {name} {{\n{}\n}}\n", lines.join("\n")));
        let libraries = if *file == FILES[4] {
            "::base::main(); ::user::main();"
        } else {
            ""
        };
        let (exports, calls) = (target.exports.join("\n"), target.calls.join("\n"));
        project.write(
            file,
            &format!(
                "{PRELUDE}{}{exports}\npub fn main() {{ {libraries} {calls} }}",
                String::from_iter(modules)
            ),
        );
    }
    project
}

/// The item that a future of the report is, going by its file and line. Only a `Future` type can
/// lack those, if it is used through a re-export that leaves its definition in doubt.
#[track_caller]
fn item_of(project: &Project, future: &Value) -> Option<usize> {
    assert!(
        future["line"].is_u64() || future["form"] == "type",
        "{future}"
    );
    let line = future["line"].as_u64()? as usize;
    let source = project.read(text(&future["file"]));
    let (_, item) = source
        .lines()
        .nth(line - 1)
        .unwrap()
        .split_once("// item ")
        .unwrap();
    Some(item.trim_end_matches('.').parse().unwrap())
}

fn size(future: &Value) -> u64 {
    future["size"].as_u64().unwrap()
}

fn real_sizes(project: &Project) -> BTreeMap<usize, u64> {
    let programs = ["--bin=base", "--bin=user", "--example=user"];
    let printed = programs.map(|it| expect(&mut project.tool("cargo", &["run", it]), 0).stdout);
    let lines = printed
        .iter()
        .flat_map(|text| text.lines())
        .flat_map(|it| it.split_once(' '));
    lines
        .map(|(item, size)| (item.parse().unwrap(), size.parse().unwrap()))
        .collect()
}

#[test]
fn every_future_is_reported_and_an_oversized_one_fails() {
    for seed in 0..SEEDS {
        let random = &mut Rng::with_seed(seed);
        let project = &generate(random);
        let selection = ["--lib", "--bins", "--examples"];
        let report = project.json(&selection);
        let (futures, real) = (items(&report["futures"]), real_sizes(project));
        let mut sizes = [
            futures.iter().map(size).collect(),
            Vec::from_iter(real.values().copied()),
        ];
        sizes.iter_mut().for_each(|sizes| sizes.sort());
        assert_eq!(sizes[0], sizes[1], "seed {seed}");
        for future in futures {
            let item = item_of(project, future);
            assert!(
                item.is_none_or(|item| real[&item] == size(future)),
                "seed {seed}: {future}"
            );
        }
        let mut bounds = items(&report["unmeasured"]).iter();
        assert!(bounds.all(|it| it["form"] == "type"), "seed {seed}");

        project.run(&[&["baseline"], &selection[..]].concat(), 0);
        let planted = random.usize(..ITEMS);
        let length = format!("; {}]", length(planted));
        for file in FILES
            .into_iter()
            .filter(|file| project.read(file).contains(&length))
        {
            project.edit(file, &length, "; 9000]");
        }
        for limit in [&["check"][..], &["check", "--no-baseline", "--max=4096"]] {
            let result = project
                .run(&[limit, &selection, &["--format=json"]].concat(), 1)
                .json();
            for finding in items(&result["findings"]) {
                let is_planted = item_of(project, finding).is_none_or(|item| item == planted);
                assert!(
                    is_planted && size(finding) >= 9000,
                    "seed {seed}: {finding}"
                );
            }
        }
    }
}
