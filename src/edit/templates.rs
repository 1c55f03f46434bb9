//! Formulas to start from: each operator, built-in function and noise, with arguments that work.

use super::symbol_table::SymbolTable;
use crate::formula::{BUILTINS, Formula, Operator, Written, quoted};

/// Something that can be put into a formula.
pub struct Template {
    /// Its name in a menu, with the names of its arguments.
    pub label: String,
    /// Its value, in one line.
    pub help: &'static str,
    /// The formula.
    pub text: String,
    /// Which of its arguments takes the formula that it is wrapped around, if any does.
    pub subject: Option<usize>,
}

impl Template {
    /// Operators, the recipe's noises, built-in functions, and then the names that formulas can use.
    pub fn all(symbols: &SymbolTable) -> Vec<Self> {
        let mut templates = Vec::new();
        for operator in Operator::ALL {
            // Where it can, the example leaves what it is wrapped around unchanged.
            let operand = u8::from(matches!(operator, Operator::Mul | Operator::Div | Operator::Mod));
            let text = format!("{operand} {} {operand}", operator.text());
            templates.push(Self { label: operator.label(), help: operator.function().help, text, subject: Some(0) });
        }
        for name in &symbols.noises {
            // An entry that changes a pack's noise may leave the namespace out, which a call may not.
            if !name.contains(':') && !symbols.all_noises.contains(&format!("minecraft:{name}")) {
                let name = quoted(name);
                templates.push(Self::plain(format!("{name}(x, z)"), "This noise, the same at every height"));
                templates.push(Self::plain(format!("{name}(x, y, z)"), "This noise, in three dimensions"));
            }
        }
        let noise = symbols.all_noises.first().map_or("noise".into(), |name| quoted(name));
        for builtin in BUILTINS {
            templates.push(Self {
                label: builtin.signature(),
                help: builtin.help,
                text: builtin.example(&noise),
                subject: builtin.parameters.iter().position(|parameter| parameter.is_subject),
            });
        }
        for axis in ["x", "y", "z"] {
            templates.push(Self::plain(axis.into(), "The block's position"));
        }
        templates.push(Self::plain("sea_level".into(), "The height of the sea"));
        for name in &symbols.params {
            templates.push(Self::plain(quoted(name).into(), "A parameter"));
        }
        for function in symbols.functions.iter().filter(|function| function.is_used) {
            let name = quoted(&function.name);
            templates.push(match &function.parameters {
                Some(parameters) => Self {
                    label: function.signature(),
                    help: "A function with arguments",
                    text: format!("{name}({})", vec!["1"; parameters.len()].join(", ")),
                    subject: (!parameters.is_empty()).then_some(0),
                },
                None => Self::plain(name.into(), "A named function"),
            });
        }
        templates
    }

    /// A template that is its own label, and has no main argument.
    fn plain(text: String, help: &'static str) -> Self {
        Self { label: text.clone(), help, text, subject: None }
    }

    /// The formula with `subject` as its main argument, if it has one and `subject` is a formula.
    pub fn around(&self, subject: &str) -> String {
        self.wrapping(subject).unwrap_or_else(|| self.text.clone())
    }

    fn wrapping(&self, subject: &str) -> Option<String> {
        Formula::parse(subject).ok()?;
        let mut argument = subject.trim().to_owned();
        if argument.contains('#') {
            // A comment at the end would hide the closing bracket.
            argument.push('\n');
        }
        let own = Written::parse(&self.text).ok()?;
        Some(own.at(&[self.subject?])?.replaced(&argument))
    }
}
