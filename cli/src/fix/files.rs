//! Puts edits on disk for a trial, and takes them back unless they are kept: after an error, a
//! panic or Ctrl-C too.

use std::io::Write;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;

use super::patch::{Patch, Patches};
use crate::render::text::{ERROR, paint};

pub(super) struct Files {
    /// What is on disk. `None` once it is kept.
    written: Arc<Mutex<Option<Patches>>>,
}

impl Files {
    pub(super) fn new() -> Result<Files> {
        let written = Arc::new(Mutex::new(Some(Patches::new())));
        let shared = written.clone();
        let interrupt = move || {
            // The lock is held to the end, so that nothing more is written.
            if let Some(written) = &mut *lock(&shared) {
                take_back(written);
                anstream::eprintln!("{}: interrupted; no edit is kept", paint(ERROR, "error"));
                std::process::exit(crate::COULD_NOT_MEASURE.into());
            }
        };
        ctrlc::set_handler(interrupt).context("cannot watch for Ctrl-C")?;
        Ok(Files { written })
    }

    /// Makes `patches` the only edits on disk.
    pub(super) fn write(&self, patches: &Patches) -> Result<()> {
        let mut guard = lock(&self.written);
        let written = guard.get_or_insert_default();
        ensure_unchanged(written.iter().map(|(path, patch)| (&**path, &*patch.text)))?;
        let new = patches
            .iter()
            .filter(|(path, _)| !written.contains_key(*path));
        ensure_unchanged(new.map(|(path, patch)| (&**path, &*patch.original)))?;

        for (path, patch) in written.clone() {
            if !patches.contains_key(&path) {
                replace(&path, &patch.original)?;
                written.remove(&path);
            }
        }
        for (path, patch) in patches {
            if written.get(path).is_none_or(|old| old.text != patch.text) {
                replace(path, &patch.text)?;
                written.insert(path.clone(), patch.clone());
            }
        }
        Ok(())
    }

    pub(super) fn keep(self, patches: &Patches) -> Result<()> {
        self.write(patches)?;
        *lock(&self.written) = None;
        Ok(())
    }
}

impl Drop for Files {
    fn drop(&mut self) {
        lock(&self.written).iter_mut().for_each(take_back);
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn ensure_unchanged<'a>(files: impl Iterator<Item = (&'a Path, &'a str)>) -> Result<()> {
    for (path, expected) in files {
        ensure!(
            fs_err::read(path)? == expected.as_bytes(),
            "{} was changed while `fix` ran; that change is kept, and none of ours",
            path.display()
        );
    }
    Ok(())
}

fn take_back(written: &mut Patches) {
    let restore = |path: &Path, patch: &Patch| {
        let now = fs_err::read_to_string(path)?;
        replace(path, &patch.taken_out_of(&now))
    };
    for (path, patch) in std::mem::take(written) {
        if let Err(error) = restore(&path, &patch) {
            anstream::eprintln!(
                "{}: cannot take back an edit: {error:#}",
                paint(ERROR, "error")
            );
        }
    }
}

fn replace(path: &Path, text: &str) -> Result<()> {
    let write = || {
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(text.as_bytes())?;
        file.commit()
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
