//! A driver without an allocator. Each wrapper and each level that a frame is handed down would
//! store it again; `#[compact]` stores it once, and a budget keeps the task that way.
//!
//! The `driver!` code uses `core` alone, as it would with `default-features = false`.

use futures_lite::future::block_on;

/// The same driver twice: once as it is, and once with an attribute on each fn.
macro_rules! driver {
    ($module:ident, #[$attribute:meta]) => {
        mod $module {
            use futures_lite::future::yield_now;

            pub(crate) struct Frame(pub(crate) [u8; 512]);

            #[$attribute]
            async fn transmit(frame: Frame) -> u32 {
                yield_now().await; // the radio is busy
                frame.0.iter().copied().map(u32::from).sum()
            }

            #[$attribute]
            async fn powered<F: Future>(work: F) -> F::Output {
                yield_now().await; // the oscillator settles
                work.await
            }

            #[$attribute]
            pub(crate) async fn send(frame: Frame) -> u32 {
                powered(transmit(frame)).await
            }
        }
    };
}

driver!(plain, #[cfg(all())]);
driver!(compact, #[future_size::compact]);

// In firmware this would stand beside `#[embassy_executor::task]`, and size the task's pool.
#[future_size::size_budget(600)]
async fn beacon() -> u32 {
    compact::send(compact::Frame([1; 512])).await
}

fn main() {
    let plain = plain::send(plain::Frame([1; 512]));
    println!("plain:   {:4} bytes", size_of_val(&plain));
    println!("compact: {:4} bytes", size_of_val(&beacon()));
    assert_eq!(block_on(plain), block_on(beacon()));
}
