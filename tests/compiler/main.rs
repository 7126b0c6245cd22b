//! What only a run of the compiler can show.

mod budgets;
mod diagnostics;
mod generated;
mod platforms;
mod tooling;

/// Exact output is compared on one version only: others word and lint differently.
fn is_pinned_compiler() -> bool {
    let rustc = std::env::var_os("RUSTC").unwrap_or("rustc".into());
    let version = std::process::Command::new(rustc).arg("--version").output();
    version.unwrap().stdout.starts_with(b"rustc 1.95.")
}
