//! The indentation, spacing and line ends of a JSON file, and printing new values in the same way.

use serde_json::Value;

/// How a file lays out its JSON.
pub(crate) struct Layout<'a> {
    pub line_end: &'static str,
    /// One level of indentation.
    indent: &'a str,
    /// What follows a colon, and a comma within a line.
    pub space: &'static str,
}

impl<'a> Layout<'a> {
    pub fn of(text: &'a str) -> Self {
        let is_crlf = 2 * text.matches("\r\n").count() > text.matches('\n').count();
        let keys = text.lines().filter(|line| line.trim_start().starts_with(['"', '\'']));
        let indent = keys.map(|line| margin_at(line, line.len())).find(|margin| !margin.is_empty());
        let is_minified = text.contains("\":") && !text.contains("\": ");
        Self {
            line_end: if is_crlf { "\r\n" } else { "\n" },
            indent: indent.unwrap_or("  "),
            space: if is_minified { "" } else { " " },
        }
    }

    /// `value` for a line that is indented by `margin` or, with no margin, all on one line.
    pub fn print(&self, value: &Value, margin: Option<&str>) -> String {
        let inner = margin.map(|margin| format!("{margin}{}", self.indent));
        let inner = inner.as_deref();
        let (open, entries, close): (_, Vec<_>, _) = match value {
            Value::Array(items) if !items.is_empty() => {
                ('[', items.iter().map(|item| self.print(item, inner)).collect(), ']')
            }
            Value::Object(entries) if !entries.is_empty() => {
                ('{', entries.iter().map(|(key, value)| self.print_entry(key, value, inner)).collect(), '}')
            }
            _ => return value.to_string(),
        };
        let Self { line_end, space, .. } = self;
        match margin.zip(inner) {
            Some((margin, inner)) => {
                let lines = entries.join(&format!(",{line_end}{inner}"));
                format!("{open}{line_end}{inner}{lines}{line_end}{margin}{close}")
            }
            None => format!("{open}{}{close}", entries.join(&format!(",{space}"))),
        }
    }

    /// [`Self::print`], with a key.
    pub fn print_entry(&self, key: &str, value: &Value, margin: Option<&str>) -> String {
        format!("{}:{}{}", Value::from(key), self.space, self.print(value, margin))
    }
}

/// The indentation of the line that the byte at `offset` is on.
pub(crate) fn margin_at(text: &str, offset: usize) -> &str {
    let line = &text[text[..offset].rfind('\n').map_or(0, |end| end + 1)..offset];
    &line[..line.len() - line.trim_start().len()]
}

/// `text`, which started on a line that was indented by `from`, for a line that is indented by `to`.
pub(crate) fn reindented(text: &str, from: &str, to: &str) -> String {
    let mut lines = text.split_inclusive('\n');
    let mut result = lines.next().unwrap_or_default().to_owned();
    for line in lines {
        match line.strip_prefix(from).filter(|_| !line.trim().is_empty()) {
            Some(rest) => result.extend([to, rest]),
            None => result.push_str(line),
        }
    }
    result
}
