//! What a configuration says without being run.

use aeromd_core::Span;

/// A value in a configuration, with its place.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Literal {
    /// What it is.
    pub value: Value,
    /// Where it stands. For a string, what is between its quotes.
    pub span: Span,
}

/// The kinds of [`Literal`].
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    /// The key is not there, or is null.
    #[default]
    Absent,
    /// A string or a number.
    Text(String),
    /// True or false.
    Flag(bool),
    /// A regular expression.
    Pattern(String),
    /// A list.
    List(Vec<Literal>),
    /// Keys and values, in order.
    Table(Vec<(String, Literal)>),
    /// What only running the code can tell: the last name of what is called or read, and its
    /// arguments or parts.
    Computed(String, Vec<Literal>),
}

static ABSENT: Literal = Literal { value: Value::Absent, span: Span { start: 0, end: 0 } };

impl Literal {
    /// The value at a dotted path. A call such as `defineConfig({...})` stands for its argument.
    pub fn get(&self, path: &str) -> &Self {
        path.split('.').fold(self, Self::field)
    }

    /// The same for one key, which can hold dots.
    pub fn field(&self, key: &str) -> &Self {
        self.entries()
            .rfind(|(name, _)| name.eq_ignore_ascii_case(key))
            .map_or(&ABSENT, |(_, it)| it)
    }

    /// The keys and values of a table, or of the tables that a call is given.
    pub fn entries(&self) -> std::vec::IntoIter<(&str, &Self)> {
        let entries = match &self.value {
            Value::Table(entries) => entries.iter().map(|(key, it)| (key.as_str(), it)).collect(),
            Value::Computed(_, parts) => parts.iter().flat_map(Self::entries).collect(),
            _ => Vec::new(),
        };
        entries.into_iter()
    }

    /// The items of a list. Any other value is a list of itself.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            Value::Absent => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// The text, if it is one.
    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    /// The path that it spells from its file's folder, as `resolve(__dirname, "src")` does.
    pub fn path(&self) -> Option<String> {
        let Value::Computed(name, parts) = &self.value else {
            return self.text().map(String::from);
        };
        let pieces = || parts.iter().map(Self::path).collect::<Option<Vec<_>>>();
        match name.as_str() {
            "__dirname" | "dirname" | "cwd" => Some(".".into()),
            "+" => Some(pieces()?.concat()),
            "URL" | "pathname" | "href" | "fileURLToPath" | "normalizePath" => {
                parts.first()?.path()
            }
            "resolve" | "join" => Some(format!("./{}", pieces()?.join("/"))),
            _ => None,
        }
    }

    /// Those of its [`items`](Self::items) that are texts.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.items().iter().filter_map(Self::text)
    }

    /// Whether it is this truth value.
    pub fn is(&self, flag: bool) -> bool {
        self.value == Value::Flag(flag)
    }

    /// Whether it is there at all.
    pub fn is_present(&self) -> bool {
        self.value != Value::Absent
    }

    /// It and all that is in it, outermost first.
    pub fn all(&self) -> Vec<&Self> {
        let (mut all, mut next) = (vec![self], 0);
        while let Some(&literal) = all.get(next) {
            match &literal.value {
                Value::List(parts) | Value::Computed(_, parts) => all.extend(parts),
                Value::Table(entries) => all.extend(entries.iter().map(|(_, value)| value)),
                _ => {}
            }
            next += 1;
        }
        all
    }

    /// The values of a key at any depth.
    pub fn anywhere<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a Self> {
        let tables = self.all().into_iter().filter(|it| matches!(it.value, Value::Table(_)));
        tables.map(move |table| table.field(key)).filter(|it| it.is_present())
    }

    /// Whether any key, text or name in it holds one of these words.
    pub fn mentions(&self, words: &[&str]) -> bool {
        let holds = |text: &str| words.iter().any(|word| text.contains(word));
        self.all().into_iter().any(|literal| match &literal.value {
            Value::Text(text) | Value::Computed(text, _) => holds(text),
            Value::Table(entries) => entries.iter().any(|(key, _)| holds(key)),
            _ => false,
        })
    }
}

impl From<Value> for Literal {
    fn from(value: Value) -> Self {
        Self { value, span: Span::default() }
    }
}

impl From<serde_json::Value> for Literal {
    fn from(json: serde_json::Value) -> Self {
        use serde_json::Value as Json;
        Self::from(match json {
            Json::Null => Value::Absent,
            Json::Bool(flag) => Value::Flag(flag),
            Json::Number(number) => Value::Text(number.to_string()),
            Json::String(text) => Value::Text(text),
            Json::Array(items) => Value::List(items.into_iter().map(Self::from).collect()),
            Json::Object(entries) => {
                Value::Table(entries.into_iter().map(|(key, it)| (key, it.into())).collect())
            }
        })
    }
}
