//! What the other attributes on a fn do.

use syn::Attribute;

/// `instrument` for `#[tracing::instrument(..)]`.
pub(crate) fn last_name(attribute: &Attribute) -> String {
    let last = attribute.path().segments.last();
    last.map(|last| last.ident.to_string()).unwrap_or_default()
}

pub(crate) fn is_lint_level(attribute: &Attribute) -> bool {
    let levels = ["allow", "warn", "deny", "forbid", "expect"];
    levels.iter().any(|level| attribute.path().is_ident(level))
}

/// Whether it is known not to rewrite the fn. Missing one costs only a little compile time.
pub(crate) fn is_inert(attribute: &Attribute) -> bool {
    let built_in = ["doc", "inline", "cold", "must_use", "deprecated", "cfg"];
    built_in.iter().any(|name| attribute.path().is_ident(name)) || is_lint_level(attribute)
}

/// Whether it is like `#[tokio::main]` or `#[tokio::test]`, which need `async` and remove it.
pub(crate) fn is_entry_point(attribute: &Attribute) -> bool {
    let name = last_name(attribute);
    let is_sign = |word: &str| matches!(word, "main" | "test" | "rstest" | "task");
    name.split('_').any(is_sign)
}
