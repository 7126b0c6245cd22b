#[future_size::auto_box(always)]
async fn typing(text: String) -> usize {
    //~ unexpected token: `;`
    text.;
    0
}

// The fn has expanded all the same: a plain `async fn` would be larger.
fn main() {
    const { assert!(future_size::size_of_future(&typing) == size_of::<usize>()) };
}
