use std::pin::Pin;
use std::rc::Rc;

use futures_lite::future::{block_on, yield_now};

struct Node(String, Option<Box<Node>>);

fn node(text: &str) -> Node {
    Node(text.to_owned(), None)
}

macro_rules! methods {
    ($each:ident) => {
        $each! { async fn exclaimed(mut self) -> Self { self.0.push('!'); self } }
        $each! { async fn text(self: Box<Self>) -> String { yield_now().await; self.0 } }
        $each! { async fn owners(self: Rc<Self>) -> usize { Rc::strong_count(&self) } }
        $each! { async fn strip(self: &Rc<Self>, prefix: &str) -> &str { &self.0[prefix.len()..] } }
        $each! { async fn field(self: Pin<&mut Self>, _: &u8) -> &mut String { &mut self.get_mut().0 } }
        $each! { async fn empty() -> Self { Self(String::new(), None) } }
        $each! {
            async fn last(mut self: &Self) -> &str {
                while let Some(next) = &self.1 {
                    yield_now().await;
                    self = next;
                }
                &self.0
            }
        }
    };
}

impl Node {
    methods!(annotated);
}

#[test]
fn every_kind_of_receiver_works() {
    assert_eq!(block_on(node("a").exclaimed()).0, "a!");
    assert_eq!(block_on(Box::new(node("b")).text()), "b");
    let shared = Rc::new(node("xy"));
    assert_eq!(block_on(shared.clone().owners()), 2);
    let rest = block_on(shared.strip(&String::from("x")));
    assert_eq!(rest, "y");
    let mut list = Node("head".into(), Some(Box::new(block_on(Node::empty()))));
    block_on(Pin::new(&mut list).field(&0)).push('s');
    assert_eq!((list.0.as_str(), block_on(list.last())), ("heads", ""));
}

#[test]
fn an_impl_may_have_lifetimes() {
    struct View<'a>(&'a str);
    impl<'a> View<'a> {
        annotated!(async fn open(text: &'a str) -> View<'a> { View(text.trim()) });
        annotated!(async fn text(&self) -> &'a str { self.0 });
        annotated!(async fn size() -> usize { size_of::<&'a u8>() });
    }
    annotated! {
        impl View<'_> {
            async fn len(self) -> usize { self.0.len() }
        }
    }
    let text = String::from(" ab ");
    let view = block_on(View::open(&text));
    assert_eq!((block_on(view.text()), block_on(view.len())), ("ab", 2));
    assert_eq!(block_on(View::size()), size_of::<usize>());
}

#[test]
fn a_generic_impl_may_hold_short_borrows() {
    struct Pool<Conn, const N: usize>([Conn; N]);
    annotated! {
        impl<Conn: Copy, const N: usize> Pool<Conn, N> {
            async fn open(connection: Conn) -> Pool<Conn, N> { Pool([connection; N]) }
            async fn swap(&mut self, new: Conn) -> Conn { std::mem::replace(&mut self.0[0], new) }
        }
    }
    let text = String::from("ab");
    let mut pool = block_on(Pool::<_, 2>::open(&text[..1]));
    assert_eq!(block_on(pool.swap(&text[1..])), "a");
    assert_eq!(pool.0, ["b", "a"]);
}

#[test]
fn an_unsized_type_may_have_methods() {
    trait Shape {
        fn sides(&self) -> u8;
    }
    impl Shape for u8 {
        fn sides(&self) -> u8 {
            *self
        }
    }
    annotated! {
        impl dyn Shape + '_ {
            async fn corners(&self) -> u8 { self.sides() }
        }
    }
    assert_eq!(block_on((&3u8 as &dyn Shape).corners()), 3);
}

#[test]
fn a_receiver_may_borrow_for_its_impls_lifetime() {
    struct Text<'a>(&'a str);
    impl<'a> Text<'a> {
        annotated! {
            #[allow(warnings)] // Against this elision, under a name that varies by compiler.
            async fn get(self: Pin<&'a Self>, _: &str) -> &str { self.0 }
        }
    }
    let text = Text("a");
    let kept = block_on(Pin::new(&text).get(&String::from("b")));
    assert_eq!(kept, "a");
}
