//! Lends the one workspace to a language server.

use std::cell::RefCell;
use std::rc::Rc;

use aeromd::{Root, Workspace};
use aeromd_lsp::{Host, HostError, Server};

/// A workspace, and the server that takes it over when an editor sends `initialize`.
pub(crate) struct Served {
    pub(crate) server: Server<Lender>,
    waiting: Rc<RefCell<Option<Workspace>>>,
    roots: Rc<RefCell<Vec<Root>>>,
}

pub(crate) struct Lender {
    waiting: Rc<RefCell<Option<Workspace>>>,
    roots: Rc<RefCell<Vec<Root>>>,
}

impl Served {
    pub(crate) fn new(workspace: Workspace) -> Self {
        let roots = Rc::new(RefCell::new(workspace.snapshot().roots().cloned().collect()));
        let waiting = Rc::new(RefCell::new(Some(workspace)));
        Self {
            server: Server::new(Lender { waiting: waiting.clone(), roots: roots.clone() }),
            waiting,
            roots,
        }
    }

    /// The same workspace with a server that no editor has spoken to.
    pub(crate) fn restarted(self) -> Option<Self> {
        self.server.into_workspace().or(self.waiting.take()).map(Self::new)
    }

    pub(crate) fn serving_code(self, serves_code: bool) -> Self {
        Self { server: self.server.serving_code(serves_code), ..self }
    }

    pub(crate) fn with<T>(&mut self, act: impl FnOnce(&mut Workspace) -> T) -> Option<T> {
        let mut waiting = self.waiting.borrow_mut();
        let workspace = waiting.as_mut().or(self.server.workspace_mut())?;
        let result = act(workspace);
        self.roots.replace(workspace.snapshot().roots().cloned().collect());
        Some(result)
    }
}

/// The host sets the roots itself, whatever folders an editor names.
impl Host for Lender {
    fn open(&self, _: &[String]) -> Result<Workspace, HostError> {
        Ok(self.waiting.take().ok_or("another editor has the workspace; start a new server")?)
    }

    fn roots(&self, _: &[String]) -> Result<Vec<Root>, HostError> {
        Ok(self.roots.borrow().clone())
    }

    fn reports_changes(&self) -> bool {
        true
    }
}
