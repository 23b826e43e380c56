//! Instructions that teach an agent to use the [`tools`](crate::tools).

/// One skill. A host installs it by writing `text` to `NAME/SKILL.md` in its folder of skills.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skill {
    /// Its name.
    pub name: &'static str,
    /// Markdown, with the usual frontmatter.
    pub text: &'static str,
}

/// Every skill.
pub const ALL: &[Skill] = &[
    Skill { name: "aeromd-explore", text: include_str!("../skills/aeromd-explore/SKILL.md") },
    Skill { name: "aeromd-review", text: include_str!("../skills/aeromd-review/SKILL.md") },
];
