//! What `stack` says of roots and of the frames on a path.

use super::*;
use crate::project::{line_of, names};

#[test]
#[ignore = "exact output of Rust 1.95"]
fn the_screen_matches_its_snapshot() {
    program(AWAITED_ARMS)
        .run(&["stack"], 0)
        .assert_snapshot("stack.txt");
}

#[test]
fn a_large_frame_has_its_line_and_what_fills_it() {
    let cases = [
        (
            AWAITED_ARMS,
            "dispatch",
            "40 slots of 29.3 KiB, the future of `request`",
        ),
        (
            BOXED_ARMS,
            "route",
            "20 slots of 39.1 KiB, the future of `route::{async block}`",
        ),
        (
            PLAIN_VALUES,
            "compare",
            "2 slots of 488.3 KiB, `left` and `right`, from `decode`",
        ),
    ];
    for (source, name, filling) in cases {
        let project = program(source);
        let root = project.root(&["main"]);
        let frame = largest_frame(&root);
        assert_eq!(frame["name"], format!("app::{name}"));
        assert_eq!(frame["file"], "src/main.rs");
        assert_eq!(frame["line"], line_of(source, &format!("fn {name}(")));
        project.run(&["stack", "main"], 0).says(&[
            filling,
            "small frame",
            "2.0 MiB: tokio's workers",
        ]);
    }
}

#[test]
fn roots_go_by_the_names_that_users_wrote() {
    let source = "
        mod store {
            pub struct Disk<T>(pub T);
            impl<T> Disk<T> { pub async fn flush(&self) {} }
            pub trait Sink { async fn send(&self); }
            impl Sink for Disk<u8> { async fn send(&self) { self.flush().await } }
        }
        async fn größe() {}
        fn main() {}
        #[cfg(test)]
        mod tests {
            #[test] fn first() {}
            #[test] fn second() {}
        }";
    let project = program(source);
    for profile in ["dev", "release"] {
        let result = project.json(&["stack", "--all-targets", "--profile", profile]);
        let mut found = names(&result["roots"]);
        found.sort();
        assert_eq!(
            found,
            [
                "app::<store::Disk as Sink>::send",
                "app::größe",
                "app::main",
                "app::pause",
                "app::store::Disk::flush",
                "app::tests::first",
                "app::tests::second",
            ]
        );
        assert_eq!(
            named(&result, "app::tests::second")["line"],
            line_of(source, "fn second")
        );
    }
    let place = format!("main.rs:{}", line_of(source, "fn flush"));
    for query in [
        "Disk::flush",
        "Disk<u8>::flush",
        "flush::{async block}",
        &place,
    ] {
        assert_eq!(project.root(&[query])["name"], "app::store::Disk::flush");
    }
    assert_eq!(
        project.root(&["Sink::send"])["name"],
        "app::<store::Disk as Sink>::send"
    );
    project
        .run(&["stack", "frist"], 2)
        .says(&["no main, test or future is named `frist`", "--tests"]);
}

#[test]
fn our_attributes_do_not_show_in_a_path() {
    let source = "
        #[future_size::auto_box]
        async fn boxed() -> u64 { let held = [1; 9000]; pause().await; Disk.flush().await + read(&held) }
        struct Disk;
        impl Disk {
            #[future_size::size_budget(1)]
            async fn flush(&self) -> u64 { self.send().await }
        }
        trait Sink { async fn send(&self) -> u64; }
        #[future_size::auto_box]
        impl Sink for Disk { async fn send(&self) -> u64 { packed([1; 512]).await } }
        #[future_size::compact]
        async fn packed(key: [u8; 512]) -> u64 { pause().await; under::<100_000>(|| read(&key)) }
        fn main() { block_on(boxed()); }";
    let project = with_dependencies();
    project.write("app/src/bin/named.rs", &with_prelude(source));
    let output = project.run(
        &["stack", "-p", "app", "--bin", "named", "--format=json"],
        0,
    );
    assert!(
        !output
            .stdout
            .to_lowercase()
            .replace('_', "")
            .contains("named::futuresize"),
        "{}",
        output.stdout
    );
    let result = output.json();
    let path = names(&named(&result, "named::main")["path"]);
    for name in [
        "named::boxed",
        "named::packed",
        "named::Disk::flush",
        "named::<Disk as Sink>::send",
    ] {
        assert!(path.contains(&name), "{path:#?}");
    }
}

#[test]
fn a_path_that_ends_in_precompiled_code_says_so() {
    let project = program("fn main() { std::process::id(); }");
    project
        .run(&["stack", "main"], 0)
        .says(&["ends in `std::process::id`, which is precompiled"]);
    let root = project.root(&["main"]);
    assert_eq!(items(&root["path"]).last().unwrap()["measured"], false);
}
