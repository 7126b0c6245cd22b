use std::hint::black_box;
use std::mem::MaybeUninit;

use quiet_heap::{call, nanoseconds};

macro_rules! hold {
    ($name:ident, $attribute:meta, $bytes:literal) => {
        #[$attribute]
        async fn $name(input: u32) -> u32 {
            let mut buffer = MaybeUninit::<[u8; $bytes]>::uninit();
            black_box(&mut buffer);
            futures_lite::future::yield_now().await;
            black_box(&buffer);
            input
        }
    };
}

macro_rules! repeat {
    ($future:expr) => {
        |count| (0..count).for_each(|_| call!($future))
    };
}

macro_rules! rows {
    ($($bytes:literal)*) => {$({
        hold!(plain, cfg(all()), $bytes);
        hold!(auto, future_size::auto_box, $bytes);
        let [plain, auto, peer] = nanoseconds(&[
            repeat!(plain(black_box(1))),
            repeat!(auto(black_box(1))),
            repeat!(Box::pin(plain(black_box(1)))),
        ])[..] else { unreachable!() };
        let (cost, lead) = (auto / plain, peer / auto);
        println!("| {} | {plain:.1} | {auto:.1} | {peer:.1} | {cost:.2} | {lead:.1} |", $bytes);
    })*};
}

fn main() {
    println!(
        "| bytes | plain (ns) | auto_box | Box::pin | auto_box / plain | Box::pin / auto_box |"
    );
    println!("|--:|--:|--:|--:|--:|--:|");
    rows!(2500 4100 7000 13_000 33_000 57_000 90_000);
}
