//! An allocator that counts, and checks that each block is freed with its own layout.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::Mutex;
use std::sync::atomic::{AtomicIsize, AtomicUsize, Ordering::Relaxed};

pub struct Checking;

/// The blocks of the threads that count toward it, wherever they are freed.
#[derive(Default)]
pub struct Ledger {
    allocations: AtomicUsize,
    live_bytes: AtomicIsize,
    wrong_layouts: AtomicUsize,
}

impl Ledger {
    /// Never freed, as a block may outlive any scope, but kept in reach so that it is no leak.
    pub fn new() -> &'static Self {
        static ALL: Mutex<Vec<&Ledger>> = Mutex::new(Vec::new());
        let ledger = Box::leak(Box::default());
        ALL.lock().unwrap().push(ledger);
        ledger
    }

    /// Counts what this thread allocates during `work`.
    pub fn count<T>(&'static self, work: impl FnOnce() -> T) -> T {
        let outer = CURRENT.replace(Some(self));
        let result = work();
        CURRENT.set(outer);
        result
    }

    pub fn allocations(&self) -> usize {
        self.allocations.load(Relaxed)
    }

    /// Panics if any block was freed twice, or with another layout than it was allocated with.
    pub fn live_bytes(&self) -> isize {
        assert_eq!(self.wrong_layouts.load(Relaxed), 0);
        self.live_bytes.load(Relaxed)
    }
}

/// The number of allocations that `work` makes on a new thread.
pub fn allocations(work: impl FnOnce() + Send) -> usize {
    let ledger = Ledger::new();
    crate::on_new_thread(|| ledger.count(work));
    ledger.allocations()
}

thread_local!(static CURRENT: Cell<Option<&'static Ledger>> = const { Cell::new(None) });

/// Stands just before each block.
struct Header {
    ledger: Option<&'static Ledger>,
    layout: Option<Layout>,
}

/// The layout of a block with its header, and the block's offset in it.
fn with_header(layout: Layout) -> (Layout, usize) {
    Layout::new::<Header>().extend(layout).unwrap()
}

// SAFETY: each block lies inside one from `System`, at an offset that keeps its alignment.
unsafe impl GlobalAlloc for Checking {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let ledger = CURRENT.get();
        if let Some(ledger) = ledger {
            ledger.allocations.fetch_add(1, Relaxed);
            ledger.live_bytes.fetch_add(layout.size() as isize, Relaxed);
        }
        let (whole, offset) = with_header(layout);
        // SAFETY: `whole` is not empty, and has an aligned header's room before `offset`.
        unsafe {
            let start = System.alloc(whole);
            if start.is_null() {
                return start;
            }
            let layout = Some(layout);
            start
                .add(offset)
                .cast::<Header>()
                .sub(1)
                .write(Header { ledger, layout });
            start.add(offset)
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: `alloc` wrote a header before the block.
        let header = unsafe { &mut *block.cast::<Header>().sub(1) };
        let is_right = header.layout.take() == Some(layout);
        if let Some(ledger) = header.ledger {
            ledger.live_bytes.fetch_sub(layout.size() as isize, Relaxed);
            ledger
                .wrong_layouts
                .fetch_add(usize::from(!is_right), Relaxed);
        }
        if is_right {
            let (whole, offset) = with_header(layout);
            // SAFETY: `alloc` got this address from `System` with this layout.
            unsafe { System.dealloc(block.sub(offset), whole) }
        }
    }
}
