//! Local scores against values computed by other programs.
