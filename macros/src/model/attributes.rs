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

/// Whether it is like `#[rstest]` or embassy's `main`, which need `async`, and may take the body
/// away from the fn's other attributes.
pub(crate) fn is_entry_point(attribute: &Attribute) -> bool {
    let name = last_name(attribute);
    let is_sign = |word: &str| matches!(word, "main" | "test" | "rstest" | "task");
    name.split('_').any(is_sign) && !keeps_attributes_with_the_body(attribute, &name)
}

fn keeps_attributes_with_the_body(attribute: &Attribute, name: &str) -> bool {
    let root = attribute.path().segments.first();
    let root = root.map(|root| root.ident.to_string()).unwrap_or_default();
    matches!(
        (&*root, name),
        ("tokio", "main" | "test") | ("embassy_executor" | "task", "task")
    )
}
