//! Where futures are stored, and that the unsafe code which stores them is right.

mod cache;
mod compact;
mod placement;
mod stress;

use futures_lite::future::yield_now;
use std::hint::black_box;

#[global_allocator]
static ALLOCATOR: support::allocator::Checking = support::allocator::Checking;

/// A future of `N + 3` bytes that is pending once.
async fn holding<const N: usize>() {
    let buffer = [0u8; N];
    yield_now().await;
    black_box(&buffer);
}
