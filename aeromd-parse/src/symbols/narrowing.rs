//! What a condition shows about the types of the names in it.

use super::{Builder, Expr, ExprId, Name, Node};

/// The tests whose results follow from a condition's.
#[derive(Default)]
pub(crate) struct Tests(Vec<(bool, Assumption)>);

/// That a test of a name, or of a path such as `self.item`, held or failed.
#[derive(Clone, Copy)]
pub(super) struct Assumption {
    subject: Name,
    test: ExprId,
    holds: bool,
}

/// Only the latest assumptions count, so that a long run of tests takes linear time.
const REMEMBERED: usize = 12;

impl Tests {
    pub(crate) fn negated(mut self) -> Self {
        self.0.iter_mut().for_each(|(outcome, _)| *outcome = !*outcome);
        self
    }

    /// Those of `self && other` if `outcome` is true, and else those of `self || other`.
    pub(crate) fn joined(mut self, other: Self, outcome: bool) -> Self {
        self.0.extend(other.0);
        self.0.retain(|it| it.0 == outcome);
        self
    }
}

impl Builder<'_> {
    /// A condition that is itself a test of `subject`.
    pub(crate) fn test(&mut self, subject: Node<'_>, test: ExprId) -> Tests {
        let is_path = |byte: u8| byte.is_ascii_alphanumeric() || b"_$.#".contains(&byte);
        if !subject.text().bytes().all(is_path) {
            return Tests::default();
        }
        let subject = self.name(subject.text());
        Tests([true, false].map(|holds| (holds, Assumption { subject, test, holds })).into())
    }

    /// Takes a condition's outcome as known, until the present context is left.
    pub(crate) fn assume(&mut self, tests: &Tests, outcome: bool) {
        self.assumptions.truncate(self.at.assumed);
        self.assumptions.extend(tests.0.iter().filter(|it| it.0 == outcome).map(|it| it.1));
        self.at.assumed = self.assumptions.len();
    }

    /// A value with what is assumed of it.
    pub(crate) fn narrowed(&mut self, node: Node<'_>, mut value: ExprId) -> ExprId {
        for place in self.at.assumed.saturating_sub(REMEMBERED)..self.at.assumed {
            let Assumption { subject, test, holds } = self.assumptions[place];
            if self.file[subject] == node.text() {
                value = self.add(Expr::Narrowed { value, test, holds });
            }
        }
        value
    }

    /// Drops what is assumed of a name that gets another value.
    pub(super) fn forget(&mut self, name: Name) {
        let latest = self.at.assumed.saturating_sub(REMEMBERED)..self.at.assumed;
        for assumption in self.assumptions[latest].iter_mut().filter(|it| it.subject == name) {
            assumption.subject = Name::NONE;
        }
    }
}
