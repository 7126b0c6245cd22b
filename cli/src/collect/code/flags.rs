//! The compiler flags that get us a crate's code. `docs/stack.md` lists them for users.

use std::ffi::OsString;
use std::path::Path;

use crate::collect::flags::{remove, with_path};

/// None of these changes a frame.
const DESCRIBE: [&str; 5] = [
    "-Cremark=prologepilog",
    "-Csymbol-mangling-version=v0",
    "-Zfewer-names=no",
    // Two fns with the same code would go by one name.
    "-Zmerge-functions=disabled",
    "--cap-lints=allow",
];

/// Cargo's arguments for building a crate, as we change them.
#[derive(Clone)]
pub(super) struct Flags(pub Vec<OsString>);

impl Flags {
    /// The values of `flag`, joined to it or next.
    pub(super) fn values<'a>(&'a self, flag: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.iter().enumerate().filter_map(move |(at, arg)| {
            match arg.to_str()?.strip_prefix(flag)? {
                "" => self.0.get(at + 1)?.to_str(),
                value if flag.starts_with("--") => value.strip_prefix('='),
                value => Some(value),
            }
        })
    }

    pub(super) fn codegen(&self, option: &str) -> Option<&str> {
        let settings = self.values("-C").filter_map(|text| text.split_once('='));
        let of_option = settings.filter(|(name, _)| name.replace('_', "-") == option);
        of_option.last().map(|(_, value)| value)
    }

    pub(super) fn is_optimised(&self) -> bool {
        let has_shorthand = self.0.iter().any(|arg| arg == "-O");
        has_shorthand || self.codegen("opt-level").is_some_and(|level| level != "0")
    }

    pub(super) fn makes_rlib(&self) -> bool {
        self.values("--crate-type").any(is_rlib)
    }

    /// Has the compiler write frame sizes and IR into `scratch`, and link nothing.
    pub(super) fn describing(mut self, scratch: &Path) -> Flags {
        // `--emit=llvm-ir` would change how a crate is split into codegen units, and with that
        // what is inlined. So LLVM prints each unit after the last pass that changes it.
        let last_pass = if self.is_optimised() {
            "cg-profile"
        } else {
            "always-inline"
        };
        let print = format!("-Cllvm-args=-print-after={last_pass} -ir-dump-directory=");
        self.0.push(with_path(&print, scratch));
        self.0.push(with_path("-Zremark-dir=", scratch));
        self.0.push(with_path("-Ztemps-dir=", scratch));
        self.0.extend(DESCRIBE.map(OsString::from));
        // More debug information than the user's would add slots to a dev build's frames.
        let is_without_lines = |level| ["0", "none", "line-directives-only"].contains(&level);
        let has_shorthand = self.0.iter().any(|arg| arg == "-g");
        if !has_shorthand && self.codegen("debuginfo").is_none_or(is_without_lines) {
            self.0.push("-Cdebuginfo=line-tables-only".into());
        }
        // Reused code is not described, and nor is code that is left for the linker to generate.
        remove(&mut self.0, "-C", |option| {
            option.starts_with("incremental=") || option == "linker-plugin-lto"
        });
        match self.makes_rlib() {
            true => remove(&mut self.0, "--crate-type", |kind| {
                kind.ends_with("dylib") || kind == "staticlib"
            }),
            false => self.0.push("-Zno-link".into()),
        }
        match self.is_optimised() {
            true => self,
            false => self.without_lto(),
        }
    }

    /// Has the compiler generate the futures that nothing in the crate polls.
    pub(super) fn with_all_futures(mut self) -> Flags {
        // The first flag also stops each codegen unit from getting its own copy of an inline fn.
        self.0
            .extend(["-Clink-dead-code", "-Ccodegen-units=1"].map(OsString::from));
        self
    }

    /// Leaves cargo's outputs and messages to another call.
    pub(super) fn aside(mut self, scratch: &Path) -> Flags {
        remove(&mut self.0, "--out-dir", |value| !value.is_empty());
        remove(&mut self.0, "--json", |value| !value.is_empty());
        self.0.push(with_path("--out-dir=", scratch));
        self.without_lto()
    }

    /// It would drop the futures that nothing polls.
    fn without_lto(mut self) -> Flags {
        self.0.push("-Clto=off".into());
        self
    }
}

fn is_rlib(kind: &str) -> bool {
    kind == "lib" || kind == "rlib"
}
