//! Reads a fn's own file, for what an attribute on it cannot see: the block around it, and the fn
//! as it was before other macros changed it. No other module touches the file system.

mod outline;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use proc_macro2::Span;

use crate::model::Function;
use outline::{Outline, Position};
pub(crate) use outline::{Scope, Written};

/// What changes when a file is saved.
type Version = (SystemTime, u64);

/// Each file is lexed once. An editor's macro server lives for hours, hence the version.
static OUTLINES: Mutex<BTreeMap<PathBuf, (Version, Outline)>> = Mutex::new(BTreeMap::new());

/// The fn as it is written, unless it is in no file: a doctest's is not, nor one that a procedural
/// macro made up.
pub(crate) fn written(function: &Function) -> Option<Written> {
    // Other macros keep the name's span, while a `macro_rules!` may get the name from its caller.
    at(function.span()).or_else(|| at(function.sig.fn_token.span))
}

fn at(span: Span) -> Option<Written> {
    let span = span.unwrap();
    let (line, column) = (span.line(), span.column());
    in_file(&span.local_file()?, Position { line, column })
}

fn in_file(path: &Path, position: Position) -> Option<Written> {
    let metadata = fs::metadata(path).ok()?;
    let version = (metadata.modified().ok()?, metadata.len());
    let mut outlines = OUTLINES.lock().ok()?;
    if outlines.get(path).is_none_or(|(seen, _)| *seen != version) {
        let outline = Outline::of(&fs::read_to_string(path).ok()?);
        outlines.insert(path.to_owned(), (version, outline));
    }
    outlines[path].1.at(position)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_is_noticed() {
        let path = std::env::temp_dir().join(format!("future-size-{}.rs", std::process::id()));
        let position = Position { line: 2, column: 1 };
        fs::write(&path, "mod m {\nfn f() {} }").unwrap();
        assert_eq!(in_file(&path, position).unwrap().scope, Scope::Free);
        fs::write(&path, "impl S {\nfn f() {} }").unwrap();
        let scope = in_file(&path, position).unwrap().scope;
        assert_eq!(scope, Scope::Block("impl S".into()));
        fs::remove_file(&path).unwrap();
        assert!(in_file(&path, position).is_none());
    }
}
