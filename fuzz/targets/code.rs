//! The scanners of code, and the resolvers on what they find.
#![no_main]

use aeromd::parse::paths::{self, Reading};
use aeromd::parse::{Dialect, bindings, scan};
use aeromd::{CheckOptions, Workspace};

const NAMES: [&str; 10] = [
    "p/a.py", "p/a.js", "p/a.ts", "p/a.tsx", "p/lib.rs", "p/a.go", "p/A.java", "p/A.cs", "p/a.c",
    "p/a.cc",
];

libfuzzer_sys::fuzz_target!(|text: &str| {
    for dialect in NAMES.into_iter().filter_map(Dialect::of) {
        bindings(text, dialect);
        for reference in scan(text, dialect, Default::default()).references() {
            let names = reference.names().iter().map(|name| name.span());
            for span in names.chain([reference.span(), reference.target_span()]) {
                assert!(text.get(span.bytes()).is_some(), "{dialect:?} {span:?}");
            }
        }
    }
    for reading in [Reading::Words, Reading::Strings] {
        for path in paths::scan_near(text, reading, &[], |_| false) {
            assert!(text.get(path.span.bytes()).is_some(), "{path:?}");
        }
    }
    Workspace::from_files(NAMES.map(|name| (name, text)))
        .unwrap()
        .snapshot()
        .check(&CheckOptions::default());
});
