//! An attribute on a fn acts as it would on the fn's block.

use future_size::auto_box;
use futures_lite::future::block_on;

const POINTER: usize = size_of::<usize>();

trait Store {
    async fn small(self) -> u8;
    async fn large(self, page: [u8; 4096]) -> u8;
}

#[test]
fn a_threshold_on_a_trait_impls_method_decides_by_size() {
    #[derive(Clone, Copy)]
    struct Disk<'a>(&'a u8);
    impl Disk<'_> {
        #[auto_box]
        async fn small(self, _: [u8; 4096]) {}
    }
    impl Store for Disk<'_> {
        #[auto_box]
        async fn small(self) -> u8 {
            *self.0
        }
        #[auto_box]
        async fn large(self, page: [u8; 4096]) -> u8 {
            page[0]
        }
    }
    let disk = Disk(&1);
    assert_eq!(size_of_val(&Store::small(disk)), 2 * POINTER);
    assert_eq!(size_of_val(&disk.small([0; 4096])), POINTER);
    assert_eq!(size_of_val(&disk.large([0; 4096])), POINTER);
    assert_eq!(
        block_on(Store::small(disk)) + block_on(disk.large([2; 4096])),
        3
    );
}

#[test]
fn a_threshold_boxes_in_a_generic_impl_and_in_a_trait() {
    struct Pool<Connection>(Connection);
    impl<Connection> Pool<Connection> {
        #[auto_box]
        async fn open(connection: Connection) -> Pool<Connection> {
            Pool(connection)
        }
    }
    trait Greet {
        #[auto_box]
        async fn greet() {}
    }
    impl Greet for () {}
    assert_eq!(size_of_val(&Pool::open(())), POINTER);
    assert_eq!(size_of_val(&<()>::greet()), POINTER);
}

#[test]
fn an_associated_fn_that_calls_a_free_namesake_is_not_recursive() {
    async fn connect() {}
    struct Client;
    impl Client {
        #[auto_box]
        async fn connect() {
            connect().await;
        }
    }
    assert_eq!(size_of_val(&Client::connect()), 2);
}

#[test]
fn a_macros_method_is_measured_in_a_plain_impl_and_boxed_in_any_other() {
    macro_rules! plain {
        () => {
            #[auto_box]
            async fn small(self) {}
        };
    }
    macro_rules! anywhere {
        () => {
            #[auto_box]
            async fn small(self) -> u8 {
                1
            }
            #[auto_box]
            async fn large(self, page: [u8; 4096]) -> u8 {
                page[0]
            }
        };
    }
    struct Plain;
    impl Plain {
        plain!();
    }
    impl Store for Plain {
        anywhere!();
    }
    assert_eq!(size_of_val(&Plain.small()), 1);
    assert_eq!(size_of_val(&Store::small(Plain)), POINTER);
    assert_eq!(block_on(Plain.large([2; 4096])), 2);
}
