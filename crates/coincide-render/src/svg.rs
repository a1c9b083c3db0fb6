//! Plots as inline SVG.
//!
//! Horizontal positions are percentages and vertical ones pixels, so that a plot fits any width
//! while its text keeps a readable size.

use maud::{Markup, html};

use crate::{Band, Estimate, Plot, Series, escape_controls};

/// Where the drawing starts and ends, to the right of row labels.
const LEFT: f64 = 33.0;
const RIGHT: f64 = 97.0;
const ROW: f64 = 22.0;
const HEIGHT: f64 = 260.0;

pub(crate) fn draw(plot: &Plot, description: &str) -> Markup {
    let (height, drawing, legend) = match plot {
        Plot::Intervals { rows, bands } => {
            (ROW * rows.len() as f64 + 44.0, intervals(rows, bands), Vec::new())
        }
        Plot::HeatMap { labels, rows } => {
            (28.0 * rows.len() as f64 + 24.0, heat_map(labels, rows), Vec::new())
        }
        Plot::Shares { parts, rows } => {
            (ROW * rows.len() as f64 + 4.0, shares(parts, rows), parts.iter().collect())
        }
        Plot::Histogram { range, counts, marks } => (170.0, histogram(*range, counts, marks), Vec::new()),
        Plot::Scatter { axes, points, marks } => (HEIGHT, scatter(axes, points, marks), Vec::new()),
        Plot::Lines { axes, series } => {
            (HEIGHT, lines(axes, series), series.iter().map(|line| &line.label).collect())
        }
    };
    html! {
        svg width="100%" height=(height) role="img" aria-label=(description) { (drawing) }
        @if !legend.is_empty() {
            div.legend { @for (index, name) in legend.iter().enumerate() { span { i class=(colour(index)) {} (escape_controls(name)) } } }
        }
    }
}

/// Maps a range of numbers onto a range of positions.
#[derive(Clone, Copy)]
struct Axis {
    low: f64,
    high: f64,
    from: f64,
    to: f64,
}

impl Axis {
    fn covering(numbers: impl Iterator<Item = f64>, from: f64, to: f64) -> Self {
        let (low, high) = numbers.fold((f64::MAX, f64::MIN), |(low, high), x| (low.min(x), high.max(x)));
        let margin = if high > low { 0.03 * high - 0.03 * low } else { 0.1 * low.abs().max(1.0) };
        Self { low: low - margin, high: high + margin, from, to }
    }

