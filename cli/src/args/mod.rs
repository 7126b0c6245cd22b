//! What the commands' flags have in common. A command's own flags are in its file.

mod bytes;
mod cargo;

pub(crate) use bytes::Bytes;
pub(crate) use cargo::CargoArgs;

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub(crate) enum Format {
    /// For people
    #[default]
    Text,
    /// For programs
    Json,
    /// A state diagram; for `explain`
    Mermaid,
    /// Annotations on a pull request; for `check` and `stack`
    Github,
}
