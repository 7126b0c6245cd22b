//! `stack` builds apart from the user, runs nothing, and sees each change.

use super::*;

#[test]
fn it_builds_in_its_own_folder_and_runs_nothing() {
    let project = program(r#"fn main() { std::fs::write("ran", "").unwrap(); }"#);
    project.write("build.rs", "fn main() {}").run(&["stack"], 0);
    let folders = std::fs::read_dir(project.root.join("target")).unwrap();
    let folders = folders.flatten().filter(|entry| entry.path().is_dir());
    assert_eq!(
        Vec::from_iter(folders.map(|entry| entry.file_name())),
        ["future-size"]
    );
    assert!(!project.root.join("ran").exists());
    assert!(!project.run(&["stack"], 0).stderr.contains("Compiling"));
}

#[test]
fn it_sees_an_edit_and_a_dependency_that_becomes_selected() {
    let project = Project::new();
    let inner = "pub fn heavy() -> u64 { under::<100_000>(|| 1) }\npub async fn unused() {}";
    project
        .package(
            ".",
            "app",
            "[workspace]\n[dependencies]\ninner.path = 'inner'\nmixed.path = 'mixed'",
        )
        .write(
            "src/main.rs",
            "fn main() { inner::heavy(); mixed::light(); }",
        )
        .package("inner", "inner", "")
        .write("inner/src/lib.rs", &with_prelude(inner))
        .package("mixed", "mixed", "[lib]\ncrate-type = ['rlib', 'cdylib']")
        .write(
            "mixed/src/lib.rs",
            "pub fn light() {}\npub async fn exported() {}",
        );
    assert_eq!(bytes(&project.root(&[])) / 1000, 100);
    project.edit("inner/src/lib.rs", "100_000", "200_000");
    assert_eq!(bytes(&project.root(&[])) / 1000, 200);
    assert_eq!(
        project.root(&["unused", "-p", "inner"])["file"],
        "inner/src/lib.rs"
    );
    assert_eq!(project.root(&["-p", "mixed"])["name"], "mixed::exported");
}

const FIRMWARE: &str = r#"
    #![no_std]
    #![no_main]
    use core::hint::black_box;
    use core::task::{Context, Waker};

    async fn sample() {
        let readings = [black_box(1u8); 3000];
        black_box(&readings);
    }

    #[unsafe(no_mangle)]
    extern "C" fn main() {
        let mut future = core::pin::pin!(sample());
        let future: core::pin::Pin<&mut dyn Future<Output = ()>> = black_box(future.as_mut());
        let _ = future.poll(&mut Context::from_waker(Waker::noop()));
    }

    #[panic_handler]
    fn halt(_: &core::panic::PanicInfo) -> ! { loop {} }"#;

#[track_caller]
fn assert_firmware_is_measured(flags: &[&str]) {
    let project = Project::new();
    project
        .package(".", "app", "[profile.dev]\npanic = 'abort'")
        .write("src/main.rs", FIRMWARE);
    let mut command = project.future_size(&[&["stack", "main", "--format=json"], flags].concat());
    let root = &expect(command.env("RUSTC_BOOTSTRAP", "1"), 0).json()["roots"][0];
    assert!((3000..3500).contains(&bytes(root)), "{root:#}");
    assert_eq!(root["recursive"], false);
    assert_eq!(largest_frame(root)["name"], "app::sample");
}

#[test]
#[ignore = "needs the standard library for wasm32-unknown-unknown"]
fn the_stack_is_that_of_the_target() {
    assert_firmware_is_measured(&["--target=wasm32-unknown-unknown"]);
}

#[test]
#[ignore = "needs rust-src"]
fn cortex_m_and_windows_are_measured_with_core_from_rust_src() {
    for target in ["thumbv7em-none-eabihf", "x86_64-pc-windows-msvc"] {
        assert_firmware_is_measured(&["--target", target, "-Zbuild-std=core"]);
    }
}
