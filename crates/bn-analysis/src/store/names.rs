//! The names of the files that make a run.

pub const MODEL: &str = "model.bin";
pub const POSTERIOR: &str = "posterior.bin";
pub const CHECK: &str = "check.bin";
pub const CHECKPOINT: &str = "checkpoint.bin";
pub const PREVIOUS_CHECKPOINT: &str = "checkpoint.previous.bin";
/// The files from which all others can be derived again.
pub const STATE: [&str; 5] = [MODEL, POSTERIOR, CHECK, CHECKPOINT, PREVIOUS_CHECKPOINT];

pub const CONFIG: &str = "config.toml";
pub const LOCK: &str = "bn.lock";
pub const LEDGER: &str = "bn.files";
/// Every file is written under this name first.
pub const PARTIAL: &str = "bn.partial";
/// The folder of a run that is to replace this one, while it is being computed.
pub const PENDING: &str = "bn.next";
/// The same once it has its results, while they are being moved up.
pub const READY: &str = "bn.ready";
