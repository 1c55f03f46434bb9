//! Ends the explorer in good order when it cannot go on, and says why.

use std::sync::{Arc, OnceLock};

use anyhow::{Context, anyhow};
use bevy::prelude::*;
use bevy::render::error_handler::{ErrorType, RenderError, RenderErrorHandler, RenderErrorPolicy};
use bevy::render::renderer::RenderDevice;

use super::offscreen::DEVICE_LOST;
use crate::bug::contain;

/// The first thing that went wrong on the graphics device. It outlives the app.
#[derive(Resource, Clone, Default)]
struct DeviceFailure(Arc<OnceLock<String>>);

/// Runs `app` to its end. However that comes, the app is dropped, which writes the last draft.
pub fn run(mut app: App) -> anyhow::Result<()> {
    let failure = DeviceFailure::default();
    app.insert_resource(failure.clone()).insert_resource(RenderErrorHandler(quit)).add_systems(Last, poll_device);
    let exit = contain(move || app.run());
    let outcome = match (failure.0.get(), exit) {
        (Some(cause), _) => Err(anyhow!("{cause}")),
        (None, Err(bug)) => Err(bug.into()),
        (None, Ok(AppExit::Error(code))) => Err(anyhow!("Bevy gave the error code {code}")),
        (None, Ok(AppExit::Success)) => Ok(()),
    };
    outcome.context("the explorer had to stop, and will offer any unsaved edits at the next start")
}

/// wgpu may announce a loss only when it is polled, and Bevy polls only in frames that it can draw.
fn poll_device(device: Res<RenderDevice>) {
    let _ = device.poll(wgpu::PollType::Poll);
}

fn quit(error: &RenderError, main_world: &mut World, _: &mut World) -> RenderErrorPolicy {
    main_world.resource::<DeviceFailure>().0.get_or_init(|| match error.ty {
        ErrorType::DeviceLost => DEVICE_LOST.into(),
        ErrorType::OutOfMemory => "the graphics device is out of memory: try a smaller --distance or --detail".into(),
        _ => format!("the graphics adapter failed: {}", error.description),
    });
    main_world.write_message(AppExit::error());
    RenderErrorPolicy::StopRendering
}

#[cfg(test)]
mod tests {
    use bevy::app::{ScheduleRunnerPlugin, TerminalCtrlCHandlerPlugin};
    use bevy::ecs::system::ScheduleSystem;
    use bevy::log::LogPlugin;
    use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
    use bevy::winit::WinitPlugin;

    use super::*;
    use crate::app::add_state;
    use crate::app::document::{PersistentState, Workbench};
    use crate::app::testing::{Driver, launch};
    use crate::recipe::Document;

    /// Runs an explorer with an edit and no window into `fault`, and checks that the edit can be recovered afterwards.
    fn message_after<Marker>(fault: impl IntoScheduleConfigs<ScheduleSystem, Marker>) -> String {
        let folder = tempfile::tempdir().unwrap();
        let plugins = DefaultPlugins
            .build()
            .disable::<WinitPlugin>()
            .disable::<LogPlugin>()
            .disable::<PipelinedRenderingPlugin>()
            .disable::<TerminalCtrlCHandlerPlugin>();
        let mut app = App::new();
        app.add_plugins((plugins, ScheduleRunnerPlugin::default()));
        add_state(&mut app, launch(&folder, Document::open("density").unwrap(), default()));
        app.workbench().set(&["seed"], 4711);
        app.add_systems(Last, fault);
        let message = format!("{:#}", run(app).unwrap_err());
        assert!(
            PersistentState::open(folder.path().join("state")).recoverable_drafts()[0].edited.contains("seed = 4711")
        );
        message
    }

    #[test]
    fn a_lost_device_ends_in_a_message_with_the_edits_kept() {
        let message = message_after(|device: Res<RenderDevice>| device.wgpu_device().destroy());
        assert!(message.contains("unsaved edits") && message.contains(DEVICE_LOST), "{message}");
    }

    #[test]
    fn a_panic_in_a_frame_ends_in_a_message_with_the_edits_kept() {
        let message = message_after(|workbench: Res<Workbench>| assert!(!workbench.is_edited(), "oh no"));
        assert!(message.contains("unsaved edits") && message.ends_with("a bug in Farlands: oh no"), "{message}");
    }
}
