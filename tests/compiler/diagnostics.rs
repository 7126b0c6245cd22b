//! The errors that people see. Each file in `ui/` has a `//~ text` line for each text that its
//! errors must hold, and a snapshot of all that the pinned compiler says.

use std::fs;

use support::scratch::Crate;

#[test]
#[ignore = "exact output of Rust 1.95"]
fn errors_match_their_snapshots() {
    trybuild::TestCases::new().compile_fail("tests/compiler/ui/*.rs");
}

#[test]
fn our_own_text_appears_on_any_compiler() {
    let files = fs::read_dir("tests/compiler/ui")
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut program = Crate::new("diagnostics");
    for file in files.filter(|file| file.extension().is_some_and(|it| it == "rs")) {
        let source = fs::read_to_string(&file).unwrap();
        let (code, texts): (Vec<_>, Vec<_>) =
            source.lines().partition(|line| !line.contains("//~"));
        let outcome = program.program(&code.join("\n")).cargo("check");
        assert!(!outcome.success && !texts.is_empty(), "{file:?}");
        for text in &texts {
            let text = text.split_once("//~ ").unwrap().1;
            assert!(
                outcome.stderr.contains(text),
                "{file:?}: {text}\n{}",
                outcome.stderr
            );
        }
        assert_eq!(
            outcome.errors().len(),
            texts.len(),
            "{file:?}\n{}",
            outcome.stderr
        );
    }
}

/// No snapshot: it runs to hundreds of lines, and quotes the standard library where that is installed.
#[test]
fn a_cycle_names_the_fix() {
    let mut library = Crate::new("cycle");
    for source in [
        "#[auto_box] pub async fn a() { Box::pin(b()).await } #[auto_box] async fn b() { a().await }",
        "pub struct Tree(Vec<Tree>);
        impl Tree { #[auto_box] pub async fn walk(&self) { self.0[0].walk().await } }",
    ] {
        let outcome = library
            .library(&format!("use future_size::auto_box; {source}"))
            .cargo("check");
        let fix = "Write #[auto_box(always)] on a fn in the cycle";
        assert!(outcome.stderr.contains(fix), "{}", outcome.stderr);
    }
}
