#![allow(async_fn_in_trait)]

pub trait Service {
    async fn serve(&self, input: u64) -> u64;
}

macro_rules! body {
    ($value:expr) => {{
        let mut buffer = [$value; 16];
        std::hint::black_box(&mut buffer);
        futures_lite::future::yield_now().await;
        buffer[3] + $value
    }};
}

macro_rules! form {
    ($module:ident, $attribute:meta) => {
        pub mod $module {
            #[$attribute]
            pub async fn free(input: u64, step: &u64) -> u64 {
                body!(input + *step)
            }

            pub struct Client(pub u64);

            impl Client {
                #[$attribute]
                pub async fn method(&self, input: u64) -> u64 {
                    body!(input + self.0)
                }
            }

            #[$attribute]
            impl super::Service for Client {
                async fn serve(&self, input: u64) -> u64 {
                    body!(input + self.0)
                }
            }
        }
    };
}

form!(plain, cfg(all()));
form!(size_budget, future_size::size_budget(2048));
form!(auto_box, future_size::auto_box);
