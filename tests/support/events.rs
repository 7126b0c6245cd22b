//! Records what happens on this thread, in order.

use std::cell::RefCell;

thread_local!(static EVENTS: RefCell<Vec<&'static str>> = const { RefCell::new(Vec::new()) });

pub fn note(event: &'static str) {
    EVENTS.with_borrow_mut(|events| events.push(event));
}

/// The events since the last call.
pub fn events() -> Vec<&'static str> {
    EVENTS.take()
}

/// Notes its name when it is dropped.
pub struct Noisy(pub &'static str);

impl Drop for Noisy {
    fn drop(&mut self) {
        note(self.0);
    }
}
