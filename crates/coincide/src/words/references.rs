//! The works that a report cites.

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Reference {
    pub authors: &'static str,
    pub year: u16,
    pub work: &'static str,
}

impl Reference {
    /// Returns it as a citation in brackets.
    pub fn cited(self) -> String {
        format!("({}, {})", self.authors, self.year)
    }
}

impl std::fmt::Display for Reference {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({}). {}.", self.authors, self.year, self.work)
    }
}

pub(crate) const BLAND: Reference = Reference {
    authors: "Bland and Altman",
    year: 1999,
    work: "Measuring agreement in method comparison studies. Statistical Methods in Medical Research 8",
};
pub(crate) const BRENNAN: Reference = Reference {
    authors: "Brennan and Prediger",
    year: 1981,
    work: "Coefficient kappa. Educational and Psychological Measurement 41",
};
pub(crate) const COHEN: Reference = Reference {
    authors: "Cohen",
    year: 1960,
    work: "A coefficient of agreement for nominal scales. Educational and Psychological Measurement 20",
};
pub(crate) const CONGER: Reference = Reference {
    authors: "Conger",
    year: 1980,
    work: "Integration and generalization of kappas for multiple raters. Psychological Bulletin 88",
};
pub(crate) const CRONBACH: Reference = Reference {
    authors: "Cronbach",
    year: 1951,
    work: "Coefficient alpha and the internal structure of tests. Psychometrika 16",
};
pub(crate) const ELIASZIW: Reference = Reference {
    authors: "Eliasziw, Young, Woodbury and Fryday-Field",
    year: 1994,
    work: "Statistical methodology for the concurrent assessment of interrater and intrarater reliability. Physical \
        Therapy 74",
};
pub(crate) const FLEISS: Reference = Reference {
    authors: "Fleiss",
    year: 1971,
    work: "Measuring nominal scale agreement among many raters. Psychological Bulletin 76",
};
pub(crate) const GWET: Reference = Reference {
    authors: "Gwet",
    year: 2014,
    work: "Handbook of Inter-Rater Reliability, 4th edition. Advanced Analytics",
};
pub(crate) const KENDALL: Reference = Reference {
    authors: "Kendall and Babington Smith",
    year: 1939,
    work: "The problem of m rankings. Annals of Mathematical Statistics 10",
};
pub(crate) const KRIPPENDORFF: Reference = Reference {
    authors: "Krippendorff",
    year: 2011,
    work: "Computing Krippendorff's Alpha-Reliability. University of Pennsylvania",
};
pub(crate) const LANDIS: Reference = Reference {
    authors: "Landis and Koch",
    year: 1977,
    work: "The measurement of observer agreement for categorical data. Biometrics 33",
};
pub(crate) const LIGHT: Reference = Reference {
    authors: "Light",
    year: 1971,
    work: "Measures of response agreement for qualitative data. Psychological Bulletin 76",
};
pub(crate) const LIN: Reference = Reference {
    authors: "Lin",
    year: 1989,
    work: "A concordance correlation coefficient to evaluate reproducibility. Biometrics 45",
};
pub(crate) const SCOTT: Reference = Reference {
    authors: "Scott",
    year: 1955,
    work: "Reliability of content analysis. Public Opinion Quarterly 19",
};
pub(crate) const SHROUT: Reference = Reference {
    authors: "Shrout and Fleiss",
    year: 1979,
    work: "Intraclass correlations: uses in assessing rater reliability. Psychological Bulletin 86",
};
pub(crate) const THRESHOLDS: Reference = Reference {
    authors: "Krippendorff",
    year: 2004,
    work: "Content Analysis: An Introduction to Its Methodology, 2nd edition. Sage",
};
