//! Carries a team to the switch: the shadow, the monitor, receipts and the cutover.

pub mod capture;
pub mod cutover;
pub mod locations;
pub mod monitor;
pub mod receipt;
pub mod release;
pub mod samples;
#[cfg(target_os = "linux")]
pub mod shadow;
pub mod sign;
pub mod statistics;

/// Does a helper's job if this process was started as one, of a run or of the shadow. The binary must call this first.
pub fn serve_if_helper() -> Option<std::io::Result<()>> {
    #[cfg(target_os = "linux")]
    if let Some(served) = shadow::serve_if_helper() {
        return Some(served);
    }
    parity_runner::serve_if_helper()
}
