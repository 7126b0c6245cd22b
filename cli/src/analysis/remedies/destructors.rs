//! Which types may be dropped earlier or later without the program noticing.

use crate::analysis::advisor::Advisor;
use crate::model::Future;
use crate::ty::{Path, Piece, Segment, Type};

/// The standard types that only free memory, and drop what their arguments are. `Rc` and `Arc`
/// are not among them, as their counts can be watched.
pub(crate) const CONTAINERS: [&str; 19] = [
    "BTreeMap",
    "BTreeSet",
    "BinaryHeap",
    "Box",
    "CString",
    "Cow",
    "Duration",
    "Global",
    "HashMap",
    "HashSet",
    "Instant",
    "Option",
    "OsString",
    "PathBuf",
    "RandomState",
    "Result",
    "String",
    "Vec",
    "VecDeque",
];

pub(crate) const PRIMITIVES: [&str; 17] = [
    "bool", "char", "f32", "f64", "i128", "i16", "i32", "i64", "i8", "isize", "str", "u128", "u16",
    "u32", "u64", "u8", "usize",
];

impl Advisor<'_> {
    /// Whether dropping a `ty` of the fn `owner` is known to do no more than free memory.
    pub(super) fn only_frees_memory(&self, owner: &Future, ty: &Type) -> bool {
        let is_harmless = |ty: &Type| self.only_frees_memory(owner, ty);
        match &ty.0[..] {
            [Piece::Text(text), ..] => text.starts_with('&'),
            [Piece::Tuple(members)] => members.iter().all(is_harmless),
            [Piece::Array { element, .. }] => is_harmless(element),
            [Piece::Path(path)] => {
                path.arguments().iter().all(is_harmless)
                    && (is_standard(path) || self.code.is_plain_data(owner, path))
            }
            _ => false,
        }
    }
}

fn is_standard(path: &Path) -> bool {
    let names: Option<Vec<_>> = path.0.iter().map(Segment::name).collect();
    match names.as_deref() {
        Some([name]) => PRIMITIVES.contains(name),
        Some(["std" | "core" | "alloc", .., name]) => CONTAINERS.contains(name),
        _ => false,
    }
}
