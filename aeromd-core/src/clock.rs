use std::time::Duration;

/// The host's time. It is a trait because `std` has none in a browser, and so that tests of
/// deadlines need not sleep.
pub trait Clock: Send + Sync {
    /// The time since the Unix epoch.
    fn now(&self) -> Duration;

    /// Waits before a retry. The default does not, for hosts that cannot block.
    fn sleep(&self, _duration: Duration) {}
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

    fn sleep(&self, duration: Duration) {
        std::thread::sleep(duration);
    }
}
