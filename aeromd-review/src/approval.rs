//! The user's agreement to a draft, kept where no tool can write. Its JSON is a stored format.

use std::io;

use aeromd_core::{ContentVersion, Store};

use crate::Draft;

impl Draft {
    /// Records that the user agreed to this very payload. Only a host calls this, after showing
    /// it, with a store that tools cannot write.
    ///
    /// # Errors
    /// If the store fails.
    pub fn approve(&self, approvals: &dyn Store) -> io::Result<()> {
        approvals.write(&self.approval_name(), self.approval().as_bytes())
    }

    /// Whether the user agreed to it as it now is.
    pub fn is_approved(&self, approvals: &dyn Store) -> bool {
        approvals
            .read(&self.approval_name())
            .is_ok_and(|it| it == Some(self.approval().into_bytes()))
    }

    /// Forgets the approval, so that no copy of the draft can use it again.
    ///
    /// # Errors
    /// If the store fails.
    pub fn withdraw_approval(&self, approvals: &dyn Store) -> io::Result<()> {
        approvals.remove(&self.approval_name())
    }

    /// The whole payload is kept, not a hash, so that nothing else can pass for it.
    fn approval(&self) -> String {
        serde_json::json!([self.revision, self.payload()]).to_string()
    }

    fn approval_name(&self) -> String {
        format!("approval-v1-{}.json", ContentVersion::of(&self.marker()))
    }
}
