//! Reloads a recipe, a pack, an image or a model when another program saves it.

use std::path::{self, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::window::RequestRedraw;
use bevy::winit::{EventLoopProxyWrapper, WinitUserEvent};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::document::{DocumentRequest, Workbench};
use super::notices::Notifier;
use super::schedule::ExplorerSystems;

/// An editor saves in several steps. Files are read once they have been left alone this long.
const DEBOUNCE: Duration = Duration::from_millis(80);

pub fn plugin(app: &mut App) {
    app.init_resource::<Watch>()
        .add_systems(Update, reload)
        .add_systems(PostUpdate, follow_world.run_if(resource_changed::<Workbench>).in_set(ExplorerSystems::Report));
}

#[derive(Resource, Default)]
struct Watch {
    files: Vec<PathBuf>,
    watcher: Option<RecommendedWatcher>,
    last_change: Arc<Mutex<Option<Instant>>>,
}

fn follow_world(
    mut watch: ResMut<Watch>,
    workbench: Res<Workbench>,
    event_loop: Res<EventLoopProxyWrapper>,
    mut notifier: Notifier,
) {
    let paths = workbench.source_files().into_iter().chain(workbench.document().linked_paths());
    let paths =
        paths.chain(workbench.document().paths_behind_packs()).chain(workbench.document().resource_pack_paths());
    let files: Vec<_> = paths.filter_map(|file| file.canonicalize().or(path::absolute(file)).ok()).collect();
    if files == watch.files {
        return;
    }
    let last_change = Arc::clone(&watch.last_change);
    let event_loop = (**event_loop).clone();
    let watcher = watch_files(files.clone(), move || {
        *last_change.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
        let _ = event_loop.send_event(WinitUserEvent::WakeUp);
    });
    watch.watcher =
        notifier.report(watcher.map_err(|error| anyhow::anyhow!("changes on disk will not be noticed: {error}")));
    watch.files = files;
}

/// Each file is watched through its folder, because many editors save by renaming another over it.
fn watch_files(files: Vec<PathBuf>, on_change: impl Fn() + Send + 'static) -> notify::Result<RecommendedWatcher> {
    let wanted = files.clone();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let is_ours = |path: &PathBuf| wanted.iter().any(|file| path.starts_with(file));
        if event.is_ok_and(|event| !event.kind.is_access() && event.paths.iter().any(is_ours)) {
            on_change();
        }
    })?;
    for folder in files.iter().filter_map(|file| file.parent()).filter(|folder| folder.is_dir()) {
        watcher.watch(folder, RecursiveMode::NonRecursive)?;
    }
    for pack in files.iter().filter(|file| file.is_dir()) {
        watcher.watch(pack, RecursiveMode::Recursive)?;
    }
    Ok(watcher)
}

fn reload(
    mut watch: ResMut<Watch>,
    mut requests: MessageWriter<DocumentRequest>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let Watch { files, last_change, .. } = &mut *watch;
    let mut last_change = last_change.lock().unwrap_or_else(PoisonError::into_inner);
    let Some(time) = *last_change else { return };
    redraw.write(RequestRedraw);
    if time.elapsed() >= DEBOUNCE {
        *last_change = None;
        // A pack's folder may have been replaced by a new one, which must be watched afresh.
        files.clear();
        requests.write(DocumentRequest::Reload);
    }
}
