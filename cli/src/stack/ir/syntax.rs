//! The few pieces of LLVM's textual IR that we read.

use crate::stack::code::{Signature, hash};

/// `@global` or `%local`.
#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    /// With its sigil and any quotes.
    pub name: &'a str,
    pub before: &'a str,
    pub after: &'a str,
}

impl Value<'_> {
    pub(super) fn is_global(&self) -> bool {
        self.name.starts_with('@')
    }

    pub(super) fn is_called(&self) -> bool {
        self.after.starts_with('(')
    }

    /// Of a fn, where it is defined or called.
    pub(super) fn signature(&self) -> Signature {
        let arguments = fields(self.after).map(|argument| (first_type(argument), result(argument)));
        Signature(hash((last_type(self.before), Vec::from_iter(arguments))))
    }
}

/// The values that `text` names, outside its strings.
pub(super) fn values(text: &str) -> impl Iterator<Item = Value<'_>> {
    let bytes = text.as_bytes();
    let after_quote = |open: usize| Some(open + 2 + memchr::memchr(b'"', &bytes[open + 1..])?);
    let mut end = 0;
    std::iter::from_fn(move || {
        loop {
            let start = end + memchr::memchr3(b'@', b'%', b'"', &bytes[end..])?;
            if bytes[start] == b'"' {
                end = after_quote(start)?;
                continue;
            }
            let rest = &bytes[start + 1..];
            let is_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_.$-".contains(byte);
            end = match rest.first() {
                Some(b'"') => after_quote(start + 1)?,
                _ => start + 1 + rest.iter().take_while(is_name).count(),
            };
            return Some(Value {
                name: &text[start..end],
                before: &text[..start],
                after: &text[end..],
            });
        }
    })
}

/// A name without its sigil and quotes.
pub(super) fn bare(name: &str) -> &str {
    name[1..].trim_matches('"')
}

/// The members of the list whose bracket `text` starts with.
pub(super) fn fields(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text.get(1..);
    std::iter::from_fn(move || {
        let text = rest?;
        let (field, tail) = text.split_at(end_of_group(text, b','));
        rest = tail.strip_prefix(',');
        Some(field.trim()).filter(|field| !field.is_empty())
    })
}

/// Where `stop` or a closing bracket first stands outside all brackets and strings.
fn end_of_group(text: &str, stop: u8) -> usize {
    let (mut depth, mut is_quoted) = (0, false);
    let end = text.bytes().position(|byte| {
        match byte {
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b')' | b']' | b'}' | b'>' => depth -= 1,
            _ => {}
        }
        depth < 0 || (depth == 0 && !is_quoted && byte == stop)
    });
    end.unwrap_or(text.len())
}

pub(super) fn first_type(text: &str) -> &str {
    &text[..end_of_group(text, b' ')]
}

fn last_type(text: &str) -> &str {
    let text = text.trim_end();
    let start = match text.ends_with(['}', ']', '>']) {
        true => text.rfind(['{', '[', '<']),
        false => text.rfind(' '),
    };
    &text[start.unwrap_or(0)..]
}

/// The size of the result that is written through `argument`.
pub(super) fn result(argument: &str) -> Option<u64> {
    number_after(argument, " sret([")
}

pub(super) fn number_after<N: std::str::FromStr>(text: &str, prefix: &str) -> Option<N> {
    let start = text.find(prefix)? + prefix.len();
    let digits = text[start..].bytes().take_while(u8::is_ascii_digit).count();
    text[start..start + digits].parse().ok()
}

/// The string that follows `prefix`, which ends in its opening quote.
pub(super) fn string_after<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    Some(text.split_once(prefix)?.1.split_once('"')?.0)
}

/// LLVM writes a backslash as two, and any other special byte as `\` and two hex digits.
pub(super) fn unescape(text: &str) -> String {
    let mut bytes = Vec::new();
    let mut rest = text;
    while let Some((plain, escape)) = rest.split_once('\\') {
        let code = escape.get(..2).map(|hex| u8::from_str_radix(hex, 16));
        let (byte, length) = code.and_then(Result::ok).map_or((b'\\', 1), |b| (b, 2));
        bytes.extend(plain.bytes().chain([byte]));
        rest = escape.get(length..).unwrap_or_default();
    }
    bytes.extend(rest.bytes());
    String::from_utf8_lossy(&bytes).into_owned()
}
