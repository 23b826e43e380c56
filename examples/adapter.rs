//! An editor's adapter, on files in memory: `cargo run --example adapter`.
#![expect(clippy::print_stdout, reason = "an example prints what it finds")]

use aeromd::search::Query;
use aeromd::{
    BufferEdit, Change, Delta, Edit, Error, Position, PositionEncoding, Range, Target, Workspace,
};

/// All that an adapter has to hold.
struct Adapter(Workspace);

impl Adapter {
    /// A buffer was opened, edited, saved, renamed or closed.
    fn follow(&mut self, change: Change) -> Result<(), Error> {
        let delta = self.0.apply(change)?;
        self.publish(&delta)
    }

    /// Only these files need their diagnostics shown again.
    fn publish(&self, delta: &Delta) -> Result<(), Error> {
        let snapshot = self.0.snapshot();
        for path in &delta.problems_changed {
            let problems = snapshot.is_file(path).then(|| snapshot.problems(path)).transpose()?;
            println!("{path} has {} problems", problems.map_or(0, |found| found.items.len()));
        }
        Ok(())
    }

    /// The cursor can be on a link, a heading, an import or a symbol.
    fn navigate(&self, cursor: &Target) -> Result<(), Error> {
        let snapshot = self.0.snapshot();
        println!("declared at {:?}", snapshot.definition(cursor)?.locations);
        for site in snapshot.uses(cursor)?.sites {
            println!("used at {}:{}", site.path, site.range.start.line + 1);
        }
        for test in snapshot.impact([cursor])?.tests {
            println!("{} {}", test.path, test.reason);
        }
        Ok(())
    }

    fn search(&self, words: &str) -> Result<(), Error> {
        let ranking = self.0.snapshot().search(&Query::new(words))?;
        ranking.hits.iter().for_each(|hit| println!("`{words}` fits {}", hit.id));
        Ok(())
    }

    /// A plan that is not complete has concerns, which the user should see first.
    fn rename(&mut self, cursor: &Target, new_name: &str) -> Result<(), Error> {
        let preview = self.0.snapshot().plan(Edit::rename(cursor, new_name))?;
        print!("{}", preview.diff);
        preview.concerns.iter().for_each(|concern| println!("{concern}"));
        if preview.is_complete() {
            let written = self.0.write(&preview.plan)?;
            self.publish(&written.delta)?;
        }
        Ok(())
    }

    fn undo(&mut self) -> Result<(), Error> {
        let written = self.0.undo()?;
        println!("{}", written.files);
        self.publish(&written.delta)
    }
}

fn main() -> Result<(), Error> {
    let tax = "def rate(): ...\n";
    let test = "from tax import rate\n\ndef test_rate():\n    rate()\n";
    let mut adapter = Adapter(Workspace::from_files([("tax.py", tax), ("test_tax.py", test)])?);

    // The user types in the function's name, and closes the buffer without saving.
    let position = Position::new(0, 8);
    let typed = vec![BufferEdit::new(Range { start: position, end: position }, "s")];
    adapter.follow(Change::open("tax.py", 1, tax))?;
    adapter.follow(Change::edit("tax.py", 2, typed, PositionEncoding::Utf16))?;
    adapter.follow(Change::close("tax.py"))?;

    let cursor = Target::at("test_tax.py", Position::new(3, 5));
    adapter.navigate(&cursor)?;
    adapter.search("rate")?;
    adapter.rename(&cursor, "vat")?;
    adapter.undo()
}
