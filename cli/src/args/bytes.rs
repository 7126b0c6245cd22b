//! A size as users write it.

use std::str::FromStr;

use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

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

/// In the settings it is a number or a string.
impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Bytes, D::Error> {
        let text = match Value::deserialize(deserializer)? {
            Value::String(text) => text,
            other => other.to_string(),
        };
        text.parse().map_err(de::Error::custom)
    }
}

impl From<Bytes> for u64 {
    fn from(bytes: Bytes) -> u64 {
        bytes.0
    }
}
