use future_size::*;

#[auto_box(always)]
pub async fn always((left, _): (u8, String)) -> u8 {
    left
}

#[auto_box(inline = 64)]
pub async fn inline<T>(value: T) -> T {
    value
}

#[auto_box(dyn)]
pub async fn erased(left: &u8, right: &u8) -> u8 {
    left + right
}

#[auto_box(always)]
pub fn returning(id: u8) -> impl Future<Output = u8> {
    async move { id }
}
