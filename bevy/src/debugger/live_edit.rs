//! What `tickwright dev` needs of a Bevy app besides its run: the window's place, and a line of text over the game.

use std::time::Duration;

use bevy::prelude::*;
use bevy::window::{PrimaryWindow, WindowPosition};
use tickwright::internals::dev::{DevLink, Placement};

use super::Debugger;

const TIME_FOR_NEWS: Duration = Duration::from_secs(8);
const ERROR: Color = Color::srgb(0.55, 0.08, 0.08);
const BACKGROUND: Color = Color::srgba(0.05, 0.06, 0.09, 0.94);

pub(crate) fn dev_link() -> Option<DevLink> {
    std::env::var_os(DevLink::VARIABLE).map(DevLink::new)
}

#[derive(Default)]
pub(crate) struct Banner {
    /// With whether it is an error.
    standing: Option<(String, bool)>,
    /// With the time that it has left.
    news: Option<(String, Duration)>,
}

impl Banner {
    pub(crate) fn update(
        &mut self,
        standing: Option<(String, bool)>,
        news: Option<String>,
        elapsed: Duration,
    ) {
        self.standing = standing;
        let former = self.news.take().and_then(|(text, left)| Some((text, left.checked_sub(elapsed)?)));
        self.news = news.inspect(|news| info!("{news}")).map(|news| (news, TIME_FOR_NEWS)).or(former);
    }
}

#[derive(Component)]
struct BannerText;

pub(super) struct LiveEditPlugin(pub(super) DevLink);

impl Plugin for LiveEditPlugin {
    fn build(&self, app: &mut App) {
        let link = self.0.clone();
        let mut noted = None;
        let note_place = move |window: Single<&Window, With<PrimaryWindow>>| {
            let position =
                if let WindowPosition::At(at) = window.position { Some(at.to_array()) } else { None };
            let placement =
                Placement { position, size: window.physical_size().to_array(), is_focused: window.focused };
            if noted.replace(placement) != Some(placement) {
                link.set_placement(placement);
            }
        };
        app.add_systems(Update, (note_place, show_banner));
    }

    /// Every plugin has been built by now, and the window has yet to open.
    fn finish(&self, app: &mut App) {
        let Some(Placement { position, size: [width, height], is_focused }) = self.0.placement() else {
            return;
        };
        let world = app.world_mut();
        for mut window in world.query_filtered::<&mut Window, With<PrimaryWindow>>().iter_mut(world) {
            window.position = position.map_or(window.position, |at| WindowPosition::At(at.into()));
            window.resolution.set_physical_resolution(width, height);
            window.focused = is_focused;
        }
    }
}

fn show_banner(
    mut commands: Commands,
    debugger: Res<Debugger>,
    shown: Query<(Entity, &Text), With<BannerText>>,
) {
    let Banner { standing, news } = &debugger.banner;
    let wanted = standing
        .as_ref()
        .map(|(text, is_error)| (text, *is_error))
        .or(news.as_ref().map(|(text, _)| (text, false)));
    if shown.iter().next().map(|(_, text)| &text.0) == wanted.map(|(text, _)| text) {
        return;
    }
    for (entity, _) in &shown {
        commands.entity(entity).despawn();
    }
    if let Some((text, is_error)) = wanted {
        let node = Node {
            position_type: PositionType::Absolute,
            max_width: percent(60),
            padding: UiRect::all(px(6)),
            ..default()
        };
        let background = BackgroundColor(if is_error { ERROR } else { BACKGROUND });
        commands.spawn((
            BannerText,
            Text::new(text),
            TextFont::from_font_size(14.0),
            node,
            background,
            GlobalZIndex(i32::MAX),
        ));
    }
}
