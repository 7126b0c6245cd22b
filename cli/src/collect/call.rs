//! A call of the compiler, as cargo made it.

use std::cell::RefCell;
use std::ffi::OsString;
use std::io::{self, Write};
use std::process::Command;

use tempfile::{NamedTempFile, TempPath};

use super::flags::with_path;

pub(super) struct Call {
    /// The compiler, or the user's wrapper with the compiler as the first of `args`.
    pub program: OsString,
    /// With the lines of each `@file` in its place.
    pub args: Vec<OsString>,
    original: Vec<OsString>,
    /// They must outlive the commands that name them.
    argfiles: RefCell<Vec<TempPath>>,
}

impl Call {
    pub(super) fn new(program: OsString, original: Vec<OsString>) -> io::Result<Call> {
        let mut args = Vec::new();
        for arg in &original {
            match arg.to_str().and_then(|arg| arg.strip_prefix('@')) {
                Some(file) => args.extend(fs_err::read_to_string(file)?.lines().map(Into::into)),
                None => args.push(arg.clone()),
            }
        }
        Ok(Call {
            program,
            args,
            original,
            argfiles: RefCell::default(),
        })
    }

    pub(super) fn unchanged(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.original);
        command
    }

    /// The call with other arguments. They go in a file if cargo's did, or if they might not fit.
    pub(super) fn with(&self, args: &[OsString]) -> io::Result<Command> {
        /// Windows takes 32767 characters, with quotes and spaces.
        const LONGEST_LINE: usize = 24_000;

        let mut command = Command::new(&self.program);
        let length: usize = args.iter().map(|arg| arg.len() + 3).sum();
        if self.args == self.original && length <= LONGEST_LINE {
            command.args(args);
            return Ok(command);
        }
        let is_flag = |arg: &OsString| arg.as_encoded_bytes().starts_with(b"-");
        let (programs, flags) = args.split_at(args.iter().position(is_flag).unwrap_or(0));
        let mut file = NamedTempFile::new()?;
        let lines: Vec<_> = flags.iter().map(|arg| arg.as_encoded_bytes()).collect();
        file.write_all(&lines.join(&b'\n'))?;
        let argfile = with_path("@", file.path());
        command.args(programs).arg(argfile);
        self.argfiles.borrow_mut().push(file.into_temp_path());
        Ok(command)
    }
}
