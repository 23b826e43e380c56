//! The GitHub crate's tests, in one binary so that they link once.
#![expect(clippy::unwrap_used, reason = "a failed step of a test should fail it")]

mod captures;
mod checkouts;
mod fake;
mod history;
mod work;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use aeromd_core::Clock;
use aeromd_core::http::HttpClient;
use aeromd_github::{Access, GitHub, Repository};
use fake::Fake;

#[derive(Default)]
struct Time(AtomicU64);

impl Clock for Time {
    fn now(&self) -> Duration {
        Duration::from_secs(1_800_000_000 + self.0.load(Ordering::Relaxed))
    }
}

fn shop() -> Repository {
    "acme/shop".parse().unwrap()
}

fn connect(fake: &Fake, token: &str, time: &Arc<Time>) -> GitHub {
    let access = Access::at(&fake.address).token(token);
    let credentials = move |host: &str| (host == "github.com").then(|| access.clone());
    GitHub::new(Arc::new(HttpClient::default()), Arc::new(credentials), time.clone())
}

#[test]
#[ignore = "needs Node and `npm install`"]
fn the_query_and_the_fakes_replies_fit_githubs_schemas() {
    let output = std::process::Command::new("node")
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/schemas.mjs"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
