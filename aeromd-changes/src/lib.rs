//! What changed between two snapshots, what that broke, and what to test.
//!
//! ```
//! use aeromd_changes::{Changes, Edit, ImpactOptions};
//! use aeromd_graph::{Change, Workspace};
//!
//! let mut workspace = Workspace::from_files([
//!     ("tax.py", "def rate(country):\n    return 20\n"),
//!     ("test_cart.py", "import tax\n\ndef test_total():\n    assert tax.rate('fr')\n"),
//! ])?;
//! let (base, task) = (workspace.snapshot(), Default::default());
//! workspace.apply(Change::write("tax.py", "def rate(country, year):\n    return 20\n"))?;
//!
//! let changes = Changes::between(&base, &workspace.snapshot(), &task)?;
//! assert_eq!(changes.symbols()[0].edit, Some(Edit::Signature));
//! let impact = changes.impact(&ImpactOptions::default(), &task)?;
//! assert_eq!(impact.broken[0].message, "`rate` now needs `year`; pass it");
//! assert_eq!(impact.tests[0].symbols[0].to_string(), "test_cart.py#test_total");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod api;
mod broken;
mod changes;
mod diff;
mod error;
mod impact;
mod judge;
mod leftovers;
mod markdown;
mod regressions;
mod stale;
mod unused;

pub use api::{ApiChange, ApiDiff, ApiEffect};
pub use changes::Changes;
pub use diff::{Diff, EdgeChange, Edit, FileChange, Status, SymbolChange};
pub use error::ChangeError;
pub use impact::{Affected, ChangeImpact, Changed, ImpactOptions, Reason};
pub use stale::{Cause, CauseKind, Commit, StaleSection, stale};
