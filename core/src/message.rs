//! The text of a budget's error. `format!` is not available to constants.

/// A longer path is cut, so that the figures and the advice always fit.
const LONGEST_PATH: usize = 400;

pub(crate) struct Message {
    bytes: [u8; 2 * LONGEST_PATH + 256],
    len: usize,
}

impl Message {
    pub(crate) const fn overrun(size: usize, budget: usize, function: &str, advice: &str) -> Self {
        let mut message = Self {
            bytes: [0; 2 * LONGEST_PATH + 256],
            len: 0,
        };
        let function = function.as_bytes();
        if function.is_empty() {
            message.push(b"this future is ");
        } else {
            message.push(b"the future of `");
            message.push(shortened(function));
            message.push(b"` is ");
        }
        message.push_number(size);
        message.push(b" bytes, ");
        message.push_number(size - budget);
        message.push(b" over its budget of ");
        message.push_number(budget);
        message.push(b"; shrink it, ");
        if !advice.is_empty() {
            message.push(shortened(advice.as_bytes()));
        } else if function.is_empty() {
            message.push(b"wrap it in `future_size::boxed`, or run `cargo future-size`");
        } else {
            message.push(b"add #[compact] or #[auto_box], or run `cargo future-size explain ");
            message.push(shortened(last_name(function)));
            message.push(b"`");
        }
        message
    }

    pub(crate) const fn as_str(&self) -> &str {
        match core::str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => text,
            Err(_) => unreachable!(),
        }
    }

    const fn push(&mut self, mut text: &[u8]) {
        while let [byte, rest @ ..] = text {
            self.bytes[self.len] = *byte;
            self.len += 1;
            text = rest;
        }
    }

    const fn push_number(&mut self, number: usize) {
        if number >= 10 {
            self.push_number(number / 10);
        }
        self.push(&[b'0' + (number % 10) as u8]);
    }
}

/// At most [`LONGEST_PATH`] bytes of `text`, cut between two characters.
const fn shortened(text: &[u8]) -> &[u8] {
    if text.len() <= LONGEST_PATH {
        return text;
    }
    let mut end = LONGEST_PATH;
    while text[end] & 0b1100_0000 == 0b1000_0000 {
        end -= 1;
    }
    text.split_at(end).0
}

/// `get` for `Client::get::<u8>`: a shell would read the angle brackets as redirections.
const fn last_name(path: &[u8]) -> &[u8] {
    let (mut start, mut end, mut at, mut depth) = (0, 0, 0, 0);
    while at < path.len() {
        match path[at] {
            b'<' | b'(' => depth += 1,
            b'>' if at > 0 && path[at - 1] == b'-' => {}
            b'>' | b')' => depth -= 1,
            b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'_' | 0x80.. if depth == 0 => {
                if end != at {
                    start = at;
                }
                end = at + 1;
            }
            _ => {}
        }
        at += 1;
    }
    path.split_at(end).0.split_at(start).1
}

#[cfg(test)]
mod tests {
    extern crate std;
    use super::*;

    #[test]
    fn the_command_holds_a_bare_name() {
        for path in [
            "get",
            "r#get",
            "Client::get::<u8>",
            "<Client<u8> as Fetch>::get",
            "get :: < fn() -> u8, (A, B) >",
        ] {
            let message = Message::overrun(2, 1, path, "");
            assert!(message.as_str().ends_with("explain get`"), "{path}");
        }
    }

    #[test]
    fn a_long_name_is_cut_between_characters() {
        let name = std::format!("a{}", "é".repeat(1000));
        let message = Message::overrun(usize::MAX, usize::MAX / 2, &name, "");
        assert!(message.as_str().contains(" over its budget of "));
        assert!(message.as_str().ends_with("é`"));
    }
}
