//! Looks into a printed type without parsing it.

pub(super) fn is_identifier(c: char) -> bool {
    c == '_' || c.is_ascii_alphanumeric() || !c.is_ascii()
}

/// The characters of `text` that no bracket in it encloses, other than the brackets themselves.
pub(super) fn top_level(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut depth = 0;
    text.char_indices().filter(move |(at, c)| {
        let is_arrow = text[..*at].ends_with('-');
        let is_top = depth == 0 && !is_arrow;
        depth += i64::from("<([{".contains(*c)) - i64::from(">)]}".contains(*c) && !is_arrow);
        is_top
    })
}

/// The name that a printed path ends in, before any generic arguments. It spares parsing the path.
pub(crate) fn last_name(path: &str) -> &str {
    let bytes = path.as_bytes();
    let mut depth = 0;
    let end = (0..bytes.len()).rfind(|at| {
        depth += i64::from(bytes[*at] == b'>' && !bytes[..*at].ends_with(b"-"));
        let is_outside = depth == 0 && bytes[*at] != b':';
        depth -= i64::from(bytes[*at] == b'<');
        is_outside
    });
    let path = path.get(..end.map_or(0, |end| end + 1)).unwrap_or_default();
    let path = path
        .rsplit_once('#')
        .filter(|(_, index)| index.parse::<u32>().is_ok())
        .map_or(path, |(path, _)| path);
    path.rsplit(|c| !is_identifier(c))
        .next()
        .unwrap_or_default()
}
