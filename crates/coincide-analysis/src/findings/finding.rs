//! What can be found.

/// Something that the data show clearly.
#[derive(Debug, Clone, PartialEq)]
pub enum Finding {
    /// Every pairable rating has the same value.
    NoVariation,
    /// One category holds most of the ratings.
    DominantCategory {
        /// The category.
        category: String,
        /// Its share of the ratings.
        share: f64,
        /// The ratings of the other categories.
        other_ratings: u64,
        /// The parts of an unweighted coefficient, if one was computed.
        parts: coincide_inference::Parts,
    },
    /// A rater has a habit.
    Rater {
        /// The rater.
        rater: String,
        /// The habit.
        habit: Habit,
        /// How many more raters have one of its kind, and are not named.
        more_raters: u64,
    },
    /// The units with more than the usual ratings are the disputed ones.
    ExtraRatingsOnDisputes {
        /// The usual number.
        usual_ratings: u64,
        /// The units with more.
        units: u64,
        /// Those of them whose ratings spread further than nearly all the others' do.
        disputed: u64,
    },
    /// The raters order the units more alike than they score them.
    AgreementBelowConsistency {
        /// ICC(2,1).
        agreement: f64,
        /// ICC(3,1).
        consistency: f64,
    },
    /// The interval is too wide for a verdict.
    TooFewUnits {
        /// The units with two or more ratings.
        pairable_units: u64,
    },
    /// One for other raters is, because these few differ.
    TooFewRaters,
    /// The scores of one unit lie further apart where they are higher.
    GrowingError {
        /// The mean score.
        middle: f64,
        /// The standard deviation within the units below it.
        below: f64,
        /// That within the units above it.
        above: f64,
        /// Whether the limits of agreement are ratios.
        has_ratios: bool,
    },
    /// The limits of agreement are ratios, but the error does not grow in proportion to the score.
    ConstantError {
        /// The geometric mean score.
        middle: f64,
        /// The standard deviation within the units below it, as a factor.
        below: f64,
        /// That within the units above it.
        above: f64,
    },
    /// The bias between two raters changes with the score.
    ProportionalBias {
        /// The raters.
        raters: [String; 2],
        /// The fitted bias at the lowest score.
        low: AtScore,
        /// That at the highest.
        high: AtScore,
        /// Whether the bias is a ratio.
        is_ratio: bool,
        /// How many more pairs show it.
        more_pairs: u64,
    },
    /// The raters of a unit see it change alike between occasions.
    ChangingUnits {
        /// The correlation of two raters' changes.
        share: f64,
    },
    /// Scores change from one occasion to another.
    Drift {
        /// The rater, unless it is the raters' mean that changes most clearly.
        rater: Option<String>,
        /// The occasions.
        occasions: [String; 2],
        /// The mean of the second less the first.
        change: f64,
        /// The units that it rests on.
        units: u64,
    },
}

/// A point of a line over the scores.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct AtScore {
    /// The score.
    pub score: f64,
    /// The line's value there.
    pub value: f64,
}

/// How one rater departs from the others.
#[derive(Debug, Clone, PartialEq)]
pub enum Habit {
    /// The rater uses these labels, which nobody else does, and no other.
    SeparateLabels(Vec<String>),
    /// The rater gives one value nearly always.
    Constant(Favourite),
    /// The rater gives one unordered label most of the time.
    Leaning(Favourite),
    /// The rater's scores run against the co-raters'.
    Reversed {
        /// The correlation with the co-raters' mean.
        correlation: f64,
        /// What it rests on.
        against: CoRaters,
    },
    /// The rater agrees with the co-raters about as often as chance would.
    Random {
        /// The share of the rater's pairs with them that agree.
        agreement: f64,
        /// That share by chance.
        by_chance: f64,
        /// That share among the others.
        of_others: f64,
        /// Whether agreeing means equal values, and not just near ones.
        is_exact: bool,
        /// The rater's pairable units.
        units: u64,
    },
    /// The rater scores consistently higher or lower.
    Offset {
        /// Whether higher.
        is_higher: bool,
        /// By how much.
        size: OffsetSize,
        /// What it rests on.
        against: CoRaters,
    },
}

/// The value that a rater gives most of the time.
#[derive(Debug, Clone, PartialEq)]
pub struct Favourite {
    /// The value.
    pub value: String,
    /// How often the rater gave it.
    pub given: u64,
    /// The rater's pairable units.
    pub units: u64,
    /// The share of the co-raters who gave it, averaged over those units.
    pub share_of_others: f64,
}

/// Whom a rater was compared with.
#[derive(Debug, Clone, PartialEq)]
pub struct CoRaters {
    /// The other rater, if there is only one.
    pub only: Option<String>,
    /// The units that they share with the rater.
    pub units: u64,
}

/// The mean difference between a rater and the co-raters.
#[derive(Debug, Clone, PartialEq)]
pub enum OffsetSize {
    /// So many points, either way.
    Points(f64),
    /// So many times their amounts.
    Factor(f64),
    /// A larger share of one of two labels.
    Share {
        /// The label.
        label: String,
        /// By how much the rater's share exceeds theirs.
        excess: f64,
    },
}
