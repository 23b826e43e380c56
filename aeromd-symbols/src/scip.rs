//! Writes the symbols and their uses as a SCIP index, which is a protocol buffer.

use aeromd_core::{Language, Range, Scope, Span, Task, WorkspacePath};
use aeromd_parse::{SymbolKind, UseKind};

use crate::infer::Binder;
use crate::world::{Decl, FileId, World};
use crate::{Certainty, SymbolError, SymbolGraph};

const DEFINITION: u64 = 1;
const IMPORT: u64 = 2;
const WRITE: u64 = 4;
const UTF_8: u64 = 1;
const UTF_16_OFFSETS: u64 = 2;

struct Exporter<'a> {
    world: &'a World,
    task: &'a Task,
    /// For each root, the way down to it from the folder that the index starts in.
    ways_down: Vec<String>,
}

impl SymbolGraph {
    /// The symbols of a scope and their exact uses as a [SCIP](https://github.com/sourcegraph/scip)
    /// index. Its paths start in the folder that holds all roots, and each root is a package.
    ///
    /// # Errors
    /// If the snapshot is stale, or the task is stopped.
    pub fn to_scip(&self, scope: &Scope, task: &Task) -> Result<Vec<u8>, SymbolError> {
        let world = &*self.world;
        if scope.is_everything() {
            world.index_all(task)?;
        }
        let (top, ways_down) = common_folder(self.snapshot());
        let exporter = Exporter { world, task, ways_down };
        let documents = world.each(&world.files_in(scope), task, |file| exporter.document(file))?;
        world.check_current(task)?;

        let tool = Message::default().text(1, "aeromd").text(2, env!("CARGO_PKG_VERSION"));
        let metadata = Message::default().bytes(2, &tool.0).text(3, &top).number(4, UTF_8);
        let index = Message::default().bytes(1, &metadata.0);
        Ok(documents.into_iter().flatten().fold(index, |index, it| index.bytes(2, &it.0)).0)
    }
}

/// The URI of the deepest folder that holds every root, and the way down to each. Roots that are
/// nowhere go by their numbers.
fn common_folder(snapshot: &aeromd_graph::Snapshot) -> (String, Vec<String>) {
    let count = snapshot.roots().len();
    let locations = Option::<Vec<_>>::from_iter(snapshot.roots().map(|it| it.location()));
    let uri = snapshot.uri(&WorkspacePath::of_root(0, count)).filter(|_| locations.is_some());
    let Some((locations, uri)) = locations.zip(uri) else {
        let number = |index| if count == 1 { String::new() } else { format!("{index}") };
        return (String::new(), (0..count).map(number).collect());
    };
    let steps = Vec::from_iter(locations.iter().map(|it| Vec::from_iter(it.split('/'))));
    let is_shared = |&depth: &usize| steps.iter().all(|it| it.get(depth) == steps[0].get(depth));
    let shared = (0..steps[0].len()).take_while(is_shared).count();
    let top = uri.rsplitn(steps[0].len() - shared + 2, '/').last().unwrap_or_default();
    (format!("{top}/"), steps.iter().map(|it| it[shared..].join("/")).collect())
}

