//! Runs benchmarks under criterion, and keeps their times for tables of ratios.

use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode};

const SAMPLES: usize = 20;

pub(super) struct Timings {
    criterion: Criterion,
    allocator: &'static str,
    pub(super) cells: Vec<Cell>,
}

#[derive(Clone)]
pub(super) struct Place {
    pub(super) table: String,
    pub(super) row: &'static str,
    pub(super) column: Column,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Column {
    Bytes(usize),
    Workload(&'static str),
}

pub(super) struct Cell {
    pub(super) place: Place,
    /// Of the fastest sample: noise only ever adds time.
    pub(super) nanoseconds: f64,
}

impl std::fmt::Display for Column {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Bytes(bytes @ 1_000_000..) => write!(f, "{} MB", bytes as f64 / 1e6),
            Self::Bytes(bytes @ 1000..) => write!(f, "{} KB", bytes as f64 / 1e3),
            Self::Bytes(bytes) => write!(f, "{bytes} B"),
            Self::Workload(name) => f.write_str(name),
        }
    }
}

impl Timings {
    pub(super) fn new(allocator: &'static str) -> Self {
        let criterion = Criterion::default()
            .sample_size(SAMPLES)
            .nresamples(1001)
            .warm_up_time(Duration::from_millis(40))
            .measurement_time(Duration::from_millis(160))
            .configure_from_args();
        Self {
            criterion,
            allocator,
            cells: Vec::new(),
        }
    }

    /// `repeat` does the work as many times as it is told.
    pub(super) fn measure(&mut self, place: Place, repeat: &mut dyn FnMut(u64)) {
        let mut samples = Vec::new();
        let mut group = self
            .criterion
            .benchmark_group(format!("{}/{}", self.allocator, place.table));
        group.sampling_mode(SamplingMode::Flat);
        group.bench_function(format!("{}/{}", place.column, place.row), |bencher| {
            bencher.iter_custom(|count| {
                let start = Instant::now();
                repeat(count);
                let elapsed = start.elapsed();
                samples.push(elapsed.as_nanos() as f64 / count as f64);
                elapsed
            });
        });
        let after_warm_up = samples.into_iter().rev().take(SAMPLES);
        if let Some(nanoseconds) = after_warm_up.reduce(f64::min) {
            self.cells.push(Cell { place, nanoseconds });
        }
    }

    /// Prints each time, and its ratio to the first of its column.
    pub(super) fn print(&self) {
        for table in distinct(self.cells.iter().map(|cell| &cell.place.table)) {
            let cells = Vec::from_iter(self.cells.iter().filter(|cell| cell.place.table == *table));
            let columns = distinct(cells.iter().map(|cell| cell.place.column));
            let header = String::from_iter(columns.iter().map(|column| format!(" {column} |")));
            println!("\n| {table}, {} (ns) |{header}", self.allocator);
            println!("|---|{}", "--:|".repeat(columns.len()));
            for row in distinct(cells.iter().map(|cell| cell.place.row)) {
                print!("| {row} |");
                for &column in &columns {
                    let mut in_column = cells
                        .iter()
                        .filter(|cell| cell.place.column == column)
                        .peekable();
                    let first = in_column.peek().map_or(f64::NAN, |cell| cell.nanoseconds);
                    match in_column
                        .find(|cell| cell.place.row == row)
                        .map(|cell| cell.nanoseconds)
                    {
                        Some(time @ ..100.0) => print!(" {time:.1} ({:.2}x) |", time / first),
                        Some(time) => print!(" {time:.0} ({:.2}x) |", time / first),
                        None => print!(" |"),
                    }
                }
                println!();
            }
        }
    }
}

/// In order of first appearance.
pub(super) fn distinct<T: PartialEq>(values: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = Vec::new();
    for value in values {
        if !seen.contains(&value) {
            seen.push(value);
        }
    }
    seen
}
