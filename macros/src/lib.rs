//! The attributes of `future-size`.
