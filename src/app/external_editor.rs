//! Opens the file that defines a function in the user's text editor, at its line if the editor can be told one.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, thread};

use anyhow::{Context, anyhow};
use bevy::prelude::*;

use super::notices::Notifier;
use crate::datapack::SourceLine;
use crate::files;
use crate::recipe::Definition;

/// The variables that may name the editor, in order of precedence.
const VARIABLES: [&str; 3] = ["FARLANDS_EDITOR", "VISUAL", "EDITOR"];

/// Editors that need a terminal, which a window does not have.
const IN_TERMINAL: &[&str] =
    &["vi", "vim", "nvim", "nano", "pico", "micro", "hx", "helix", "kak", "joe", "ed", "ne", "mg", "mcedit"];

/// How to tell each editor the file and the line.
const LINE_ARGUMENTS: [(&[&str], &[&str]); 5] = [
    (&["code", "code-insiders", "codium", "cursor"], &["--goto", "{file}:{line}"]),
    (&["subl", "sublime_text", "zed", "zeditor"], &["{file}:{line}"]),
    (&["idea", "idea64", "kate", "kwrite", "mate"], &["--line", "{line}", "{file}"]),
    (&["gvim", "mvim", "emacs", "emacsclient", "gedit", "geany", "pluma", "xed"], &["+{line}", "{file}"]),
    (&["notepad++"], &["-n{line}", "{file}"]),
];

pub fn plugin(app: &mut App) {
    app.add_systems(Update, serve_requests);
}

/// Asks for a definition to be opened. One that cannot be edited in place opens as a read-only copy.
#[derive(Message, Clone)]
pub struct OpenExternally(pub Definition);

fn serve_requests(
    mut requests: MessageReader<OpenExternally>,
    mut copies: Local<Vec<files::ScratchFolder>>,
    mut notifier: Notifier,
) {
    for OpenExternally(definition) in requests.read() {
        let outcome = match (definition.editable_line(), definition) {
            (Some((path, line)), _) => open(path, line).map(|()| format!("Opening {definition}")),
            (None, Definition::Pack(source)) => read_only_copy(source, &mut copies)
                .and_then(|path| open(&path, source.line))
                .map(|()| format!("Opening a read-only copy of {definition}")),
            (None, Definition::Recipe { .. }) => continue,
        };
        if let Some(message) = notifier.report(outcome) {
            notifier.info(message);
        }
    }
}

/// The copy lasts as long as its folder stays in `copies`.
fn read_only_copy(source: &SourceLine, copies: &mut Vec<files::ScratchFolder>) -> anyhow::Result<PathBuf> {
    let folder = files::scratch_folder().context("cannot make a copy of the file")?;
    let path = folder.path().join(Path::new(&source.file.origin).file_name().unwrap_or("copy.json".as_ref()));
    files::create(&path, source.file.text.as_bytes())?;
    let mut permissions = fs::metadata(&path)?.permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions)?;
    copies.push(folder);
    Ok(path)
}

fn open(path: &Path, line: usize) -> anyhow::Result<()> {
    let path = files::absolute_path(path);
    let chosen =
        VARIABLES.into_iter().find_map(|name| Some((name, editor_command(&env::var(name).ok()?, &path, line)?)));
    let Some((variable, mut command)) = chosen else {
        // The system's own message is about its launchers, and tells the user nothing.
        let advice = |_| anyhow!("no program opens {}. Name your editor in {}", path.display(), VARIABLES[0]);
        return open::that_detached(&path).map_err(advice);
    };
    let started = command.stdin(Stdio::null()).spawn();
    let mut editor =
        started.with_context(|| format!("cannot start {}, which {variable} names", command.get_program().display()))?;
    // A process that nobody waits for stays in the system's table after it ends.
    thread::Builder::new().spawn(move || editor.wait())?;
    Ok(())
}

/// The command for `editor`, which is a program and its arguments, perhaps with `{file}` and `{line}` among them.
/// `None` if it cannot be run from a window.
fn editor_command(editor: &str, path: &Path, line: usize) -> Option<Command> {
    let mut words = if Path::new(editor).is_file() { vec![editor.into()] } else { shlex::split(editor)? };
    let name = Path::new(words.first()?).file_stem()?.to_string_lossy().to_lowercase();
    if !words.iter().any(|word| word.contains("{file}")) {
        if IN_TERMINAL.contains(&name.as_str()) {
            return None;
        }
        let known = LINE_ARGUMENTS.iter().find(|(names, _)| names.contains(&name.as_str()));
        words.extend(known.map_or(&["{file}"][..], |(_, arguments)| arguments).iter().map(|&word| word.into()));
    }
    let mut command = Command::new(&words[0]);
    for word in &words[1..] {
        let word = word.replace("{line}", &line.to_string());
        let parts: Vec<_> = word.split("{file}").map(OsString::from).collect();
        command.arg(parts.join(path.as_os_str()));
    }
    Some(command)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_editor_is_told_the_line_in_its_own_way() {
        for (editor, expected) in [
            ("code --wait", Some("code|--wait|--goto|my pack/a.json:7")),
            ("'/opt/my tools/kate'", Some("/opt/my tools/kate|--line|7|my pack/a.json")),
            ("kitty nvim +{line} {file}", Some("kitty|nvim|+7|my pack/a.json")),
            ("unheard-of", Some("unheard-of|my pack/a.json")),
            ("vim", None),
            ("", None),
        ] {
            let words = editor_command(editor, Path::new("my pack/a.json"), 7).map(|command| {
                let words = [command.get_program()].into_iter().chain(command.get_args());
                words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join("|")
            });
            assert_eq!(words.as_deref(), expected, "{editor}");
        }
    }
}