impl Exporter<'_> {
    fn document(&self, file: FileId) -> Option<Message> {
        let Self { world, task, .. } = *self;
        let (path, symbols) = (&world.file(file).path, world.symbols(file, task));
        let (mut document, mut binder) = (Message::default(), Binder::new(world, file, task));
        let source = world.read(file).filter(|_| !symbols.symbols.is_empty());
        for &id in &symbols.symbols {
            let (decl, declaration) = (Decl { file, id }, &symbols[id]);
            let occurrence = occurrence(declaration.name_range, &self.name(decl), DEFINITION);
            let information =
                self.information(decl, source.as_ref().map_or("", |it| it.as_str()), &mut binder);
            document = document
                .bytes(2, &occurrence.bytes(7, &packed(declaration.range)).0)
                .bytes(3, &information.0);
        }
        for found in world.uses(file, task).iter().filter(|it| it.certainty == Certainty::Exact) {
            let Some(&target) = found.targets.first().filter(|it| self.is_named(**it)) else {
                continue;
            };
            let roles = match found.kind {
                UseKind::Import => IMPORT,
                UseKind::Write => WRITE,
                _ => 0,
            };
            document = document.bytes(2, &occurrence(found.range, &self.name(target), roles).0);
        }
        let way_down = &self.ways_down[path.root_index()];
        let slash = if way_down.is_empty() { "" } else { "/" };
        let path = format!("{way_down}{slash}{}", path.relative());
        (!document.0.is_empty())
            .then(|| document.text(1, &path).text(4, self.language(file)).number(6, UTF_16_OFFSETS))
    }

    fn language(&self, file: FileId) -> &'static str {
        Language::of(self.world.file(file).path.name()).map_or("", |it| it.info().title)
    }

    /// Local variables and the built-in declarations of a language have no symbol in the index.
    fn is_named(&self, decl: Decl) -> bool {
        self.world.symbols(decl.file, self.task)[decl.id].ordinal.is_some()
            && self.world.find(&self.world.file(decl.file).path) == Some(decl.file)
    }

    fn information<'a>(&'a self, decl: Decl, source: &str, binder: &mut Binder<'a>) -> Message {
        let symbols = self.world.symbols(decl.file, self.task);
        let (declaration, kind) = (&symbols[decl.id], symbols.symbol_kind(decl.id));
        let text = |span: Span| source.get(span.bytes()).unwrap_or_default().trim();
        let signature = text(declaration.signature).trim_end_matches([':', '=', ';', ' ']);
        let signature = Message::default().text(4, self.language(decl.file)).text(5, signature);
        let mut information = Message::default().text(1, &self.name(decl));
        if let Some(doc) = declaration.doc {
            information = information.text(3, &without_marks(text(doc)));
        }
        let is_a_type = declaration.kind.has_instances();
        let bases = binder
            .patiently(|it| if is_a_type { it.supertypes(decl) } else { it.overridden(decl) });
        for base in bases.into_iter().filter(|&it| it != decl && self.is_named(it)) {
            // The uses of a method belong with those of what it overrides, and a type's do not.
            let relationship =
                Message::default().text(1, &self.name(base)).number(2, u64::from(!is_a_type));
            information = information.bytes(4, &relationship.number(3, 1).0);
        }
        information
            .number(5, row(kind).0)
            .text(6, &symbols[declaration.name])
            .bytes(7, &signature.0)
    }

    /// Each folder and the file are namespaces, and the mark after each name tells its kind.
    fn name(&self, decl: Decl) -> String {
        let (path, symbols) =
            (&self.world.file(decl.file).path, self.world.symbols(decl.file, self.task));
        let package = self.ways_down[path.root_index()].replace(' ', "  ");
        let mut name = format!("aeromd . {} . ", if package.is_empty() { "." } else { &package });
        name.extend(path.relative().split('/').map(|step| format!("{}/", escaped(step))));

        let holders = std::iter::successors(Some(decl.id), |&id| symbols[id].parent);
        for id in Vec::from_iter(holders).into_iter().rev() {
            let (own, kind) = (&*symbols[symbols[id].name], symbols.symbol_kind(id));
            let is_itself = id == decl.id;
            let id = self.world.id(decl.beside(id), self.task);
            let repeat = id.rsplit_once('~').and_then(|it| it.1.parse::<u32>().ok());
            name += &match (row(kind).1, repeat) {
                // The members of an `impl` are its type's, and the block needs a name of its own.
                (mark, _) if kind == SymbolKind::Impl && is_itself => {
                    format!("{}{mark}", escaped(&format!("{own} impl {}", repeat.unwrap_or(1))))
                }
                (mark, _) if kind == SymbolKind::Impl => format!("{}{mark}", escaped(own)),
                ("().", Some(number)) => format!("{}(+{}).", escaped(own), number - 1),
                (mark, Some(number)) => format!("{}{mark}", escaped(&format!("{own}~{number}"))),
                (mark, None) => format!("{}{mark}", escaped(own)),
            };
        }
        name
    }
}

/// SCIP's number for a kind, and the mark after a name of that kind.
fn row(kind: SymbolKind) -> (u64, &'static str) {
    match kind {
        SymbolKind::Class => (7, "#"),
        SymbolKind::Enum => (11, "#"),
        SymbolKind::Variant => (12, "."),
        SymbolKind::Function => (17, "()."),
        SymbolKind::Interface => (21, "#"),
        SymbolKind::Macro => (25, "!"),
        SymbolKind::Method => (26, "()."),
        SymbolKind::Namespace => (30, "/"),
        SymbolKind::Property => (41, "."),
        SymbolKind::Struct => (49, "#"),
        SymbolKind::Trait => (53, "#"),
        SymbolKind::Type => (55, "#"),
        SymbolKind::Variable => (61, "."),
        _ => (0, "#"),
    }
}

/// The grammar forbids backticks around a name that needs none.
fn escaped(name: &str) -> String {
    let is_simple = !name.is_empty()
        && name.bytes().all(|it| it.is_ascii_alphanumeric() || b"_+-$".contains(&it));
    if is_simple { name.into() } else { format!("`{}`", name.replace('`', "``")) }
}

/// A doc comment or a docstring as plain text.
fn without_marks(doc: &str) -> String {
    let doc = doc.trim_end_matches("*/").trim_matches(['"', '\'']);
    let lines =
        doc.lines().map(|line| line.trim().trim_start_matches(['/', '*', '!']).trim_start());
    Vec::from_iter(lines).join("\n").trim().into()
}

fn occurrence(range: Range, name: &str, roles: u64) -> Message {
    Message::default().bytes(1, &packed(range)).text(2, name).number(3, roles)
}

fn packed(Range { start, end }: Range) -> Vec<u8> {
    let numbers = [start.line, start.character, end.line, end.character];
    numbers.into_iter().fold(Message::default(), |list, number| list.varint(number.into())).0
}

#[derive(Default)]
struct Message(Vec<u8>);

impl Message {
    fn varint(mut self, mut number: u64) -> Self {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
        self
    }

    fn number(self, field: u64, number: u64) -> Self {
        self.varint(field << 3).varint(number)
    }

    fn text(self, field: u64, text: &str) -> Self {
        self.bytes(field, text.as_bytes())
    }

    fn bytes(self, field: u64, bytes: &[u8]) -> Self {
        let mut message = self.varint(field << 3 | 2).varint(bytes.len() as u64);
        message.0.extend_from_slice(bytes);
        message
    }
}
