//! The sums over units of one shape. They share their covariance, so the likelihood meets them only once.
//!
//! A unit's cells fall into groups by their number of repeats, and the cells of a group weigh the same. So
//! any weighted mean of a unit's cells is linear in its *summary*: the plain mean of its cells, and then
//! each group's total deviation from that.

use ndarray::Array2;

use crate::cells::Cell;

/// The cells of a unit that have the same number of repeats.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Group {
    pub repeats: u32,
    pub cells: u32,
}

/// The position of the plain mean in a summary. The groups' deviations follow it.
pub(super) const MEAN: usize = 0;

#[derive(Debug)]
pub(super) struct Class {
    pub groups: Vec<Group>,
    pub units: f64,
    /// For each group, the squared deviations of its cells from their units' means.
    pub squares: Vec<f64>,
    /// The sum of the units' summaries.
    pub sums: Vec<f64>,
    /// The sum of the products of their entries, row by row.
    pub products: Vec<f64>,
    pub seats: Vec<Seat>,
    /// For each seat in turn, the sum of the summaries of its units.
    pub seat_sums: Vec<f64>,
    pub shared: Vec<Shared>,
}

/// One rater's cells in one group.
#[derive(Debug, Clone, Copy)]
pub(super) struct Seat {
    pub rater: u32,
    pub group: u32,
    pub units: f64,
    /// The sum of the cells' deviations from their units' means.
    pub deviations: f64,
}

/// What the raters of two groups, which may be the same, have in common.
#[derive(Debug)]
pub(super) struct Shared {
    pub groups: [usize; 2],
    pub pairs: Vec<SharedUnits>,
}

/// How many units two raters both rated.
#[derive(Debug)]
pub(super) struct SharedUnits {
    pub earlier: u32,
    pub later: u32,
    pub units: f64,
}

impl Class {
    /// Returns the cells of one unit.
    pub fn cells(&self) -> f64 {
        self.groups.iter().map(|group| f64::from(group.cells)).sum()
    }

    /// Returns the scores of one unit.
    pub fn scores(&self) -> f64 {
        self.groups.iter().map(|group| f64::from(group.cells) * f64::from(group.repeats)).sum()
    }

    /// Lists each seat with the sum of its units' summaries.
    pub fn seats_with_sums(&self) -> impl Iterator<Item = (&Seat, &[f64])> {
        self.seats.iter().zip(self.seat_sums.chunks_exact(self.sums.len()))
    }
}

const NO_SEAT: u32 = u32::MAX;

/// Sums one class after another, in the same working memory.
pub(super) struct ClassBuilder {
    /// Zero in the one-way model.
    raters: usize,
    class: Class,
    summary: Vec<f64>,
    /// For each group in turn, each rater's seat.
    seat_of: Vec<u32>,
    /// The raters of each run of units that have the same ones, and the run's length.
    panels: Vec<u32>,
    panel_units: Vec<f64>,
    /// The units that two raters share, at `[earlier, later]`.
    shared: Array2<f64>,
}

impl ClassBuilder {
    pub fn new(raters: usize) -> Self {
        Self {
            raters,
            class: empty_class(Vec::new()),
            summary: Vec::new(),
            seat_of: Vec::new(),
            panels: Vec::new(),
            panel_units: Vec::new(),
            shared: Array2::zeros((raters, raters)),
        }
    }

    pub fn start(&mut self, groups: Vec<Group>) {
        self.summary.resize(1 + groups.len(), 0.0);
        self.seat_of.resize(self.seat_of.len().max(groups.len() * self.raters), NO_SEAT);
        self.class = empty_class(groups);
    }

