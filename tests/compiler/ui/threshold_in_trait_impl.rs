// Several errors, of which one names the fix.
//~ put_auto_box_on_the_impl_block_or_write_always
trait Service {
    async fn call(&self);
}

impl Service for u8 {
    #[future_size::auto_box]
    async fn call(&self) {}
}

fn main() {}
