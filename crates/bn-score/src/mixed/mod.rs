//! The default score, for any mix of columns.
//!
//! With C the categories among a set S, the set scores as `categorical(C) + gaussian(S) -
//! gaussian(C)`: categories shift the means of measurements, which share one covariance. A node
//! scores as its family less its parents, so that equivalent graphs score alike.

mod joint;
pub(crate) mod ranks;

pub(crate) use joint::Mixed;
