//! Draws the cost of a call by the future's size.

use std::error::Error;
use std::path::Path;

use plotters::prelude::*;

use super::sizes::CHARTED;
use super::timings::{Column, Timings};

const LINES: [(&str, RGBColor); 6] = [
    ("plain", RGBColor(120, 120, 120)),
    ("auto_box", RGBColor(0, 114, 178)),
    ("Box::pin", RGBColor(213, 94, 0)),
    ("async-trait", RGBColor(0, 158, 115)),
    ("stackfuture", RGBColor(204, 121, 167)),
    ("smallbox", RGBColor(230, 159, 0)),
];

pub(super) fn draw(timings: &Timings, path: &Path) -> Result<(), Box<dyn Error>> {
    let cells = timings
        .cells
        .iter()
        .filter(|cell| cell.place.table == CHARTED);
    let slowest = cells
        .clone()
        .map(|cell| cell.nanoseconds)
        .fold(1.0, f64::max);
    let area = SVGBackend::new(path, (720, 420)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .caption("One call: create, poll twice, drop", ("sans-serif", 20))
        .margin(20)
        .x_label_area_size(40)
        .y_label_area_size(60)
        .build_cartesian_2d((50.0..1.3e6).log_scale(), 0.0..1.1 * slowest)?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .x_desc("size of the future")
        .y_desc("nanoseconds")
        .label_style(("sans-serif", 14))
        .x_label_formatter(&|bytes: &f64| Column::Bytes(bytes.round() as usize).to_string())
        .y_label_formatter(&|time: &f64| format!("{time:.0}"))
        .draw()?;
    for (name, colour) in LINES {
        let cells = cells.clone().filter(|cell| cell.place.row == name);
        let points = cells.filter_map(|cell| match cell.place.column {
            Column::Bytes(bytes) => Some((bytes as f64, cell.nanoseconds)),
            Column::Workload(_) => None,
        });
        let stroke = colour.stroke_width(2);
        chart
            .draw_series(LineSeries::new(points, stroke).point_size(3))?
            .label(name)
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], stroke));
    }
    let mut legend = chart.configure_series_labels();
    legend
        .position(SeriesLabelPosition::UpperLeft)
        .background_style(WHITE);
    legend.label_font(("sans-serif", 14)).draw()?;
    Ok(area.present()?)
}
