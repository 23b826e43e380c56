//! Real programs that `.ci/full` installs.

mod generators;
#[cfg(feature = "http")]
mod llama;
mod neovim;
mod released;
mod web;

struct Running(std::process::Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}
