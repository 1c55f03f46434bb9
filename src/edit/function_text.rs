//! Stores *loose* nodes, which are not connected to a function's result, as comments at the end of its text.
//! Undo, drafts and saving then keep them like any other edit.

const FIRST_LINE: &str = "# loose: ";
const LATER_LINE: &str = "#      | ";

/// A function's text, split into its formula and the formulas of its loose nodes.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct FunctionText {
    pub formula: String,
    pub loose: Vec<String>,
}

impl FunctionText {
    pub fn split(text: &str) -> Self {
        let mut lines = Vec::new();
        let mut loose = Vec::<String>::new();
        for line in text.split('\n') {
            if let Some(first) = line.strip_prefix(FIRST_LINE) {
                loose.push(first.into());
            } else if let Some(later) = line.strip_prefix(LATER_LINE)
                && let Some(last) = loose.last_mut()
            {
                last.push('\n');
                last.push_str(later);
            } else {
                lines.push(line);
            }
        }
        Self { formula: lines.join("\n"), loose }
    }

    pub fn join(&self) -> String {
        let mut text = self.formula.clone();
        for loose in &self.loose {
            text += &format!("\n{FIRST_LINE}{}", loose.replace('\n', &format!("\n{LATER_LINE}")));
        }
        text
    }
}
