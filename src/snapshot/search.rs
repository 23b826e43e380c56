//! Search, and what to read first.

use aeromd_search::{
    MetadataMatch, MetadataQuery, Overview, Pack, PackQuery, Query, Ranking, Searcher,
    SymbolMatches, SymbolQuery, TextMatches, TextQuery,
};

use crate::{Error, Found, Snapshot, WorkspacePath};

impl Snapshot {
    /// The files that best fit a topic, each with its best passage.
    ///
    /// # Errors
    /// If the query is empty or too long, its mode is not set up, or the task is stopped.
    pub fn search(&self, query: &Query) -> Result<Ranking, Error> {
        Ok(self.searcher().search(self, query, self.task())?)
    }

    /// The lines that hold a text or fit a regular expression, in text files of every type.
    ///
    /// # Errors
    /// If the query is not valid, or the task is stopped.
    pub fn search_text(&self, query: &TextQuery) -> Result<TextMatches, Error> {
        Ok(aeromd_search::search_text(self, query, self.task())?)
    }

    /// The files whose frontmatter has a key or a value.
    ///
    /// # Errors
    /// If the query is not valid, or the task is stopped.
    pub fn search_metadata(&self, query: &MetadataQuery) -> Result<Found<MetadataMatch>, Error> {
        Ok(aeromd_search::search_metadata(self, query, self.task())?)
    }

    /// The declarations and headings whose names hold a text, exact names first.
    ///
    /// # Errors
    /// If the query is not valid, or the task is stopped.
    pub fn search_symbols(&self, query: &SymbolQuery) -> Result<SymbolMatches, Error> {
        Ok(aeromd_search::find_symbols(self, query, self.task())?)
    }

    /// The lines to read for a question, an issue or a stack trace, within a budget.
    ///
    /// # Errors
    /// If the query is not valid, or the task is stopped.
    pub fn context(&self, query: &PackQuery) -> Result<Pack, Error> {
        Ok(self.searcher().pack(self.symbol_graph(), query, self.task())?)
    }

    /// What the workspace or one folder is, in at most this many tokens of four bytes.
    ///
    /// # Errors
    /// If there is no such folder, or the task is stopped.
    pub fn overview(
        &self,
        folder: Option<&WorkspacePath>,
        tokens: usize,
    ) -> Result<Overview, Error> {
        self.hinted(aeromd_search::overview(self.symbol_graph(), folder, tokens, self.task()))
    }

    /// The workspace's index of words and vectors, which can embed files ahead of a search.
    pub fn searcher(&self) -> &Searcher {
        &self.services.searcher
    }
}
