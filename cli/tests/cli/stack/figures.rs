//! The need that `stack` gives is what the program needs.

use super::*;
use crate::project::names;

/// What a process uses before `main`, and in the precompiled standard library.
const UNSEEN: u64 = 24 * 1024;

const PROFILES: [(&str, &str); 2] = [("dev", "debug"), ("release", "release")];

/// Each program runs with 5% more than its figure, and overflows with 5% less.
#[track_caller]
fn assert_real_needs(project: &Project, programs: &[&str]) {
    for (profile, folder) in PROFILES {
        project.build(&["--profile", profile]);
        let result = project.json(&["stack", "main", "--profile", profile]);
        for program in programs {
            let root = named(&result, &format!("{program}::main"));
            let (need, program) = (bytes(root), format!("{folder}/{program}"));
            assert!(
                project.runs_in(&program, need + need / 20 + UNSEEN),
                "{program}: {root:#}"
            );
            assert!(
                !project.runs_in(&program, need - need / 20),
                "{program}: {root:#}"
            );
            let frames = items(&root["path"])
                .iter()
                .map(|step| step["frame"].as_u64().unwrap());
            assert_eq!(frames.sum::<u64>(), need);
        }
    }
}

/// Makes a program of each fn in `cases`.
#[track_caller]
fn assert_real_needs_of_fns(source: &str, cases: &[&str]) {
    let project = Project::new();
    project.package(".", "app", "");
    for case in cases {
        let main = format!("{source}\nfn main() {{ black_box({case}()); }}");
        project.write(&format!("src/bin/{case}.rs"), &with_prelude(&main));
    }
    assert_real_needs(&project, cases);
}

#[test]
fn large_frames_are_measured_in_dev_and_release() {
    let project = Project::new();
    project.package(".", "app", "");
    let programs = [
        ("awaited", AWAITED_ARMS),
        ("boxed", BOXED_ARMS),
        ("values", PLAIN_VALUES),
    ];
    for (name, source) in programs {
        project.write(&format!("src/bin/{name}.rs"), &with_prelude(source));
    }
    assert_real_needs(&project, &programs.map(|(name, _)| name));
}

#[test]
fn a_pointer_counts_where_it_is_called() {
    let cases = [
        "polled_below_a_large_frame",
        "made_below_a_large_frame",
        "handed_to_another",
        "queued_by_another",
        "method",
        "closure",
        "table",
        "formatted",
        "caught",
    ];
    assert_real_needs_of_fns(include_str!("../../fixtures/stack/pointers.rs"), &cases);
}

#[test]
fn a_pointer_counts_under_the_formatting_waker_or_destructor_that_calls_it() {
    let cases = [
        "arguments",
        "io_error",
        "logger",
        "precompiled_method",
        "wrapped_error",
        "writer",
        "waker",
        "destructor",
    ];
    assert_real_needs_of_fns(include_str!("../../fixtures/stack/callbacks.rs"), &cases);
}

#[test]
fn link_time_optimisation_and_no_debug_information_are_followed() {
    let project = Project::new();
    let profiles = "[profile.dev]\ndebug = false\n[profile.release]\nlto = true\ncodegen-units = 1";
    let heavy =
        "pub fn heavy() -> u8 { std::hint::black_box(&[std::hint::black_box(1); 300_000])[1] }";
    project
        .package(
            ".",
            "app",
            &format!("[dependencies]\ninner.path = 'inner'\n{profiles}"),
        )
        .write(
            "src/main.rs",
            &with_prelude("fn main() { under::<200_000>(|| inner::heavy().into()); }"),
        )
        .package("inner", "inner", "")
        .write("inner/src/lib.rs", heavy);
    assert_real_needs(&project, &["app"]);
}

#[test]
fn a_branch_that_a_size_rules_out_does_not_count() {
    let project = program(
        "fn run<F: Future<Output = u64>>(future: F) -> u64 {
            let size = size_of::<F>();
            if size > 2048 { under::<100_000>(|| 1) } else { under::<900_000>(|| 1) }
        }
        fn main() { run(async { let held = [1; 4096]; pause().await; read(&held) }); }",
    );
    // As in a large crate, `size_of` is then in another codegen unit than its caller.
    project.package(".", "app", "[profile.dev]\ncodegen-units = 16");
    assert_real_needs(&project, &["app"]);
}

#[test]
fn a_futures_root_covers_building_and_polling() {
    let source = "
        pub async fn large() -> u64 { let held = [1; 100_000]; pause().await; read(&held) }
        pub async fn deep() -> u64 { under::<200_000>(|| 1) }
        pub fn boxed() -> Boxed { under::<300_000>(|| 1); Box::pin(async { 1 }) }
        pub struct Manual;
        impl Future for Manual {
            type Output = u64;
            fn poll(self: Pin<&mut Self>, _: &mut Context) -> Poll<u64> {
                Poll::Ready(under::<400_000>(|| 1))
            }
        }";
    let project = Project::library(&with_prelude(source));
    for (profile, _) in PROFILES {
        let result = project.json(&["stack", "--profile", profile]);
        for (name, least) in [
            ("large", 100_000),
            ("deep", 200_000),
            ("boxed", 300_000),
            ("Manual", 400_000),
        ] {
            let root = named(&result, &format!("app::{name}"));
            assert!((least..least + 4096).contains(&bytes(root)), "{root:#}");
        }
    }
}

#[test]
fn tokios_tasks_are_followed_from_main_and_from_tests() {
    let project = with_dependencies();
    let result = project.json(&["stack", "-p", "tasks", "--all-targets"]);
    for (name, least, is_elsewhere) in [
        ("main", 300_000, true),
        ("spawns", 300_000, false),
        ("awaits", 300_000, false),
    ] {
        let root = named(&result, &format!("tasks::{name}"));
        assert!(names(&root["path"]).contains(&"tasks::work"), "{root:#}");
        assert!((least..least + 100_000).contains(&bytes(root)), "{root:#}");
        assert_eq!(
            (&root["elsewhere"], &root["recursive"]),
            (&is_elsewhere.into(), &false.into())
        );
    }
    // No test is charged with another's tasks.
    let idle = named(&result, "tasks::idles");
    assert!(bytes(idle) < 30_000, "{idle:#}");
    assert_eq!(
        (&idle["kind"], &idle["file"]),
        (&"test".into(), &"tasks/src/main.rs".into())
    );
}

#[test]
fn a_thread_has_a_stack_of_its_own() {
    let project = program(
        "fn main() {
            under::<200_000>(|| std::thread::spawn(|| under::<300_000>(|| 1)).join().unwrap());
        }",
    );
    let root = project.root(&["main"]);
    assert!((300_000..310_000).contains(&bytes(&root)), "{root:#}");
    project
        .run(&["stack", "main"], 0)
        .says(&["in a thread, task or callback that it sets up"]);
}
