//! Notices: short messages to the user, which stay on screen for a few seconds.

use std::time::{Duration, Instant};

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::window::RequestRedraw;

const INFO_LIFETIME: Duration = Duration::from_secs(4);
const ERROR_LIFETIME: Duration = Duration::from_secs(20);

pub fn plugin(app: &mut App) {
    app.add_message::<NoticeMessage>()
        .init_resource::<Notices>()
        .add_systems(First, expire_notices)
        .add_systems(Last, post_notices);
}

#[derive(Message)]
enum NoticeMessage {
    Post(Notice),
    DismissAll,
}

#[derive(Clone)]
pub struct Notice {
    pub text: String,
    pub is_error: bool,
    expires: Instant,
}

/// The notices on screen, oldest first.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Notices(Vec<Notice>);

/// Sends notices.
#[derive(SystemParam)]
pub struct Notifier<'w> {
    messages: MessageWriter<'w, NoticeMessage>,
}

impl Notifier<'_> {
    pub fn info(&mut self, text: impl Into<String>) {
        let notice = Notice { text: text.into(), is_error: false, expires: Instant::now() + INFO_LIFETIME };
        self.messages.write(NoticeMessage::Post(notice));
    }

    /// Shows `error` with its causes.
    pub fn error(&mut self, error: impl Into<anyhow::Error>) {
        let text = format!("{:#}", error.into());
        let notice = Notice { text, is_error: true, expires: Instant::now() + ERROR_LIFETIME };
        self.messages.write(NoticeMessage::Post(notice));
    }

    /// Returns the value of `result`, or shows its error.
    pub fn report<T>(&mut self, result: Result<T, impl Into<anyhow::Error>>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(error) => {
                self.error(error);
                None
            }
        }
    }

    pub fn dismiss_all(&mut self) {
        self.messages.write(NoticeMessage::DismissAll);
    }
}

fn post_notices(
    mut messages: MessageReader<NoticeMessage>,
    mut notices: ResMut<Notices>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    for message in messages.read() {
        match message {
            NoticeMessage::Post(notice) => {
                // A repeated error is shown once, and its time starts again.
                if notice.is_error {
                    notices.retain(|other| other.text != notice.text);
                }
                notices.push(notice.clone());
            }
            NoticeMessage::DismissAll => notices.clear(),
        }
        redraw.write(RequestRedraw);
    }
}

fn expire_notices(mut notices: ResMut<Notices>) {
    let now = Instant::now();
    if notices.iter().any(|notice| notice.expires <= now) {
        notices.retain(|notice| notice.expires > now);
    }
}
