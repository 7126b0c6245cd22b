//! An explanation as a Mermaid state diagram.

use super::text::{Names, abbreviate};
use super::wording;
use crate::analysis::explain::Explanation;
use crate::model::Program;

pub(crate) fn render(program: &Program, explanation: &Explanation) -> Vec<String> {
    let future = explanation.future;
    let name = escape(&Names::of(program).full(&future.name));
    let mut lines = vec![
        "stateDiagram-v2".to_owned(),
        "    classDef largest stroke:#d33,stroke-width:3px".to_owned(),
    ];
    let mut previous = "[*]".to_owned();
    for (index, state) in explanation.states.iter().map(|it| &it.contents).enumerate() {
        let id = format!("s{index}");
        // In quotes, the colon of `file:line` can stay as it is.
        let title = escape(&wording::state_title(state, program, future)).replace("#58;", ":");
        let mark = if state.is_largest {
            ", the largest"
        } else {
            ""
        };
        lines.push(format!(
            "    state \"{title}, {} bytes{mark}\" as {id}",
            state.size
        ));
        for part in &state.parts {
            let ty = abbreviate(&part.slot.type_name().unwrap_or_default());
            let text = format!("{} {} {ty}", part.slot.size, wording::part_name(part));
            lines.push(format!("    {id} : {}", escape(text.trim_end())));
        }
        lines.push(format!(
            "    {id} : {} {}",
            state.overhead,
            wording::OVERHEAD
        ));
        lines.push(match index {
            0 => format!("    {previous} --> {id} : {name}, {} bytes", future.size),
            _ => format!("    {previous} --> {id}"),
        });
        if state.is_largest {
            lines.push(format!("    class {id} largest"));
        }
        previous = id;
    }
    lines.push(format!("    {previous} --> [*]"));
    lines
}

/// Writes as an entity each character that Mermaid, Markdown or HTML could take for syntax.
pub(super) fn escape(text: &str) -> String {
    let mut escaped = String::new();
    let mut previous = ' ';
    for c in text.chars() {
        // Only inside a word is an underscore not emphasis, and `direction TB` is a statement.
        let is_safe = c.is_alphanumeric()
            || "(),./".contains(c)
            || (c == '_' && previous.is_alphanumeric())
            || (c == ' ' && !escaped.to_lowercase().ends_with("direction"));
        match is_safe {
            true => escaped.push(c),
            false => escaped += &format!("#{};", u32::from(c)),
        }
        previous = c;
    }
    escaped
}
