//! A library that boxes at the source, so that none of its users has to.

use futures_lite::future::block_on;

mod archive {
    use future_size::auto_box;
    use futures_lite::future::yield_now;

    /// `dyn` on the trait and its impls makes `dyn Source` possible.
    #[auto_box(dyn)]
    pub(super) trait Source: Sync {
        async fn read(&self, into: &mut [u8]) -> usize;
    }

    #[auto_box(dyn)]
    impl Source for &str {
        async fn read(&self, into: &mut [u8]) -> usize {
            yield_now().await;
            let count = self.len().min(into.len());
            into[..count].copy_from_slice(&self.as_bytes()[..count]);
            count
        }
    }

    pub(super) enum Entry<'a> {
        File(&'a dyn Source),
        Folder(Vec<Entry<'a>>),
    }

    pub(super) struct Archive;

    /// On the block it covers every async fn, and boxes only those that need it.
    #[auto_box]
    impl Archive {
        pub(super) async fn is_ready(&self) -> bool {
            true
        }

        pub(super) async fn count_lines(&self, source: &dyn Source) -> usize {
            let mut buffer = [0u8; 32 * 1024];
            let count = source.read(&mut buffer).await;
            buffer[..count].split(|&byte| byte == b'\n').count()
        }
    }

    /// Recursion needs a box whatever the size.
    #[auto_box(always)]
    pub(super) async fn total_lines(archive: &Archive, entry: &Entry<'_>) -> usize {
        match entry {
            Entry::File(source) => archive.count_lines(*source).await,
            Entry::Folder(entries) => {
                let mut total = 0;
                for entry in entries {
                    total += total_lines(archive, entry).await;
                }
                total
            }
        }
    }
}

fn main() {
    use archive::{Archive, Entry, Source, total_lines};

    let tree = Entry::Folder(vec![
        Entry::File(&"a\nb"),
        Entry::Folder(vec![Entry::File(&"c")]),
    ]);
    let show = |size: usize, name: &str| println!("{size:>3} bytes  {name}");
    show(
        size_of_val(&Archive.is_ready()),
        "is_ready: small, not boxed",
    );
    show(
        size_of_val(&Archive.count_lines(&"")),
        "count_lines: its 32 KiB buffer is in a box",
    );
    show(
        size_of_val(&total_lines(&Archive, &tree)),
        "total_lines: recursive, always boxed",
    );
    show(
        size_of_val(&"".read(&mut [])),
        "Source::read: a Pin<Box<dyn Future>>",
    );
    println!("{} lines", block_on(total_lines(&Archive, &tree)));
}
