use std::time::Duration;

/// The host's time. It is a trait because `std` has none in a browser, and so that tests of
/// deadlines need not sleep.
pub trait Clock: Send + Sync {
    /// The time since the Unix epoch.
    fn now(&self) -> Duration;
}

/// The operating system's clock.
#[cfg(feature = "disk")]
#[derive(Clone, Copy, Debug, Default)]
pub struct SystemClock;

#[cfg(feature = "disk")]
impl Clock for SystemClock {
    fn now(&self) -> Duration {
        std::time::UNIX_EPOCH.elapsed().unwrap_or_default()
    }
}
