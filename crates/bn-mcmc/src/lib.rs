//! Exact and sampled posteriors over the graphs of Bayesian networks.
