//! The lab: matches, statistics, reports, suites, audits and benchmarks.

pub(crate) mod audit;
pub(crate) mod bench;
pub(crate) mod colony;
pub(crate) mod compare;
pub(crate) mod depths;
pub(crate) mod line;
pub(crate) mod measures;
pub(crate) mod report;
pub(crate) mod stats;
pub(crate) mod suite;
