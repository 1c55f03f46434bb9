//! Nodes that are not connected yet. They are comments at the end of their function's text, so undo,
//! drafts and saving keep them like any other edit.

const FIRST_LINE: &str = "# loose: ";
const LATER_LINE: &str = "#      | ";

/// A function's text, taken apart.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Sheet {
    pub formula: String,
    pub loose: Vec<String>,
}

impl Sheet {
    pub fn split(text: &str) -> Self {
        let (mut lines, mut loose) = (Vec::new(), Vec::<String>::new());
        for line in text.split('\n') {
            match (line.strip_prefix(FIRST_LINE), line.strip_prefix(LATER_LINE).zip(loose.last_mut())) {
                (Some(first), _) => loose.push(first.into()),
                (_, Some((later, last))) => last.extend(["\n", later]),
                _ => lines.push(line),
            }
        }
        Self { formula: lines.join("\n"), loose }
    }

    pub fn join(&self) -> String {
        let comment = |loose: &String| format!("\n{FIRST_LINE}{}", loose.replace('\n', &format!("\n{LATER_LINE}")));
        self.loose.iter().map(comment).fold(self.formula.clone(), |text, comment| text + &comment)
    }
}
