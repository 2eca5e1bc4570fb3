//! Informative priors on the graphs of Bayesian networks.
