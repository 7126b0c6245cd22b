use future_size::*;

#[size_budget(2048)]
pub async fn free(path: &str) -> usize {
    path.len()
}

#[size_budget(2048)]
pub async fn generic<T>(value: T) -> T {
    value
}

#[size_budget(2048)]
pub fn returning(id: u8) -> impl Future<Output = u8> {
    async move { id }
}

pub struct Parser<'a>(&'a str);

impl<'a> Parser<'a> {
    #[size_budget(2048)]
    pub async fn method(&self) -> &'a str {
        self.0
    }
}

macro_rules! method {
    () => {
        #[size_budget(2048)]
        pub async fn unreadable(&self) {}
    };
}

impl Parser<'_> {
    method!();
}
