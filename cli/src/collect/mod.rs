//! Gets the compiler to print what we need, and finds what it printed.
//!
//! We run `cargo check` in a target directory of our own, with this program as the compiler's
//! wrapper. The wrapper keeps each crate's output beside the crate's metadata file, so it is as
//! fresh as cargo keeps that file.

mod build;
mod call;
mod cargo;
pub(crate) mod code;
mod config;
mod describe;
mod flags;
mod output;
mod project;
mod selection;
mod toolchain;
pub(crate) mod wrapper;

pub(crate) use build::{Build, Unit};
pub(crate) use describe::RECOVERED;
pub(crate) use output::Output;
pub(crate) use project::Project;
pub(crate) use selection::LeftOut;
pub(crate) use toolchain::Toolchain;
