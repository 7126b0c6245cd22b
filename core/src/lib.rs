#![doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
#![no_std]
#![deny(unsafe_code)]
#![warn(missing_docs)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod budget;
#[allow(unsafe_code)]
mod compact;
#[cfg(feature = "alloc")]
#[allow(unsafe_code)]
mod heap;
mod inference;
mod measure;
mod message;
#[cfg(feature = "alloc")]
mod threshold;

#[cfg(feature = "alloc")]
pub use future_size_macros::auto_box;
#[cfg(not(feature = "alloc"))]
pub use future_size_macros::auto_box_without_alloc as auto_box;
pub use future_size_macros::{compact, size_budget};
#[cfg(feature = "alloc")]
pub use heap::{Boxed, boxed, clear_thread_cache};
pub use measure::{ReturnsFuture, size_of_future};

/// What generated code calls. Not public API.
#[doc(hidden)]
pub mod __private {
    pub use crate::budget::{Checked, check, lower};
    pub use crate::compact::{Arguments, Choice, Compact, Staging, Trial};
    pub use crate::inference::{Expected, Implying, Never, Output, Same, any, confirm};
    pub use crate::measure::by_arity::*;
    #[cfg(feature = "alloc")]
    pub use crate::{
        heap::{Inline, always, pin_box},
        threshold::{
            BOX_SIZE, DEFAULT_THRESHOLD, DYN_SIZE, Oversized, Placement, is_oversized,
            returned_size,
        },
    };
    #[cfg(feature = "alloc")]
    pub use alloc::boxed::Box;
}
