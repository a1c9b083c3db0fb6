//! The patterns in each cluster of units.

/// The units that one statistic uses, grouped as they were sampled. A [`Sampling`](crate::Sampling) makes it.
#[derive(Debug, Clone)]
pub struct Clusters {
    /// In order of cluster. Clusters are numbered without gaps.
    members: Vec<Member>,
    /// The number that each cluster has in the sampling.
    ids: Vec<u32>,
    patterns: usize,
}

/// The units of one cluster that show one pattern.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Member {
    pub cluster: u32,
    pub pattern: u32,
    pub units: u64,
}

impl Clusters {
    pub(crate) fn new(mut members: Vec<Member>, patterns: usize) -> Self {
        let key = |member: &Member| (member.cluster, member.pattern);
        members.sort_unstable_by_key(key);
        members.dedup_by(|next, kept| {
            if key(next) == key(kept) {
                kept.units += next.units;
            }
            key(next) == key(kept)
        });
        let mut ids = Vec::new();
        for member in &mut members {
            if ids.last() != Some(&member.cluster) {
                ids.push(member.cluster);
            }
            member.cluster = ids.len() as u32 - 1;
        }
        Self { members, ids, patterns }
    }

    /// Returns the number of clusters that hold a unit.
    pub fn count(&self) -> usize {
        self.ids.len()
    }

    /// Returns the number that each of them has in the sampling, ascending.
    pub fn ids(&self) -> &[u32] {
        &self.ids
    }

    /// Adds up a per-pattern quantity over the units of each cluster.
    pub fn totals(&self, of_pattern: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut totals = vec![0.0; self.count()];
        for member in &self.members {
            totals[member.cluster as usize] += member.units as f64 * of_pattern(member.pattern as usize);
        }
        totals
    }

    /// Turns frequencies of clusters into frequencies of patterns.
    pub(crate) fn pattern_frequencies(&self, of_clusters: &[u64]) -> Vec<u64> {
        let mut frequencies = vec![0; self.patterns];
        for member in &self.members {
            frequencies[member.pattern as usize] += of_clusters[member.cluster as usize] * member.units;
        }
        frequencies
    }

    /// Returns frequencies of patterns, less the units of one cluster.
    pub(crate) fn without(&self, cluster: usize, frequencies: &[u64]) -> Vec<u64> {
        let start = self.members.partition_point(|member| (member.cluster as usize) < cluster);
        let mut fewer = frequencies.to_vec();
        for member in self.members[start..].iter().take_while(|member| member.cluster as usize == cluster) {
            fewer[member.pattern as usize] -= member.units;
        }
        fewer
    }
}
