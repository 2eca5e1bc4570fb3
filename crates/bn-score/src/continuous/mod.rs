//! Scores of continuous columns.

mod bge;
mod elimination;
mod features;
mod moments;
mod normal_wishart;
mod regression;
mod scales;
mod standard;

pub(crate) use bge::Bge;
pub(crate) use elimination::Elimination;
pub(crate) use features::{Feature, Features, Map, reference};
pub(crate) use moments::Moments;
pub(crate) use normal_wishart::NormalWishart;
pub(crate) use regression::Regression;
pub(crate) use scales::{Scale, scales};
pub(crate) use standard::Standard;
