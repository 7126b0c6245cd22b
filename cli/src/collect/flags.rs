//! The compiler flags that get us the data. `docs/cargo-future-size.md` lists them for users.

use std::ffi::OsString;
use std::path::Path;

use super::Output;

/// For every crate: the MIR that its dependents need to instantiate its fns.
const SHARE: &str = "-Zalways-encode-mir";

/// For a crate with async code: its async bodies, with types and source lines.
const DESCRIBE: [&str; 7] = [
    // A cache would not bring the dumps back. sccache leaves a call with a second `--emit` alone.
    "--emit=metadata",
    "-Zdump-mir=coroutine_resume",
    "-Zmir-include-spans=yes",
    "-Zverbose-internals",
    "-Ztrim-diagnostic-paths=no",
    // Written out, a type can be exponential in its nesting. rustc prints `...` past this limit.
    "-Zcrate-attr=type_length_limit=\"2000\"",
    // The crate may have that attribute already, and as a library a program is all dead code.
    "--cap-lints=allow",
];

/// For the selected crates: print the layouts of all that they instantiate, used or not.
const MEASURE: [&str; 5] = [
    "-Zprint-type-sizes",
    "-Clink-dead-code",
    // A fn that is inlined everywhere would not be listed. Layouts are settled before inlining.
    "-Zinline-mir=no",
    // Without codegen, other passes lay out a future only by chance. The lint behind this flag
    // needs the size of every value that is moved, and this limit keeps it silent.
    "-Zmove-size-limit=2000000000",
    // This lint lays out the plain public types that only generic code uses.
    "--force-warn=missing_copy_implementations",
];

/// rustc finds a library's instantiations for its metadata, even if it generates no code. It does
/// not for any other kind of crate, so we have it treat them all as libraries.
const AS_LIBRARY: [&str; 3] = ["--crate-type=lib", "--emit=llvm-bc", "-Zno-codegen"];

/// A test harness cannot be a library, so it gets the cheapest code that rustc can generate.
const CHEAP_CODE: [&str; 3] = [
    "-Ccodegen-units=1",
    "-Cno-prepopulate-passes",
    "-Cdebuginfo=0",
];

/// How much we want to know of a crate.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Interest {
    /// A dependency without async code. Asking for dumps would slow it by a seventh, for none.
    Nothing,
    Bodies,
    Sizes,
}

/// Cargo's arguments for checking a crate, changed to fill `output`.
pub(super) fn rewrite(
    original: &[OsString],
    output: &Output,
    interest: Interest,
    compiler: &str,
) -> Vec<OsString> {
    let mut args = original.to_vec();
    // An incremental build prints only what it had to compute again. RUSTFLAGS can ask for one.
    remove(&mut args, "-C", |option| option.starts_with("incremental="));
    args.push(SHARE.into());
    if interest == Interest::Nothing {
        return args;
    }
    remove(&mut args, "--cap-lints", |_| true);
    // We read the sources that the dumps name.
    remove(&mut args, "--remap-path-prefix", |_| true);
    remove(&mut args, "-Z", |option| {
        option.starts_with("remap-cwd-prefix")
    });
    args.extend(DESCRIBE.map(OsString::from));
    args.push(with_path("-Zdump-mir-dir=", &output.dump_directory()));
    if interest == Interest::Bodies {
        return args;
    }
    args.extend(MEASURE.map(OsString::from));
    args.push(with_path("--emit=mir=", &output.listing()));
    args.push(match compiler.starts_with("rustc 1.88.") {
        true => "-Zprint-mono-items=eager".into(),
        false => "-Zprint-mono-items".into(),
    });
    if args.iter().any(|arg| arg == "--test") {
        args.push(with_path(
            "--emit=llvm-bc=",
            &output.scratch().join("unused.bc"),
        ));
        args.extend(CHEAP_CODE.map(OsString::from));
        return args;
    }
    remove(&mut args, "--crate-type", |kind| kind == "bin");
    args.extend(AS_LIBRARY.map(OsString::from));
    args
}

/// The values of `flag`, joined to it or next.
pub(super) fn values<'a>(args: &'a [OsString], flag: &'a str) -> impl Iterator<Item = &'a str> {
    args.iter()
        .enumerate()
        .filter_map(move |(at, arg)| match arg.to_str()?.strip_prefix(flag)? {
            "" => args.get(at + 1)?.to_str(),
            value if flag.starts_with("--") => value.strip_prefix('='),
            value => Some(value),
        })
}

/// Removes each `flag` whose value, joined to it or next, `is_match`.
pub(super) fn remove(args: &mut Vec<OsString>, flag: &str, is_match: fn(&str) -> bool) {
    for arg in std::mem::take(args) {
        let text = arg.to_str().unwrap_or_default();
        if is_match(text) && args.last().is_some_and(|last| last == flag) {
            args.pop();
        } else if !text
            .strip_prefix(flag)
            .is_some_and(|value| !value.is_empty() && is_match(value.trim_start_matches('=')))
        {
            args.push(arg);
        }
    }
}

pub(super) fn with_path(flag: &str, path: &Path) -> OsString {
    let mut arg = OsString::from(flag);
    arg.push(path);
    arg
}
