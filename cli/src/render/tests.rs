use std::path::Path;

use super::check::Outcome;
use super::text::{Names, place};
use super::{github, mermaid};
use crate::analysis::lookup;
use crate::analysis::sample::Kept::Local;
use crate::guard::check::check;
use crate::guard::settings::Settings;
use crate::model::{Location, Program};

#[test]
fn a_type_in_a_diagram_stays_text() {
    assert_eq!(
        mermaid::escape("__a_b: [<b>; 1] %% direction LR"),
        "#95;#95;a_b#58; #91;#60;b#62;#59; 1#93; #37;#37; direction#32;LR"
    );
}

#[test]
fn an_annotation_is_one_line_with_a_path_from_the_repository() {
    let mut program = Program::sample();
    program.add("upload", &[&[Local("buffer", 5000)]]);
    let settings = Settings::default().overridden(|table| table.max = Some(4096));
    let outcome = Outcome {
        program: &program,
        verdict: check(&program, &settings, None).unwrap(),
        has_baseline: false,
        notes: vec!["100%\n::error::".into()],
    };
    let (workspace, repository) = (Path::new("/git/a,b:c"), Path::new("/git"));
    let lines = github::render(
        &outcome,
        &github::Checkout {
            workspace,
            repository,
        },
    );
    assert_eq!(
        lines[..2],
        [
            "::error file=a%2Cb%3Ac/src/lib.rs,line=1,title=Future too large::\
             `upload` is 5008 bytes, 912 over the ceiling of 4096%0A\
             cause: local buffer is 5000 bytes%0A\
             help: cargo future-size explain upload",
            "::notice::100%25%0A::error::",
        ]
    );
}

#[test]
fn a_suggested_command_is_safe_to_paste() {
    let mut program = Program::sample();
    let id = program.add("f<&str, ValTree(Leaf(0x00000024): char)>", &[]);
    let command = Names::of(&program).explain_command(&program[id].name);
    assert_eq!(command, r"cargo future-size explain 'f<&str, '\''$'\''>'");
}

#[test]
fn a_long_name_is_shortened_only_if_it_stays_unique() {
    let mut program = Program::sample();
    let unique = program.add("first_long_module_name::Client::connect", &[]);
    let shared = program.add("first_long_module_name::Client::request", &[]);
    program.add("other_long_module_name::Client::request", &[]);
    let names = Names::of(&program);
    assert_eq!(names.brief(&program[unique].name), "Client::connect");
    assert_eq!(
        names.brief(&program[shared].name),
        "first_long_module_name::Client::request"
    );
}

#[test]
fn every_name_shown_finds_its_future() {
    let mut program = Program::sample();
    let long = "VeryLongTypeName".repeat(5);
    for path in [
        "run",
        "net::run",
        "a::net::run",
        &format!("pool::Pool<{long}>::get"),
    ] {
        program.add(path, &[]);
    }
    let names = Names::of(&program);
    let shown = Vec::from_iter(
        program
            .futures
            .iter()
            .map(|future| names.brief(&future.name)),
    );
    assert_eq!(
        shown,
        ["app::run", "net::run", "a::net::run", "Pool::get<..>"]
    );
    for (future, name) in program.futures.iter().zip(shown) {
        assert_eq!(lookup::find(&program, &name).unwrap().id, future.id);
    }
}

#[test]
fn a_dependencys_file_is_shown_from_its_package() {
    let file = "/cargo/registry/src/index-1234/tokio-1.0.0/src/lib.rs".into();
    let shown = place(Some(&Location { file, line: 7 }));
    assert_eq!(Path::new(&shown), Path::new("tokio-1.0.0/src/lib.rs:7"));
}
