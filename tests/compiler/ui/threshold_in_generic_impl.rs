// Several errors, of which one names the fix.
//~ put `#[auto_box]` on the impl block or trait, or write `#[auto_box(always)]`
struct Pool<T>(T);

impl<T> Pool<T> {
    #[future_size::auto_box]
    async fn close(self) {}
}

fn main() {}
