//! Runs the subcommand on projects that each test writes into a folder of its own.
//!
//! `FUTURE_SIZE_TEST_TOOLCHAIN` names the `bin` folder of another toolchain to measure with.
//! `SNAPSHOTS=overwrite` updates the snapshots.

mod building;
mod explain;
mod guard;
mod macros;
mod project;
mod report;
mod workspaces;
