//! Tells, line by line, what is fenced code.

/// The run of marks that opens a block.
#[derive(Clone, Copy)]
pub(super) struct Fence {
    mark: char,
    pub(super) length: usize,
}

impl Fence {
    /// The fence that a line starts with, after its indentation.
    pub(super) fn opening(content: &str, marks: &[char]) -> Option<Self> {
        let mark = content.chars().next().filter(|first| marks.contains(first))?;
        let info = content.trim_start_matches(mark);
        let length = content.len() - info.len();
        (length >= 3 && !(mark == '`' && info.contains('`'))).then_some(Self { mark, length })
    }

    pub(super) fn is_closed_by(self, content: &str) -> bool {
        let content = content.trim();
        content.len() >= self.length && content.chars().all(|c| c == self.mark)
    }
}

#[derive(Default)]
pub(super) struct Fences(Option<Fence>);

impl Fences {
    pub(super) fn is_open(&self) -> bool {
        self.0.is_some()
    }

    /// Takes the next line, and says whether it is code or one of its fences.
    pub(super) fn is_code(&mut self, line: &str) -> bool {
        let content = line.trim_start_matches([' ', '\t', '>']);
        match self.0 {
            Some(fence) => self.0 = self.0.filter(|_| !fence.is_closed_by(content)),
            None => {
                let in_item = content
                    .trim_start_matches(|c: char| c.is_ascii_digit() || "-*+.) ".contains(c));
                self.0 = Fence::opening(in_item, &['`', '~']);
                return self.is_open();
            }
        }
        true
    }
}
