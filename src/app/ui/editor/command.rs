//! The commands that the editor's panes send to its window, and the entries and questions that they name.

use crate::edit::{SymbolTable, Table};
use crate::formula::Span;
use crate::recipe::Definition;

/// A function, a parameter or a noise.
#[derive(Clone, PartialEq)]
pub struct Entry {
    pub table: Table,
    pub name: String,
}

impl Entry {
    pub fn function(name: &str) -> Self {
        Self { table: Table::Functions, name: name.into() }
    }

    /// Its name, with those of its parameters if it has any.
    pub fn signature(&self, symbols: &SymbolTable) -> String {
        let function = symbols.function(&self.name).filter(|_| self.table == Table::Functions);
        function.map_or(self.name.clone(), |function| function.signature())
    }

    pub fn is_in(&self, symbols: &SymbolTable) -> bool {
        match self.table {
            Table::Functions => symbols.functions.iter().any(|function| function.name == self.name),
            Table::Params => symbols.params.contains(&self.name),
            Table::Noises => symbols.noises.contains(&self.name),
        }
    }
}

/// A request from a pane to the window, which is carried out at the end of the frame.
pub enum EditorCommand {
    /// Show this entry.
    Go(Entry),
    /// Show this entry, and let what is typed next replace its formula.
    Write(Entry),
    /// Show this function's text, with these bytes selected.
    Select(String, Span),
    /// Put this function's JSON on the clipboard.
    CopyJson(String),
    OpenExternally(Definition),
    /// Show this formula as a heat map.
    Inspect(String),
    Back,
    /// Show the spline at this path in this function.
    Curve(String, Vec<usize>),
    Ask(Prompt),
}

/// A question that an edit needs answered.
pub enum Prompt {
    Name {
        purpose: Purpose,
        name: String,
        /// Why the last answer was refused.
        refusal: Option<String>,
        takes_focus: bool,
    },
    /// With what still uses the entry.
    Remove(Entry, Vec<String>),
}

/// What a name is asked for.
pub enum Purpose {
    Add(Table),
    Rename(Entry),
    Slider { function: String, span: Span, value: f64 },
}

impl Prompt {
    fn name(purpose: Purpose, name: String) -> Self {
        Self::Name { purpose, name, refusal: None, takes_focus: true }
    }

    pub fn add(symbols: &SymbolTable, table: Table) -> Self {
        Self::name(Purpose::Add(table), symbols.free_name(table, &format!("new_{}", table.noun())))
    }

    pub fn rename(symbols: &SymbolTable, entry: &Entry) -> Self {
        Self::name(Purpose::Rename(entry.clone()), entry.signature(symbols))
    }

    pub fn slider(symbols: &SymbolTable, function: &str, span: Span, value: f64) -> Self {
        Self::name(
            Purpose::Slider { function: function.into(), span, value },
            symbols.free_name(Table::Params, "amount"),
        )
    }
}
