//! A size as users write it.

use std::str::FromStr;

/// The value of every flag that takes BYTES: `4096`, `64KiB` or `2MiB`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bytes(pub u64);

impl FromStr for Bytes {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Bytes, Self::Err> {
        let bytes = parse_size::parse_size(text).map(Bytes);
        bytes.or(Err("expected a size such as 4096, 64KiB or 2MiB"))
    }
}

impl From<Bytes> for u64 {
    fn from(bytes: Bytes) -> u64 {
        bytes.0
    }
}
