//! Absolute paths and `file:` URIs, in Unix's and Windows's forms, on any system.
//!
//! A location is an absolute path written with `/`: `/home/a`, `C:/a` or `//server/share/a`. That of
//! a virtual file system is its URI, decoded: `vscode-vfs://github/a`.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

/// The location that `text` names, unless it is relative.
pub(super) fn parse(text: &str) -> Option<String> {
    let path = match text.strip_prefix("file:").filter(|rest| rest.starts_with('/')) {
        Some(rest) => {
            let local = ["///", "//localhost/"].iter().find_map(|start| rest.strip_prefix(start));
            let path = local.map_or(rest.into(), |path| format!("/{path}"));
            let path = percent_decode_str(&path).decode_utf8_lossy().into_owned();
            if path.get(1..).is_some_and(has_drive) { path[1..].into() } else { path }
        }
        None if text.starts_with('/') => text.into(),
        None if has_scheme(text) => percent_decode_str(text).decode_utf8_lossy().into(),
        None => {
            let plain = text.strip_prefix(r"\\?\UNC").map(|rest| format!(r"\{rest}"));
            let plain = plain.as_deref().or(text.strip_prefix(r"\\?\")).unwrap_or(text);
            let is_absolute = plain.starts_with(r"\\") || (has_drive(plain) && plain.len() > 2);
            is_absolute.then(|| plain.replace('\\', "/"))?
        }
    };
    Some(path)
}

/// One letter would be a drive.
fn has_scheme(text: &str) -> bool {
    let is_part = |it: char| it.is_ascii_alphanumeric() || "+-.".contains(it);
    let rest = text.trim_start_matches(is_part);
    text.starts_with(char::is_alphabetic) && text.len() - rest.len() > 1 && rest.starts_with(":/")
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':'] | [b'A'..=b'Z' | b'a'..=b'z', b':', b'/' | b'\\', ..])
}

pub(super) fn is_windows(location: &str) -> bool {
    has_drive(location) || location.starts_with("//")
}

pub(super) fn to_native(location: &str) -> String {
    if is_windows(location) { location.replace('/', r"\") } else { location.into() }
}

pub(super) fn to_uri(location: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'.')
        .remove(b'-')
        .remove(b'_')
        .remove(b'~')
        .remove(b':');
    let start = match location.as_bytes() {
        _ if has_scheme(location) => "",
        [b'/', b'/', ..] => "file:",
        [b'/', ..] => "file://",
        _ => "file:///",
    };
    format!("{start}{}", utf8_percent_encode(location, ESCAPED))
}

/// The rest of `location`, if it is `root` or lies below it. Windows ignores the root's letter case.
pub(super) fn below(location: &str, root: &str) -> Option<String> {
    let (inner, outer) = (segments(location)?, segments(root)?);
    let is_same = |(a, b): (&&str, &&str)| {
        a == b || (is_windows(root) && a.to_lowercase() == b.to_lowercase())
    };
    let rest = inner.get(outer.len()..)?;
    (is_windows(location) == is_windows(root) && inner.iter().zip(&outer).all(is_same))
        .then(|| rest.join("/"))
}

fn segments(location: &str) -> Option<Vec<&str>> {
    let mut kept = Vec::new();
    for segment in location.split('/').filter(|it| !matches!(*it, "" | ".")) {
        match segment {
            ".." => kept.truncate(kept.len().checked_sub(1)?),
            name => kept.push(name),
        }
    }
    Some(kept)
}

#[cfg(test)]
mod tests {
    use crate::{MemoryFiles, Root, Sources};

    #[test]
    fn every_form_of_a_path_gives_one_id_and_comes_back() {
        for (root, native, uri, others) in [
            (
                "/w/",
                "/w/a b/é#.md",
                "file:///w/a%20b/%C3%A9%23.md",
                &["file://localhost/w/a b/é%23.md", "file:/w/x/../a b/é%23.md"][..],
            ),
            (
                r"C:\W",
                r"C:\W\a b\é#.md",
                "file:///C:/W/a%20b/%C3%A9%23.md",
                &["file:///c%3A/w/a%20b/é%23.md", r"\\?\C:\W\a b\é#.md", "c:/W/a b/é#.md"],
            ),
            (
                r"\\?\UNC\nas\w",
                r"\\nas\w\a b\é#.md",
                "file://nas/w/a%20b/%C3%A9%23.md",
                &["file:////NAS/w/a b/é%23.md"],
            ),
            (
                "vscode-vfs://github/w",
                "vscode-vfs://github/w/a b/é#.md",
                "vscode-vfs://github/w/a%20b/%C3%A9%23.md",
                &[],
            ),
        ] {
            let is_windows = root.contains('\\');
            let sources = Sources::default()
                .with_roots([Root::new("w", MemoryFiles::default()).located_at(root)]);
            let id = sources.path("a b/é#.md").unwrap();
            assert_eq!(
                (&*sources.native_path(&id).unwrap(), &*sources.uri(&id).unwrap()),
                (native, uri)
            );
            for form in [native, uri].iter().chain(others) {
                assert_eq!(sources.path(form).as_ref(), Ok(&id), "{form}");
            }
            // Elsewhere a backslash is part of a name.
            assert_eq!(sources.path(r".\a b\é#.md").unwrap() == id, is_windows);
            assert_eq!(sources.path(r"a\..\..\b").is_ok(), !is_windows);
            for outside in ["/w2/a", "file://w/a", "file:///w/../a", r"D:\W\a", "/nas/w/a"] {
                assert!(sources.path(outside).is_err(), "{outside} in {root}");
            }
        }
    }
}