    fn at(self, number: f64) -> f64 {
        self.from + (self.to - self.from) * ((number - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    fn x(self, number: f64) -> String {
        percent(self.at(number))
    }

    fn y(self, number: f64) -> String {
        format!("{:.1}", self.at(number))
    }

    /// Returns up to seven round numbers with their labels.
    fn ticks(self) -> Vec<(f64, String)> {
        let rough = (self.high - self.low) / 6.5;
        let power = rough.log10().floor();
        let step = [1.0, 2.0, 5.0, 10.0]
            .into_iter()
            .map(|factor| factor * 10f64.powf(power))
            .find(|&step| step >= rough)
            .unwrap_or(rough);
        let decimals = (-(step.log10() + 1e-9).floor()).max(0.0) as usize;
        let label = |tick: f64| {
            if (-6.0..7.0).contains(&power) { format!("{tick:.decimals$}") } else { format!("{tick:.1e}") }
        };
        let ticks = (0..8).map(|index| ((self.low / step).ceil() + f64::from(index)) * step + 0.0);
        ticks.filter(|&tick| tick <= self.high).map(|tick| (tick, label(tick))).collect()
    }

    fn grid(self, top: f64, bottom: f64) -> Markup {
        html! {
            @for (tick, label) in self.ticks() {
                line.grid x1=(self.x(tick)) x2=(self.x(tick)) y1=(top) y2=(bottom) {}
                text.soft x=(self.x(tick)) y=(bottom + 15.0) text-anchor="middle" { (label) }
            }
        }
    }
}

fn percent(position: f64) -> String {
    format!("{position:.2}%")
}

fn colour(index: usize) -> String {
    format!("c{}", index % 8)
}

fn shortened(label: &str, most: usize) -> String {
    let label = escape_controls(label);
    if label.chars().count() <= most {
        label.into()
    } else {
        label.chars().take(most - 1).chain(['…']).collect()
    }
}

fn row_label(label: &str, y: f64) -> Markup {
    let wide = shortened(label, 34);
    let narrow = shortened(label, 23);
    html! {
        text x=(percent(LEFT - 1.5)) y=(y + 4.0) text-anchor="end" {
            @if wide == narrow { (wide) } @else { tspan.wide { (wide) } tspan.narrow { (narrow) } }
            title { (escape_controls(label)) }
        }
    }
}

fn intervals(rows: &[Estimate], bands: &[Band]) -> Markup {
    let numbers = rows.iter().flat_map(|row| row.limits.map_or([row.value; 2], <[f64; 2]>::from));
    let mut axis = Axis::covering(
        numbers.map(|number| number.max(-1.0)).chain([0.0, f64::from(!bands.is_empty())]),
        LEFT,
        RIGHT,
    );
    if !bands.is_empty() {
        axis.high = 1.015;
    }
    let top = 20.0;
    let bottom = 22.0 + ROW * rows.len() as f64;
    let ends = bands.iter().skip(1).map(|band| band.from).chain([axis.high]);
    html! {
        @for (index, (band, end)) in bands.iter().zip(ends).enumerate() {
            @let start = axis.at(band.from);
            @let end = axis.at(end);
            rect.c2 x=(percent(start)) y=(top) width=(percent(end - start)) height=(bottom - top) fill="currentColor" opacity=(0.13 * index as f64) {}
            // A narrow band's name leans away from its neighbour's.
            @let (x, anchor) = if index + 1 == bands.len() { (start + 0.6, "start") } else { (end - 0.6, "end") };
            @if index > 0 { text.soft x=(percent(x)) y="13" text-anchor=(anchor) { (escape_controls(&band.label)) } }
        }
        (axis.grid(top, bottom))
        line.mark x1=(axis.x(0.0)) x2=(axis.x(0.0)) y1=(top) y2=(bottom) {}
        @for (index, row) in rows.iter().enumerate() {
            @let y = top + 1.0 + ROW * (index as f64 + 0.5);
            (row_label(&row.label, y))
            @if let Some((lower, upper)) = row.limits {
                line.ink x1=(axis.x(lower)) x2=(axis.x(upper)) y1=(y) y2=(y) stroke="currentColor" stroke-width="2" {}
            }
            circle.ink cx=(axis.x(row.value)) cy=(y) r="4" fill="currentColor" { title { (format!("{:.3}", row.value)) } }
        }
    }
}

fn heat_map(labels: &[String], rows: &[Vec<f64>]) -> Markup {
    let width = ((RIGHT - LEFT) / labels.len() as f64).min(13.0);
    let count = |count: f64| match count {
        ..9.95 => format!("{count:.1}").trim_end_matches(".0").to_owned(),
        ..9999.5 => format!("{count:.0}"),
        ..999_500.0 => format!("{:.0}k", count / 1e3),
        _ => format!("{:.0}M", count / 1e6),
    };
    html! {
        @for (row, (label, counts)) in labels.iter().zip(rows).enumerate() {
            @let y = 22.0 + 28.0 * row as f64;
            text.soft x=(percent(LEFT + width * (row as f64 + 0.5))) y="14" text-anchor="middle" { (shortened(label, (width * 0.7).max(3.0) as usize)) }
            (row_label(label, y + 13.0))
            @for (column, &cell) in counts.iter().enumerate() {
                @let x = LEFT + width * column as f64;
                @let share = cell / counts.iter().sum::<f64>().max(f64::MIN_POSITIVE);
                rect.ink x=(percent(x)) y=(y) width=(percent(width - 0.3)) height="26" fill="currentColor" opacity=(format!("{:.2}", 0.05 + 0.95 * share)) {}
                @if cell > 0.0 { text.strong[share > 0.65] x=(percent(x + width / 2.0)) y=(y + 17.0) text-anchor="middle" { (count(cell)) } }
            }
        }
    }
}

fn shares(parts: &[String], rows: &[(String, Vec<f64>)]) -> Markup {
    html! {
        @for (row, (label, amounts)) in rows.iter().enumerate() {
            @let y = ROW * row as f64;
            @let total = amounts.iter().sum::<f64>().max(f64::MIN_POSITIVE);
            (row_label(label, y + 9.0))
            @for (index, (part, &amount)) in parts.iter().zip(amounts).enumerate().filter(|(_, part)| *part.1 > 0.0) {
                @let start = LEFT + (RIGHT - LEFT) * amounts[..index].iter().sum::<f64>() / total;
                rect class=(colour(index)) x=(percent(start)) y=(y) width=(percent((RIGHT - LEFT) * amount / total)) height="18" fill="currentColor" {
                    title { (escape_controls(part)) (format!(": {:.0}%", 100.0 * amount / total)) }
                }
            }
        }
    }
}

fn histogram((low, high): (f64, f64), counts: &[u64], marks: &[(String, f64)]) -> Markup {
    let axis = Axis::covering([low, high].into_iter().chain(marks.iter().map(|mark| mark.1)), 4.0, 96.0);
    let most = counts.iter().copied().fold(1, u64::max) as f64;
    let step = (high - low) / counts.len() as f64;
    html! {
        (axis.grid(20.0, 148.0))
        @for (bin, &count) in counts.iter().enumerate() {
            @let start = axis.at(low + step * bin as f64);
            @let height = (120.0 * count as f64 / most).round();
            rect.ink x=(percent(start)) y=(148.0 - height) width=(percent(0.92 * (axis.at(low + step) - axis.at(low)))) height=(height) fill="currentColor" opacity="0.7" {}
        }
        @for (label, at) in marks {
            line.mark x1=(axis.x(*at)) x2=(axis.x(*at)) y1="18" y2="148" {}
            text x=(axis.x(*at)) y="13" text-anchor="middle" { (escape_controls(label)) }
        }
    }
}

/// Returns the axes that hold some points and horizontal lines, and their drawing.
fn frame(
    names: &[String; 2],
    points: impl Iterator<Item = (f64, f64)> + Clone,
    levels: &[f64],
) -> (Axis, Axis, Markup) {
    let top = 24.0;
    let bottom = HEIGHT - 40.0;
    let x = Axis::covering(points.clone().map(|point| point.0), 11.0, RIGHT);
    let y = Axis::covering(points.map(|point| point.1).chain(levels.iter().copied()), bottom, top);
    let drawing = html! {
        (x.grid(top, bottom))
        @for (tick, label) in y.ticks() {
            line.grid x1="11%" x2=(percent(RIGHT)) y1=(y.y(tick)) y2=(y.y(tick)) {}
            text.soft x="10%" y=(y.y(tick)) dy="4" text-anchor="end" { (label) }
        }
        text x="11%" y="13" { (shortened(&names[1], 60)) }
        text x="54%" y=(HEIGHT - 6.0) text-anchor="middle" { (shortened(&names[0], 60)) }
    };
    (x, y, drawing)
}

fn scatter(names: &[String; 2], points: &[(f64, f64)], marks: &[Estimate]) -> Markup {
    let levels = marks.iter().flat_map(|mark| mark.limits.map_or([mark.value; 2], <[f64; 2]>::from));
    let (x, y, frame) = frame(names, points.iter().copied(), &Vec::from_iter(levels));
    html! {
        (frame)
        @for (lower, upper) in marks.iter().filter_map(|mark| mark.limits) {
            @let height = format!("{:.1}", y.at(lower) - y.at(upper));
            rect.c2 x="11%" y=(y.y(upper)) width=(percent(RIGHT - 11.0)) height=(height) fill="currentColor" opacity="0.16" {}
        }
        @for point in points { circle.ink cx=(x.x(point.0)) cy=(y.y(point.1)) r="3" fill="currentColor" opacity="0.55" {} }
        @for mark in marks {
            line.mark x1="11%" x2=(percent(RIGHT)) y1=(y.y(mark.value)) y2=(y.y(mark.value)) {}
            text x=(percent(RIGHT - 0.5)) y=(y.y(mark.value)) dy="-4" text-anchor="end" { (escape_controls(&mark.label)) }
        }
    }
}

fn lines(names: &[String; 2], series: &[Series]) -> Markup {
    let (x, y, frame) = frame(names, series.iter().flat_map(|line| line.points.iter().copied()), &[]);
    html! {
        (frame)
        @for (index, line) in series.iter().enumerate() {
            g class=(colour(index)) stroke="currentColor" stroke-width="2" fill="currentColor" stroke-dasharray=[(index % 2 == 1).then_some("7 4")] {
                @for ends in line.points.windows(2) { line x1=(x.x(ends[0].0)) y1=(y.y(ends[0].1)) x2=(x.x(ends[1].0)) y2=(y.y(ends[1].1)) {} }
                @for point in &line.points { circle cx=(x.x(point.0)) cy=(y.y(point.1)) r="3.5" stroke="none" {} }
            }
        }
    }
}
