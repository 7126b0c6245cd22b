//! One buffer inflates every caller; one attribute fixes that; a budget keeps it fixed.

use future_size::{auto_box, size_budget};
use futures_lite::future::{block_on, yield_now};

/// The buffer is alive across an await, so it is part of the future.
async fn checksum(seed: u8) -> usize {
    let buffer = [seed; 100 * 1024];
    yield_now().await;
    buffer.iter().map(|&byte| usize::from(byte)).sum()
}

/// A caller holds the futures that it awaits.
async fn upload() -> usize {
    checksum(1).await
}

async fn serve() -> usize {
    upload().await
}

/// The same fns, with attributes.
mod fixed {
    use super::*;

    /// Over 2048 bytes, so callers get a box.
    #[auto_box]
    pub(super) async fn checksum(seed: u8) -> usize {
        let buffer = [seed; 100 * 1024];
        yield_now().await;
        buffer.iter().map(|&byte| usize::from(byte)).sum()
    }

    /// Small, so it is left as it is and allocates nothing.
    #[auto_box]
    pub(super) async fn ping() {
        yield_now().await;
    }

    pub(super) async fn upload() -> usize {
        checksum(1).await
    }

    /// Remove `#[auto_box]` from `checksum`, and this no longer compiles.
    #[size_budget(64)]
    pub(super) async fn serve() -> usize {
        upload().await
    }
}

fn main() {
    let rows = [
        (
            "checksum",
            size_of_val(&checksum(1)),
            size_of_val(&fixed::checksum(1)),
        ),
        (
            "upload",
            size_of_val(&upload()),
            size_of_val(&fixed::upload()),
        ),
        ("serve", size_of_val(&serve()), size_of_val(&fixed::serve())),
    ];
    println!("{:<10}{:>8}{:>18}", "bytes", "plain", "with #[auto_box]");
    for (name, plain, fixed) in rows {
        println!("{name:<10}{plain:>8}{fixed:>18}");
    }
    println!(
        "\n`ping` has #[auto_box] too, and stays unboxed at {} bytes.",
        size_of_val(&fixed::ping())
    );
    println!("#[size_budget(64)] on `serve` fails the build if it grows again.");
    assert_eq!(block_on(serve()), block_on(fixed::serve()));
}
