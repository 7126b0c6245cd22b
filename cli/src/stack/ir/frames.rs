//! The frame sizes in LLVM's remarks.

use std::collections::HashMap;

use super::syntax::number_after;

/// Each fn's frame in bytes, by its mangled name.
#[derive(Default)]
pub(crate) struct Frames(HashMap<String, u64>);

impl Frames {
    /// A remark is a YAML document in which the fn's name comes before its size.
    pub(crate) fn read(&mut self, remarks: &str) {
        let mut function = "";
        for line in remarks.lines() {
            if let Some(name) = line.strip_prefix("Function:") {
                function = name.trim().trim_matches(['\'', '"']);
            } else if let Some(size) = line.strip_prefix("  - NumStackBytes:")
                && let Some(size) = number_after(size, "'")
            {
                // Each codegen unit has its own copy of an inline fn.
                let largest = self.0.entry(function.to_owned()).or_default();
                *largest = (*largest).max(size);
            }
        }
    }

    pub(super) fn of(&self, mangled: &str) -> Option<u64> {
        self.0.get(mangled).copied()
    }

    /// Those of the allocator's shims aside, which the compiler writes without optimiser passes.
    pub(super) fn are_any(&self) -> bool {
        self.0
            .keys()
            .any(|name| !name.contains("__rust_") && !name.contains("__rg_"))
    }
}
