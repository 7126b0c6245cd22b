use future_size::*;

#[compact]
pub async fn generic<F: Future>(inner: F, limit: u8) -> (F::Output, u8) {
    (inner.await, limit)
}

pub struct Config([u8; 4096]);

impl Config {
    #[compact]
    pub async fn measured(self) -> usize {
        self.0.len()
    }
}

#[compact]
pub async fn light(path: &str) -> usize {
    path.len()
}
