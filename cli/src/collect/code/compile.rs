//! The wrapper's part in `stack`: compiles one crate, and keeps a summary of its code.
//!
//! Nothing is linked, so any target will do without its linker. Cargo still wants each output to
//! exist, so the summary stands in for a program. An rlib is real, and has its summary beside it.

use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

use anyhow::{Result, ensure};
use tempfile::TempDir;

use super::flags::Flags;
use super::{EXTENSION, has_extension};
use crate::collect::call::Call;
use crate::collect::project::stdout_of;
use crate::collect::wrapper::IS_SELECTED;
use crate::stack::code::{Code, Compiled};
use crate::stack::ir::{Frames, Reader};

pub(in crate::collect) fn run(call: &Call, workspace: &Path) -> Result<ExitStatus> {
    let flags = Flags(call.args.clone());
    // Other calls are for code that runs at compile time, or are a build script's probes.
    let has = |flag| flags.values(flag).next().is_some();
    let is_for_target = has("--json") && has("--target");
    let Some(directory) = flags.values("--out-dir").next().filter(|_| is_for_target) else {
        return Ok(call.unchanged().status()?);
    };
    let is_plain_library = flags.makes_rlib() && flags.values("--crate-type").count() == 1;
    let summaries: Vec<PathBuf> = if is_plain_library {
        let name = flags.values("--crate-name").next().unwrap_or_default();
        let suffix = flags.codegen("extra-filename").unwrap_or_default();
        vec![Path::new(directory).join(format!("lib{name}{suffix}.{EXTENSION}"))]
    } else {
        let names = stdout_of(call.with(&flags.0)?.arg("--print=file-names"))?;
        let outputs = names.lines().map(|name| Path::new(directory).join(name));
        outputs
            .filter(|file| !has_extension(file, "rlib"))
            .collect()
    };

    let compile = |adapt: &dyn Fn(Flags, &Path) -> Flags| -> Result<Result<Code, ExitStatus>> {
        let scratch = scratch_in(Path::new(directory))?;
        let flags = adapt(flags.clone().describing(scratch.path()), scratch.path());
        let status = call.with(&flags.0)?.env("RUSTC_BOOTSTRAP", "1").status()?;
        match status.success() {
            true => read(scratch.path(), workspace, flags.is_optimised()).map(Ok),
            false => Ok(Err(status)),
        }
    };
    // Only a plain library can be made stale, should a later run select it.
    let has_all_futures = env::var_os(IS_SELECTED).is_some() || !is_plain_library;
    let is_in_one_go = has_all_futures && !flags.is_optimised();
    let as_built = |flags: Flags, _: &Path| match is_in_one_go {
        true => flags.with_all_futures(),
        false => flags,
    };
    let mut compiled = match compile(&as_built)? {
        Ok(code) => Compiled {
            code,
            has_all_futures,
            with_all_futures: None,
        },
        Err(status) => return Ok(status),
    };
    if has_all_futures && !is_in_one_go {
        match compile(&|flags, scratch| flags.with_all_futures().aside(scratch))? {
            Ok(code) => compiled.with_all_futures = Some(code),
            Err(status) => return Ok(status),
        }
    }
    let bytes = postcard::to_stdvec(&compiled)?;
    for summary in summaries {
        fs_err::write(summary, &bytes)?;
    }
    Ok(ExitStatus::default())
}

/// rustc splits the arguments for LLVM at each space, so the path can have none.
fn scratch_in(directory: &Path) -> Result<TempDir> {
    let has_space = |path: &Path| path.to_string_lossy().contains(char::is_whitespace);
    let parent = if has_space(directory) {
        &env::temp_dir()
    } else {
        directory
    };
    ensure!(
        !has_space(parent),
        "`stack` needs a folder without a space in its path: name one with --target-dir"
    );
    Ok(TempDir::with_prefix_in("future-size-", parent)?)
}

fn read(scratch: &Path, workspace: &Path, is_optimised: bool) -> Result<Code> {
    let files = fs_err::read_dir(scratch)?.map(|entry| Ok(entry?.path()));
    let mut files = files.collect::<Result<Vec<_>>>()?;
    files.sort();
    let with = |extension| {
        files
            .iter()
            .filter(move |file| has_extension(file, extension))
    };
    let mut frames = Frames::default();
    for file in with("yaml") {
        frames.read(&fs_err::read_to_string(file)?);
    }
    let mut reader = Reader::new(frames, workspace);
    for file in with("ll") {
        reader.read(&fs_err::read_to_string(file)?);
    }
    reader.finish(is_optimised)
}
