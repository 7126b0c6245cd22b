//! Runs the subcommand on projects that each test writes into a folder of its own.
//!
//! The snapshots are of Rust 1.95 on x86-64 Linux. `--include-ignored` compares them, and
//! `SNAPSHOTS=overwrite` updates them.

mod advice;
mod building;
mod explain;
mod fix;
mod guard;
mod macros;
mod project;
mod report;
mod returned;
mod stack;
mod workspaces;
