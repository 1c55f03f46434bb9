//! Reloads a recipe or a pack when another program saves it.

use std::path::{self, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::window::RequestRedraw;
use bevy::winit::{EventLoopProxyWrapper, WinitUserEvent};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::session::{Checked, Session};

/// An editor saves in several steps. Files are read once they have been left alone this long.
const QUIET: Duration = Duration::from_millis(80);

pub fn plugin(app: &mut App) {
    app.init_resource::<Watch>().add_systems(Update, (follow_world, reload).chain());
}

#[derive(Resource, Default)]
struct Watch {
    /// The world whose files were last listed.
    world: Option<Arc<Checked>>,
    files: Vec<PathBuf>,
    watcher: Option<RecommendedWatcher>,
    last_change: Arc<Mutex<Option<Instant>>>,
}

fn follow_world(mut watch: ResMut<Watch>, mut session: ResMut<Session>, event_loop: Res<EventLoopProxyWrapper>) {
    let world = session.workbench.good();
    if watch.world.replace(Arc::clone(world)).is_some_and(|before| Arc::ptr_eq(&before, world)) {
        return;
    }
    let files: Vec<_> =
        session.source_files().iter().filter_map(|file| file.canonicalize().or(path::absolute(file)).ok()).collect();
    if files == watch.files {
        return;
    }
    let (last_change, event_loop) = (Arc::clone(&watch.last_change), (**event_loop).clone());
    let watcher = watch_files(files.clone(), move || {
        let _ = last_change.lock().map(|mut time| *time = Some(Instant::now()));
        let _ = event_loop.send_event(WinitUserEvent::WakeUp);
    });
    watch.watcher =
        session.report(watcher.map_err(|error| anyhow::anyhow!("changes on disk will not be noticed: {error}")));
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
    for folder in files.iter().filter_map(|file| file.parent()) {
        watcher.watch(folder, RecursiveMode::NonRecursive)?;
    }
    for pack in files.iter().filter(|file| file.is_dir()) {
        watcher.watch(pack, RecursiveMode::Recursive)?;
    }
    Ok(watcher)
}

fn reload(mut watch: ResMut<Watch>, mut session: ResMut<Session>, mut redraw: MessageWriter<RequestRedraw>) {
    let Ok(mut last_change) = watch.last_change.lock() else { return };
    if last_change.is_some() {
        redraw.write(RequestRedraw);
    }
    let is_due = last_change.take_if(|time| time.elapsed() >= QUIET).is_some();
    drop(last_change);
    if is_due {
        // A pack's folder may have been replaced by a new one, which must be watched afresh.
        (watch.world, watch.files) = (None, Vec::new());
        session.reload();
    }
}