    /// Adds `frequency` units. Their cells are in the order of the groups, and hold deviations from `mean`.
    pub fn add(&mut self, mean: f64, cells: &[Cell], frequency: f64) {
        let Self { class, summary, .. } = self;
        let groups = || cells.chunk_by(|a, b| a.repeats == b.repeats).enumerate();
        summary[MEAN] = mean;
        for (group, cells) in groups() {
            summary[1 + group] = cells.iter().map(|cell| cell.mean).sum();
            class.squares[group] += frequency * cells.iter().map(|cell| cell.mean.powi(2)).sum::<f64>();
        }
        class.units += frequency;
        add_scaled(&mut class.sums, frequency, summary);
        for (row, entry) in class.products.chunks_exact_mut(summary.len()).zip(&*summary) {
            add_scaled(row, frequency * entry, summary);
        }
        if self.raters == 0 {
            return;
        }

        for (group, cells) in groups() {
            for cell in cells {
                let seat = &mut self.seat_of[group * self.raters + cell.rater as usize];
                if *seat == NO_SEAT {
                    *seat = class.seats.len() as u32;
                    class.seats.push(Seat {
                        rater: cell.rater,
                        group: group as u32,
                        units: 0.0,
                        deviations: 0.0,
                    });
                    class.seat_sums.resize(class.seats.len() * summary.len(), 0.0);
                }
                let seat = *seat as usize;
                class.seats[seat].units += frequency;
                class.seats[seat].deviations += frequency * cell.mean;
                add_scaled(&mut class.seat_sums[seat * summary.len()..], frequency, summary);
            }
        }
        let raters = cells.iter().map(|cell| cell.rater);
        let latest = &self.panels[self.panels.len().saturating_sub(cells.len())..];
        match self.panel_units.last_mut() {
            Some(units) if raters.clone().eq(latest.iter().copied()) => *units += frequency,
            _ => {
                self.panels.extend(raters);
                self.panel_units.push(frequency);
            }
        }
    }

    pub fn finish(&mut self) -> Class {
        let groups = if self.raters > 0 { self.class.groups.len() } else { 0 };
        for first in 0..groups {
            for second in first..groups {
                let pairs = self.shared_units(first, second);
                self.class.shared.push(Shared { groups: [first, second], pairs });
            }
        }
        for seat in &self.class.seats {
            self.seat_of[seat.group as usize * self.raters + seat.rater as usize] = NO_SEAT;
        }
        self.panels.clear();
        self.panel_units.clear();
        std::mem::replace(&mut self.class, empty_class(Vec::new()))
    }

    /// Counts the units in which one rater is in the first group, and one in the second.
    fn shared_units(&mut self, first: usize, second: usize) -> Vec<SharedUnits> {
        let groups = &self.class.groups;
        let start = |group: usize| groups[..group].iter().map(|group| group.cells as usize).sum::<usize>();
        let in_first = start(first)..start(first + 1);
        let in_second = start(second)..start(second + 1);
        let mut pairs = Vec::new();
        for (panel, &units) in self.panels.chunks_exact(start(groups.len())).zip(&self.panel_units) {
            for position in in_first.clone() {
                let rater = panel[position];
                for &other in &panel[in_second.start.max(position + 1)..in_second.end] {
                    let earlier = rater.min(other);
                    let later = rater.max(other);
                    let shared = &mut self.shared[[earlier as usize, later as usize]];
                    if *shared == 0.0 {
                        pairs.push(SharedUnits { earlier, later, units: 0.0 });
                    }
                    *shared += units;
                }
            }
        }
        // In this order, they fill a matrix column by column.
        pairs.sort_unstable_by_key(|pair| (pair.earlier, pair.later));
        for pair in &mut pairs {
            pair.units = std::mem::take(&mut self.shared[[pair.earlier as usize, pair.later as usize]]);
        }
        pairs
    }
}

fn empty_class(groups: Vec<Group>) -> Class {
    let width = 1 + groups.len();
    Class {
        units: 0.0,
        squares: vec![0.0; groups.len()],
        sums: vec![0.0; width],
        products: vec![0.0; width * width],
        seats: Vec::new(),
        seat_sums: Vec::new(),
        shared: Vec::new(),
        groups,
    }
}

#[inline]
fn add_scaled(totals: &mut [f64], factor: f64, terms: &[f64]) {
    for (total, term) in totals.iter_mut().zip(terms) {
        *total += factor * term;
    }
}
