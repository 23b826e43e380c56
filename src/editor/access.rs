use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::{DocumentState, SharedContext, SharedDocument};

/// The editor's open documents, and what the user has allowed of them. It starts disabled.
/// Clones share one state.
#[derive(Clone, Default)]
pub struct EditorAccess {
    state: Arc<Mutex<State>>,
    log: Option<Arc<dyn Fn(LogEntry) + Send + Sync>>,
}

/// A question put to the user. It can be approved only while what it was asked about lasts.
#[derive(Debug)]
#[must_use = "nothing is shared until the request is approved"]
pub struct Request {
    subject: Subject,
    session: Weak<()>,
}

#[derive(Debug)]
enum Subject {
    Folder(String),
    Document(String, Weak<()>),
}

/// Something that ends when it is dropped, and that no later one can be mistaken for.
#[derive(Default)]
struct Lifetime(Arc<()>);

impl Lifetime {
    fn witness(&self) -> Weak<()> {
        Arc::downgrade(&self.0)
    }

    fn is(&self, witness: &Weak<()>) -> bool {
        self.witness().ptr_eq(witness)
    }
}

#[derive(Default)]
struct State {
    /// Lasts until access is disabled or another folder is chosen.
    session: Lifetime,
    folder: Option<String>,
    documents: BTreeMap<String, Document>,
    focused: Option<String>,
    is_disposed: bool,
}

struct Document {
    /// Lasts until the last tab closes or the grant is revoked.
    lifetime: Lifetime,
    tabs: usize,
    is_granted: bool,
    state: DocumentState,
}

/// One line of the log. By its type it can hold no path, URI or position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LogEntry {
    /// What was tried.
    pub operation: Operation,
    /// Whether it took effect.
    pub succeeded: bool,
}

/// What a [`LogEntry`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operation {
    /// A folder was approved.
    Enable,
    /// A document was approved.
    Grant,
    /// A document's grant was taken back.
    Revoke,
    /// Access was disabled.
    Disable,
    /// An agent asked for the context.
    Read,
}

impl EditorAccess {
    /// Calls `log` after each change of access and each read.
    #[must_use]
    pub fn with_log(self, log: impl Fn(LogEntry) + Send + Sync + 'static) -> Self {
        Self { log: Some(Arc::new(log)), ..self }
    }

    /// A tab opened. A document can have several.
    pub fn open_tab(&self, uri: &str, state: DocumentState) {
        self.with(|editor| match editor.documents.get_mut(uri) {
            Some(document) => (document.tabs, document.state) = (document.tabs + 1, state),
            None => {
                let document =
                    Document { lifetime: Lifetime::default(), tabs: 1, is_granted: false, state };
                editor.documents.insert(uri.into(), document);
            }
        });
    }

    /// An open document was edited or saved, or its selections moved.
    pub fn update(&self, uri: &str, state: DocumentState) {
        self.with(|editor| editor.documents.get_mut(uri).map(|document| document.state = state));
    }

    /// The focus moved to this document, or away from all.
    pub fn focus(&self, uri: Option<&str>) {
        self.with(|editor| editor.focused = uri.map(String::from));
    }

    /// A tab closed. The last one takes the document's grant with it.
    pub fn close_tab(&self, uri: &str) {
        self.with(|editor| match editor.documents.get_mut(uri) {
            Some(document) if document.tabs > 1 => document.tabs -= 1,
            _ => drop(editor.documents.remove(uri)),
        });
    }

    /// Starts to ask the user for access to a folder. Approving it ends all earlier grants.
    pub fn request_folder(&self, uri: &str) -> Request {
        self.with(|editor| Request {
            subject: Subject::Folder(uri.into()),
            session: editor.session.witness(),
        })
    }

    /// Starts to ask the user for one open document, in the folder or not. Access must be enabled.
    pub fn request_document(&self, uri: &str) -> Request {
        self.with(|editor| {
            let lifetime =
                editor.documents.get(uri).map(|it| it.lifetime.witness()).unwrap_or_default();
            Request {
                subject: Subject::Document(uri.into(), lifetime),
                session: editor.session.witness(),
            }
        })
    }

    /// The user agreed. It is `false` if the answer came too late to count. To refuse, drop the
    /// request.
    pub fn approve(&self, request: Request) -> bool {
        let Request { subject, session } = request;
        let is_current = |editor: &State| editor.session.is(&session) && !editor.is_disposed;
        match subject {
            Subject::Folder(uri) => self.logged(Operation::Enable, |editor| {
                is_current(editor).then(|| editor.restart(Some(uri)))
            }),
            Subject::Document(uri, lifetime) => self.logged(Operation::Grant, |editor| {
                (is_current(editor) && editor.folder.is_some()).then_some(())?;
                let document =
                    editor.documents.get_mut(&uri).filter(|it| it.lifetime.is(&lifetime))?;
                document.is_granted = true;
                Some(())
            }),
        }
        .is_some()
    }

    /// Takes back one document's grant, and any request for it that is still open.
    pub fn revoke(&self, uri: &str) {
        self.logged(Operation::Revoke, |editor| {
            let document = editor.documents.get_mut(uri)?;
            (document.lifetime, document.is_granted) = (Lifetime::default(), false);
            Some(())
        });
    }

    /// Ends access, every grant and every open request. Call it when the user says so, and when
    /// the view that shows the sharing is hidden or reloaded.
    pub fn disable(&self) {
        self.logged(Operation::Disable, |editor| {
            editor.restart(None);
            Some(())
        });
    }

    /// Disables access for good.
    pub fn dispose(&self) {
        self.with(|editor| editor.is_disposed = true);
        self.disable();
    }

    /// What an agent may see now, or `None` while access is disabled.
    pub fn read(&self) -> Option<SharedContext> {
        self.logged(Operation::Read, |editor| {
            let granted = editor.documents.iter().filter(|(_, document)| document.is_granted);
            let documents: Vec<_> = granted
                .map(|(uri, it)| SharedDocument { uri: uri.clone(), state: it.state.clone() })
                .collect();
            let active_document =
                editor.focused.clone().filter(|uri| documents.iter().any(|it| it.uri == *uri));
            Some(SharedContext { folder: editor.folder.clone()?, active_document, documents })
        })
    }

    fn with<T>(&self, act: impl FnOnce(&mut State) -> T) -> T {
        act(&mut self.state.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn logged<T>(
        &self,
        operation: Operation,
        act: impl FnOnce(&mut State) -> Option<T>,
    ) -> Option<T> {
        let result = self.with(act);
        if let Some(log) = &self.log {
            log(LogEntry { operation, succeeded: result.is_some() });
        }
        result
    }
}

impl State {
    fn restart(&mut self, folder: Option<String>) {
        (self.session, self.folder) = (Lifetime::default(), folder);
        self.documents.values_mut().for_each(|document| document.is_granted = false);
    }
}

/// It shows nothing of the documents, so that it is safe to log.
impl fmt::Debug for EditorAccess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EditorAccess").finish_non_exhaustive()
    }
}
