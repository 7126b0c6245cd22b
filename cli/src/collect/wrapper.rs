//! This program as `RUSTC_WRAPPER`: hands each call of the compiler to the job that it is for.

use std::env;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};

use super::call::Call;
use super::{Toolchain, code, describe};

/// Set to the compiler's version.
pub(super) const WRAPPED_COMPILER: &str = "CARGO_FUTURE_SIZE_WRAPPING";
const USERS_WRAPPER: &str = "CARGO_FUTURE_SIZE_INNER_WRAPPER";

/// Cargo sets this while it compiles a package that the command line selects.
pub(super) const IS_SELECTED: &str = "CARGO_PRIMARY_PACKAGE";

/// Makes `cargo` call this program, and this program the wrapper that the user has set.
pub(super) fn install(cargo: &mut Command, toolchain: &Toolchain) -> Result<()> {
    let this_program = env::current_exe().context("cannot find this program's own path")?;
    cargo
        .env("RUSTC_WRAPPER", this_program)
        .env(WRAPPED_COMPILER, &toolchain.compiler)
        .env(USERS_WRAPPER, toolchain.wrapper.clone().unwrap_or_default())
        .env_remove(IS_SELECTED);
    Ok(())
}

pub(crate) fn is_active() -> bool {
    env::var_os(WRAPPED_COMPILER).is_some()
}

pub(crate) fn run() -> Result<ExitCode> {
    let users_wrapper = env::var_os(USERS_WRAPPER).filter(|path| !path.is_empty());
    let mut words = users_wrapper.into_iter().chain(env::args_os().skip(1));
    let program = words.next();
    let program =
        program.with_context(|| format!("{WRAPPED_COMPILER} is set, but no compiler is named"))?;
    let call = Call::new(program, words.collect())?;
    let status = match env::var_os(code::WORKSPACE) {
        Some(workspace) => code::run(&call, Path::new(&workspace)),
        None => describe::run(&call),
    };
    let status = status.with_context(|| format!("cannot run {}", call.program.display()))?;
    let code = status.code().and_then(|code| u8::try_from(code).ok());
    Ok(code.map_or(ExitCode::FAILURE, ExitCode::from))
}
