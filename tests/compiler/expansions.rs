//! What each form expands to. Beside each `NAME.rs` in `expansions/` is its `NAME.expanded`.

use std::fs;
use std::path::Path;
use std::process::Command;

use snapbox::{Data, assert_data_eq};
use support::scratch::Crate;

#[test]
#[ignore = "exact output of Rust 1.95"]
fn each_form_matches_its_snapshot() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/compiler/expansions");
    let files = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    let files = Vec::from_iter(files.filter(|file| file.extension().unwrap() == "rs"));
    assert!(!files.is_empty());
    let mut library = Crate::new("expanded");
    library.env("RUSTC_BOOTSTRAP", "expanded");
    for file in files {
        library.library(&fs::read_to_string(&file).unwrap());
        library.cargo("check").clean();
        let expanded = library.cargo("rustc --profile check -- -Zunpretty=expanded");
        let expanded = expanded.stdout.replace("::future_size::__private::", "");
        let expanded = expanded.split_once("use future_size::*;").unwrap().1;

        let formatted = library.folder().join("expanded.rs");
        fs::write(&formatted, expanded.trim_start()).unwrap();
        let mut rustfmt = Command::new("rustfmt");
        assert!(
            rustfmt
                .arg("--edition=2024")
                .arg(&formatted)
                .status()
                .unwrap()
                .success()
        );
        let snapshot = Data::read_from(&file.with_extension("expanded"), None);
        assert_data_eq!(fs::read_to_string(formatted).unwrap(), snapshot.raw());
    }
}
