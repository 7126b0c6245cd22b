//! This program as `RUSTC_WRAPPER`: adds the flags that make rustc print sizes and MIR.

use std::env;
use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, ExitCode, ExitStatus};

use anyhow::{Context, Result, bail};
use atomic_write_file::AtomicWriteFile;
use walkdir::WalkDir;

use super::flags::{self, Interest};
use super::{Output, code, rlibs};
use crate::parse::layouts;

const IS_WRAPPER: &str = "CARGO_FUTURE_SIZE_WRAPPING";
const USERS_WRAPPER: &str = "CARGO_FUTURE_SIZE_INNER_WRAPPER";

/// Cargo sets this while it compiles a package that the command line selects.
pub(super) const IS_SELECTED: &str = "CARGO_PRIMARY_PACKAGE";

/// How a message for the user starts, as opposed to one for cargo.
const DIAGNOSTIC: &[u8] = br#"{"$message_type":"diagnostic""#;

/// Makes `cargo` call this program, and this program the wrapper that the user has set.
pub(super) fn install(cargo: &mut Command, users_wrapper: Option<&Path>) -> Result<()> {
    let this_program = env::current_exe().context("cannot find this program's own path")?;
    cargo
        .env("RUSTC_WRAPPER", this_program)
        .env(IS_WRAPPER, "1")
        .env(USERS_WRAPPER, users_wrapper.unwrap_or(Path::new("")))
        .env_remove(IS_SELECTED);
    Ok(())
}

pub(crate) fn is_active() -> bool {
    env::var_os(IS_WRAPPER).is_some()
}

pub(crate) fn run() -> Result<ExitCode> {
    let users_wrapper = env::var_os(USERS_WRAPPER).filter(|path| !path.is_empty());
    let words: Vec<_> = users_wrapper
        .into_iter()
        .chain(env::args_os().skip(1))
        .collect();
    let Some((program, args)) = words.split_first() else {
        bail!("{IS_WRAPPER} is set, but no compiler is named");
    };
    let call = Call { program, args };
    let status = match (env::var_os(code::WORKSPACE), call.output()) {
        (Some(workspace), _) => code::run(program, args, Path::new(&workspace)),
        (None, Some(output)) => call.run_and_keep(&output),
        (None, None) => call.plain().status().map_err(Into::into),
    };
    let status = status.with_context(|| format!("cannot run {}", program.display()))?;
    let code = status.code().and_then(|code| u8::try_from(code).ok());
    Ok(code.map_or(ExitCode::FAILURE, ExitCode::from))
}

/// A call of the compiler, as cargo made it.
struct Call<'a> {
    program: &'a OsStr,
    args: &'a [OsString],
}

impl Call<'_> {
    fn plain(&self) -> Command {
        let mut command = Command::new(self.program);
        command.args(self.args);
        command
    }

    /// Where the output goes, if this call checks a crate for cargo. Others are for code that runs
    /// at compile time, or are a build script's probes, which must not find unstable features on.
    fn output(&self) -> Option<Output> {
        let after = |flag: &str| self.args.iter().skip_while(|arg| *arg != flag).nth(1);
        let value = |prefix: &str| {
            let mut args = self.args.iter();
            args.find_map(|arg| arg.to_str()?.strip_prefix(prefix))
        };
        value("--json=")?;
        if after("--crate-type").is_some_and(|kind| kind == "proc-macro") {
            return None;
        }
        value("--emit=").filter(|kinds| *kinds == "dep-info,metadata")?;
        let (name, suffix) = (after("--crate-name")?.to_str()?, value("extra-filename=")?);
        let rmeta = Path::new(after("--out-dir")?).join(format!("lib{name}{suffix}.rmeta"));
        Some(Output::beside(&rmeta))
    }

    fn interest(&self) -> Interest {
        if env::var_os(IS_SELECTED).is_some() {
            return Interest::Sizes;
        }
        let root = self.args.iter().map(Path::new).find(|path| is_rust(path));
        let folder = root
            .and_then(Path::parent)
            .map(|folder| Path::new(".").join(folder));
        match folder.is_none_or(|folder| has_async_code(&folder)) {
            true => Interest::Bodies,
            false => Interest::Nothing,
        }
    }

    fn run_and_keep(&self, output: &Output) -> Result<ExitStatus> {
        if output.directory.exists() {
            fs_err::remove_dir_all(&output.directory)?;
        }
        let interest = self.interest();
        fs_err::create_dir_all(output.scratch())?;
        let mut rustc = Command::new(self.program);
        rustc.args(flags::rewrite(self.args, output, interest));
        let mut result = rustc.env("RUSTC_BOOTSTRAP", "1").output()?;
        if !result.status.success() && rlibs::are_wanted(&result.stderr) {
            result = rustc
                .args(rlibs::provide(self.args, &output.scratch())?)
                .output()?;
        }
        fs_err::remove_dir_all(output.scratch())?;
        if !result.status.success() {
            // Our flags fill messages with compiler internals, so get the ordinary ones if we can.
            let plain = self.plain().output()?;
            let failed = if plain.status.success() {
                result
            } else {
                plain
            };
            io::stderr().write_all(&failed.stderr)?;
            return Ok(failed.status);
        }
        if interest == Interest::Sizes {
            let mut sizes = AtomicWriteFile::open(output.sizes())?;
            sizes.write_all(&result.stdout)?;
            writeln!(sizes, "{}", layouts::END)?;
            sizes.commit()?;
        }
        // Warnings have those internals too, and `cargo check` is the place to read them.
        let lines = result.stderr.split_inclusive(|byte| *byte == b'\n');
        for line in lines.filter(|line| !line.starts_with(DIAGNOSTIC)) {
            io::stderr().write_all(line)?;
        }
        Ok(result.status)
    }
}

fn is_rust(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "rs")
}

/// A wrong no, as for generated code, costs only the source lines inside that dependency.
fn has_async_code(folder: &Path) -> bool {
    let files = WalkDir::new(folder)
        .follow_links(true)
        .into_iter()
        .flatten();
    files.filter(|file| is_rust(file.path())).any(|file| {
        let text = fs_err::read_to_string(file.path()).unwrap_or_default();
        let is_code = |line: &&str| !line.trim_start().starts_with("//");
        text.contains("async ")
            && text
                .lines()
                .filter(is_code)
                .any(|line| line.contains("async "))
    })
}
