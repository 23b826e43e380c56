//! Which commits came before which, whatever their dates say.

use std::collections::HashMap;

use super::{GitError, GitHandle, Repository};

/// The commits that lead to `HEAD`.
#[derive(Debug, Default)]
pub struct Ancestry {
    /// A commit comes before all of its ancestors.
    places: HashMap<String, usize>,
    parents: Vec<Vec<usize>>,
}

/// One commit and its ancestors.
#[derive(Debug)]
pub struct Lineage<'a> {
    ancestry: &'a Ancestry,
    holds: Vec<bool>,
}

impl<G: GitHandle> Repository<G> {
    /// The commits that lead to `HEAD`.
    ///
    /// # Errors
    /// If Git fails, or the task is stopped.
    pub fn ancestry(&self) -> Result<Ancestry, GitError> {
        let listed = self.text(&["rev-list", "--topo-order", "--parents", "HEAD"])?;
        let ids = listed.lines().filter_map(|row| row.split(' ').next());
        let places: HashMap<_, _> = ids.map(String::from).zip(0..).collect();
        let parents =
            |row: &str| row.split(' ').skip(1).filter_map(|it| places.get(it).copied()).collect();
        Ok(Ancestry { parents: listed.lines().map(parents).collect(), places })
    }
}

impl Ancestry {
    /// A commit's place, in an order in which it comes before its ancestors. What is not committed
    /// has none, and so sorts first.
    pub fn place(&self, id: &str) -> Option<usize> {
        self.places.get(id).copied()
    }

    /// What a commit was made on top of. What is not committed was made on top of everything.
    pub fn lineage(&self, id: &str) -> Lineage<'_> {
        let Some(start) = self.place(id) else {
            return Lineage { ancestry: self, holds: Vec::new() };
        };
        let mut holds = vec![false; self.parents.len()];
        holds[start] = true;
        for place in start..holds.len() {
            if holds[place] {
                self.parents[place].iter().for_each(|&parent| holds[parent] = true);
            }
        }
        Lineage { ancestry: self, holds }
    }
}

impl Lineage<'_> {
    /// Whether it has a commit.
    pub fn holds(&self, id: &str) -> bool {
        self.holds.is_empty() || self.ancestry.place(id).is_some_and(|it| self.holds[it])
    }
}
