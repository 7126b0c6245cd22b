//! The time of a call and of a spawn beside the peers', with mimalloc.

mod suite;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    suite::run("mimalloc");
}
