#![allow(warnings)]

struct Pool<T>(T);

impl<T> Pool<T> {
    // Its size does not depend on `T`, which rustc would let pass with a warning.
    //~ put it on the impl block or trait, or write `#[auto_box(always)]`
    #[future_size::auto_box]
    async fn peek(&self) {}
}

fn main() {}
