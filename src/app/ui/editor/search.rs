//! Finds the list's search text inside formulas.

use std::collections::HashMap;
use std::rc::Rc;

use crate::edit::SymbolTable;
use crate::formula::Span;

/// How many bytes of a match's line are shown before it.
const LEAD_BYTES: usize = 6;

/// The first match in each formula that has one. It is kept until the search or the formulas change.
#[derive(Default)]
pub struct FormulaMatches {
    found_for: Option<(String, Rc<SymbolTable>)>,
    /// By the function's name.
    spans: HashMap<String, Span>,
}

impl FormulaMatches {
    pub fn update(&mut self, search: &str, symbols: &Rc<SymbolTable>) {
        // Changing only the case of ASCII letters keeps every byte in its place.
        let wanted = search.trim().to_ascii_lowercase();
        if self.found_for.as_ref().is_some_and(|(text, table)| *text == wanted && Rc::ptr_eq(table, symbols)) {
            return;
        }
        self.spans.clear();
        for function in symbols.functions.iter().filter(|_| !wanted.is_empty()) {
            if let Some(start) = function.text().to_ascii_lowercase().find(&wanted) {
                self.spans.insert(function.name.clone(), start..start + wanted.len());
            }
        }
        self.found_for = Some((wanted, Rc::clone(symbols)));
    }

    pub fn in_function(&self, name: &str) -> Option<Span> {
        self.spans.get(name).cloned()
    }
}

/// The line of a match, from just before it.
pub fn excerpt(text: &str, span: &Span) -> String {
    let line_start = text[..span.start].rfind('\n').map_or(0, |end| end + 1);
    let start = text.floor_char_boundary(span.start.saturating_sub(LEAD_BYTES)).max(line_start);
    let ellipsis = if text[line_start..start].trim().is_empty() { "" } else { "…" };
    format!("{ellipsis}{}", text[start..].lines().next().unwrap_or_default().trim())
}
