//! Reads the JSON in a model's reply, as models really write it.

use serde::de::DeserializeOwned;

use crate::Reply;

pub(crate) const CUT: &str = "was cut off at its length limit";

impl Reply {
    /// The text after a reasoning model's thoughts.
    pub(crate) fn answer(&self) -> &str {
        self.text.split_once("</think>").map_or(&*self.text, |(_, answer)| answer).trim()
    }

    /// The first object that fits, in a fence or amid prose. The error completes "the reply ...".
    pub(crate) fn json<T: DeserializeOwned>(&self) -> Result<T, String> {
        const STARTS_TRIED: usize = 8;
        let (text, mut fault) = (self.answer(), None);
        for (start, _) in text.match_indices('{').take(STARTS_TRIED) {
            let json = with_tex_escaped(&text[start..]);
            match T::deserialize(&mut serde_json::Deserializer::from_str(&json)) {
                Ok(value) => return Ok(value),
                Err(error) => drop(fault.get_or_insert(error.to_string())),
            }
        }
        Err(match fault {
            _ if self.is_cut => CUT.into(),
            Some(fault) => format!(
                "is not the JSON that was asked for ({})",
                &fault[..fault.floor_char_boundary(200)]
            ),
            None => "holds no JSON object".into(),
        })
    }
}

/// Models write `$\frac{a}{b}$` with one backslash, which JSON reads as a form feed or refuses.
/// They also break lines inside strings.
fn with_tex_escaped(json: &str) -> String {
    let (mut escaped, mut in_string, mut in_maths) = (String::new(), false, false);
    let mut characters = json.char_indices();
    while let Some((at, c)) = characters.next() {
        match c {
            '"' => (in_string, in_maths) = (!in_string, false),
            '$' if !json[..at].ends_with('$') => in_maths = !in_maths,
            '\\' if is_tex(&json[at + 1..], in_maths) => escaped.push('\\'),
            '\\' => {
                escaped.push(c);
                escaped.extend(characters.next().map(|(_, next)| next));
                continue;
            }
            '\n' | '\r' | '\t' if in_string => {
                escaped.extend(c.escape_default());
                continue;
            }
            _ => {}
        }
        escaped.push(c);
    }
    escaped
}

/// Whether what follows a backslash is TeX, and not a JSON escape.
fn is_tex(after: &str, in_maths: bool) -> bool {
    #[rustfmt::skip]
    const LIKE_WHITE_SPACE: &[&str] = &[
        "nabla", "ne", "neg", "neq", "not", "notin", "nu", "rangle", "rceil", "rfloor", "rho", "right",
        "rightarrow", "tan", "tanh", "tau", "text", "textbf", "textrm", "tfrac", "theta", "tilde", "times",
        "to", "top",
    ];
    let command = after.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    match after.chars().next() {
        Some('"' | '\\' | '/') => false,
        Some('n' | 'r' | 't') => in_maths && LIKE_WHITE_SPACE.contains(&command),
        Some('b' | 'f') => command.len() > 1,
        Some('u') => !after.get(1..5).is_some_and(|it| it.chars().all(|c| c.is_ascii_hexdigit())),
        _ => true,
    }
}
