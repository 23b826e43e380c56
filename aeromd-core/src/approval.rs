/// Asks the host's user before an edit plan is applied. No tool input can answer it.
///
/// AeroMD's own documents are written through the host's [`Writer`](crate::Writer) without asking,
/// and publishing a review has an approval of its own.
pub trait Approval: Send + Sync {
    /// Whether the user agrees to exactly this.
    fn approve(&self, request: &ApprovalRequest<'_>) -> bool;
}

impl<F: Fn(&ApprovalRequest<'_>) -> bool + Send + Sync> Approval for F {
    fn approve(&self, request: &ApprovalRequest<'_>) -> bool {
        self(request)
    }
}

/// What the user is asked to agree to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ApprovalRequest<'a> {
    /// What kind of act it is.
    pub action: Action,
    /// One line about it.
    pub title: &'a str,
    /// All that will be written or sent, as text to show.
    pub content: &'a str,
}

impl<'a> ApprovalRequest<'a> {
    /// A request.
    pub fn new(action: Action, title: &'a str, content: &'a str) -> Self {
        Self { action, title, content }
    }
}

/// An act that needs [`Approval`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Changing the workspace's files. The content is a unified diff.
    ApplyEdits,
}
