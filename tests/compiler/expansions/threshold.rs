use future_size::*;

#[auto_box]
pub async fn free(path: &str) -> usize {
    path.len()
}

pub struct Parser<'a>(&'a str);

impl<'a> Parser<'a> {
    #[auto_box(512)]
    pub async fn method(&self) -> &'a str {
        self.0
    }
}

pub trait Job {
    fn run(&self, id: u8) -> impl Future<Output = u8>;
}

impl Job for Parser<'_> {
    #[auto_box]
    #[size_budget(512)]
    async fn run(&self, id: u8) -> u8 {
        id
    }
}
