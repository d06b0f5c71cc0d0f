//! What tells one build of a game from another.

use fusee_base::hash_bytes;

/// Returns a hash of the running program.
pub fn build_id() -> String {
    let program = std::env::current_exe().and_then(std::fs::read).unwrap_or_default();
    format!("{:016x}", hash_bytes(0, &program))
}
