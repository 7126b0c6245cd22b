//! Gets the compiler to print what we need, and finds what it printed.
//!
//! We run `cargo check` in a target directory of our own, with this program as the compiler's
//! wrapper. The wrapper keeps each crate's output beside the crate's metadata file, so it is as
//! fresh as cargo keeps that file.

mod build;
pub(crate) mod code;
mod flags;
mod output;
mod project;
mod rlibs;
mod selection;
mod toolchain;
pub(crate) mod wrapper;

pub(crate) use build::{Build, Unit};
pub(crate) use output::Output;
pub(crate) use project::Project;
pub(crate) use toolchain::Toolchain;
