use globset::{GlobBuilder, GlobMatcher};

use crate::WorkspacePath;

/// A set of files, given as globs or plain paths. The default holds every file.
///
/// | Pattern | Holds |
/// |---|---|
/// | `docs`, `docs/`, `docs/a.md` | that path from the root, and all below it |
/// | `*.md` | matching names at any depth, because it has no `/` |
/// | `src/*.py`, `src/**/*.{ts,tsx}` | matching paths from the root; only `**` crosses a `/` |
/// | `1:src/**` | the same, in one of several roots |
/// | `!**/fixtures/**` | takes files out again |
#[derive(Clone, Debug, Default)]
pub struct Scope {
    included: Vec<Pattern>,
    excluded: Vec<Pattern>,
}

/// A pattern that is not a valid glob.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{pattern}` is not a valid glob: {cause}; write it like `src/**/*.py`")]
pub struct GlobError {
    pattern: String,
    cause: String,
}

#[derive(Clone, Debug)]
struct Pattern {
    text: String,
    /// The folders before the first wildcard: nothing outside them can match.
    fixed: String,
    glob: Option<GlobMatcher>,
}

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

/// `globset` panics on a pattern whose automaton is too large, so it never sees one.
const MAX_GLOB_BYTES: usize = 1024;
const MAX_GLOB_BRACES: usize = 32;

impl Scope {
    /// The files that match some pattern and no `!` pattern.
    ///
    /// # Errors
    /// If a pattern is no glob.
    pub fn new(patterns: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, GlobError> {
        let mut scope = Self::default();
        for pattern in patterns {
            match pattern.as_ref().strip_prefix('!') {
                Some(negated) => scope.excluded.push(Pattern::new(negated)?),
                None => scope.included.push(Pattern::new(pattern.as_ref())?),
            }
        }
        Ok(scope)
    }

    /// Exactly `path` and all below it, whatever characters it has.
    pub fn only(path: &WorkspacePath) -> Self {
        Self::default().with(path)
    }

    /// The same patterns, and one more for exactly `path` and all below it.
    #[must_use]
    pub fn with(mut self, path: &WorkspacePath) -> Self {
        let text = path.to_string();
        self.included.push(Pattern { fixed: text.clone(), text, glob: None });
        self
    }

    /// Whether the scope holds every file.
    pub fn is_everything(&self) -> bool {
        self.included.is_empty() && self.excluded.is_empty()
    }

    /// Whether the scope holds this file.
    pub fn contains(&self, file: &WorkspacePath) -> bool {
        (self.included.is_empty() || any(&self.included, file, Pattern::matches))
            && !any(&self.excluded, file, Pattern::matches)
    }

    /// Whether the scope can hold a file below this folder.
    pub fn reaches(&self, folder: &WorkspacePath) -> bool {
        let on_the_way = |pattern: &Pattern, path: &str| {
            is_within(path, &pattern.fixed) || is_within(&pattern.fixed, path)
        };
        self.included.is_empty() || any(&self.included, folder, on_the_way)
    }
}

fn any(patterns: &[Pattern], path: &WorkspacePath, test: impl Fn(&Pattern, &str) -> bool) -> bool {
    let numbered = path.as_str() != path.relative();
    patterns.iter().any(|p| test(p, path.relative()) || (numbered && test(p, path.as_str())))
}

fn is_within(path: &str, folder: &str) -> bool {
    let is_root = folder.is_empty() || folder.ends_with(':');
    path.strip_prefix(folder)
        .is_some_and(|rest| is_root || rest.is_empty() || rest.starts_with('/'))
}

impl Pattern {
    fn new(written: &str) -> Result<Self, GlobError> {
        let error = |cause| GlobError { pattern: written.chars().take(80).collect(), cause };
        if written.len() > MAX_GLOB_BYTES || written.matches('{').count() > MAX_GLOB_BRACES {
            return Err(error(format!(
                "it has more than {MAX_GLOB_BYTES} bytes or {MAX_GLOB_BRACES} braces"
            )));
        }
        if written.split('/').any(|segment| segment == "..") {
            return Err(error("`..` leads outside the workspace".into()));
        }
        let text = written.trim_start_matches("./").trim_matches('/');
        let text = if text == "." { "" } else { text };
        let Some(wildcard) = text.find(WILDCARDS) else {
            return Ok(Self { text: text.into(), fixed: text.into(), glob: None });
        };
        let anywhere = !written.contains(['/', ':']);
        let glob = GlobBuilder::new(&if anywhere { format!("**/{text}") } else { with_root(text) })
            .literal_separator(true)
            .build()
            .map_err(|cause| error(cause.kind().to_string()))?;
        let fixed = text[..wildcard].rsplit_once('/').map_or("", |(folders, _)| folders);
        Ok(Self { text: text.into(), fixed: fixed.into(), glob: Some(glob.compile_matcher()) })
    }

    /// A path such as `app/[id]` is tried as it stands, as well as as a glob.
    fn matches(&self, path: &str) -> bool {
        is_within(path, &self.text) || self.glob.as_ref().is_some_and(|glob| glob.is_match(path))
    }
}

/// `**` crosses folders only as a whole segment, which it is not straight after a root's number.
fn with_root(glob: &str) -> String {
    match glob.split_once(":**") {
        Some((root, "")) => format!("{{{root}:*,{root}:*/**}}"),
        Some((root, rest)) if rest.starts_with('/') => {
            format!("{{{root}:{},{root}:*/**{rest}}}", &rest[1..])
        }
        _ => glob.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds(patterns: &[&str], path: &str) -> bool {
        let path = WorkspacePath::parse(path, if path.contains(':') { 2 } else { 1 }).unwrap();
        let scope = Scope::new(patterns).unwrap();
        scope.contains(&path) && path.ancestors().skip(1).all(|folder| scope.reaches(&folder))
    }

    #[test]
    fn each_form_of_pattern() {
        for (patterns, path, expected) in [
            (&["docs/"][..], "docs/a/b.md", true),
            (&["docs"], "docs2/b.md", false),
            (&["."], "a/b.md", true),
            (&["*.md"], "a/b.md", true),
            (&["./*.md"], "a/b.md", false),
            (&["src/*.py"], "src/a/b.py", false),
            (&["src/**/*.{py,ts}"], "src/a/b.ts", true),
            (&["app/[id]"], "app/[id]/page.tsx", true),
            (&["src/**"], "1:src/a.py", true),
            (&["0:src/**"], "1:src/a.py", false),
            (&["1:src/**"], "1:src/a.py", true),
            (&["1:**"], "1:src/a/b.py", true),
            (&["1:**/*.py"], "1:a.py", true),
            (&["1:**/*.py"], "1:src/a/b.py", true),
            (&["!**/fx/**"], "a/fx/b.md", false),
        ] {
            assert_eq!(holds(patterns, path), expected, "{patterns:?} on {path}");
        }
    }

    #[test]
    fn bad_and_huge_globs_are_refused() {
        assert!(Scope::new(["src/[a"]).unwrap_err().to_string().contains("unclosed"));
        assert!(Scope::new(["{".repeat(300) + &"}".repeat(300)]).is_err());
    }
}
