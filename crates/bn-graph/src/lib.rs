//! Directed acyclic graphs for Bayesian networks: moves, features and equivalence classes.
