//! What an async fn's state machine holds. Each fn here handles one or two 1000-byte buffers.

use std::hint::black_box;

use futures_lite::future::yield_now;

async fn used_after_the_await() -> u8 {
    let buffer = [0u8; 1000];
    yield_now().await;
    buffer[0]
}

/// The compiler does not track where a borrow went, so the buffer stays to the end of its scope.
async fn only_borrowed_before_it() -> usize {
    let buffer = [0u8; 1000];
    let length = buffer.len();
    yield_now().await;
    length
}

async fn closed_in_a_block() -> usize {
    let length = {
        let buffer = [0u8; 1000];
        buffer.len()
    };
    yield_now().await;
    length
}

/// The two futures are never alive at once.
async fn two_awaits_in_sequence() -> u8 {
    let first = used_after_the_await().await;
    first + used_after_the_await().await
}

/// One copy waits for the first poll, and another is the body's own.
async fn large_argument(buffer: [u8; 1000]) {
    yield_now().await;
    black_box(&buffer);
}

fn main() {
    let show = |size: usize, lesson: &str| println!("{size:>5} bytes  {lesson}");
    show(
        size_of_val(&used_after_the_await()),
        "a local used after an await is kept",
    );
    show(
        size_of_val(&only_borrowed_before_it()),
        "so is one that was only borrowed before it",
    );
    show(
        size_of_val(&closed_in_a_block()),
        "one closed in a block is not",
    );
    show(
        size_of_val(&two_awaits_in_sequence()),
        "sequential awaits share their room",
    );
    show(
        size_of_val(&large_argument([0; 1000])),
        "a large argument is stored twice",
    );
}
