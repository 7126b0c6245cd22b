//! The time of a call and of a spawn beside the peers', with the system allocator.

mod suite;

fn main() {
    suite::run("system");
}
