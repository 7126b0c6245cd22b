//! Finds a piece of a text again after someone has changed the text.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

/// Where `piece` of `old` starts in `new`, if it is still whole: by lines, and within the lines
/// that changed by words and signs.
pub(super) fn moved(old: &str, piece: &Range<usize>, new: &str) -> Option<usize> {
    let lines = counterpart(old, piece, new, |c| c == '\n')?;
    let inside = piece.start - lines.old.start..piece.end - lines.old.start;
    let (old, new) = (&old[lines.old], &new[lines.new.clone()]);
    let words = counterpart(old, &inside, new, |c| !c.is_alphanumeric())?;
    let is_whole = old[words.old.clone()] == new[words.new.clone()];
    is_whole.then(|| lines.new.start + words.new.start + (inside.start - words.old.start))
}

/// Ranges of bytes that stand for each other.
struct Counterparts {
    old: Range<usize>,
    new: Range<usize>,
}

/// The least run of a diff's steps that covers `piece`, where each token ends with `is_end`.
fn counterpart(
    old: &str,
    piece: &Range<usize>,
    new: &str,
    is_end: fn(char) -> bool,
) -> Option<Counterparts> {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.split_inclusive(is_end)));
    let length = |tokens: &[&str]| tokens.iter().map(|token| token.len()).sum::<usize>();
    let bytes = |tokens: &[&str], range: Range<usize>| {
        length(&tokens[..range.start])..length(&tokens[..range.end])
    };
    let steps = capture_diff_slices(Algorithm::Myers, &old, &new).into_iter();
    let steps = steps
        .filter(|step| step.tag() != DiffTag::Insert)
        .map(|step| Counterparts {
            old: bytes(&old, step.old_range()),
            new: bytes(&new, step.new_range()),
        });
    let covering = steps.filter(|it| it.old.start < piece.end && piece.start < it.old.end);
    covering.reduce(|first, last| Counterparts {
        old: first.old.start..last.old.end,
        new: first.new.start..last.new.end,
    })
}

#[cfg(test)]
mod tests {
    use super::moved;

    #[test]
    fn a_piece_is_found_on_a_changed_line_unless_it_was_changed_itself() {
        let old = "first\nlet a = Box::pin(load(1)).await;\n";
        let piece = 14..23;
        for new in [old, "new\nfirst\nlet é = Box::pin(load(2)).await;\n"] {
            assert_eq!(moved(old, &piece, new), new.find("Box"), "{new}");
        }
        assert_eq!(moved(old, &piece, &old.replace("pin", "new")), None);
        assert_eq!(moved(old, &piece, "first\n"), None);
    }
}
