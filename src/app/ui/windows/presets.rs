//! The presets, each with its description and its picture from the manual.

use bevy::prelude::{InMut, Local, MessageWriter, Res};
use bevy_egui::egui::{self, RichText, TextureHandle, Ui};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;

use crate::app::document::{DocumentRequest, Workbench};
use crate::app::ui::common::pictures;
use crate::picture::Image;
use crate::recipe::PRESETS;

const CAPTION_HEIGHT: f32 = 72.0;
const DESCRIPTION_ROWS: usize = 3;

macro_rules! photos {
    ($($name:literal)*) => {
        &[$(($name, include_bytes!(concat!("../../../../docs/images/presets/", $name, ".jpg")))),*]
    };
}

/// `minecraft` has none, since it is made from the user's own copy of the game.
const PHOTOS: &[(&str, &[u8])] = photos![
    "highlands" "island" "density" "heightmap" "hash" "layers" "bands" "end" "canyons" "sky-islands" "fjords" "karst"
    "classic" "far-lands" "water-world" "isle-land" "cavers-delight" "mountain-madness" "drought" "caves-of-chaos"
    "good-luck"
];

pub struct Card {
    description: String,
    texture: Option<TextureHandle>,
}

/// A card is made when it first comes into sight.
pub fn show(
    InMut(ui): InMut<Ui>,
    workbench: Res<Workbench>,
    mut requests: MessageWriter<DocumentRequest>,
    mut cards: Local<Vec<Option<Card>>>,
) {
    cards.resize_with(PRESETS.len(), || None);
    let document = workbench.document();
    pictures::grid(ui, PRESETS.len(), CAPTION_HEIGHT, |ui, index, size| {
        let preset = &PRESETS[index];
        let card = cards[index].get_or_insert_with(|| Card {
            description: preset.description(),
            texture: photo(preset.name).map(|image| pictures::texture(ui.ctx(), &image)),
        });
        let is_open = document.path().is_none() && document.name() == preset.name;
        let picture = pictures::button(ui, size, card.texture.as_ref(), &format!("Open {}", preset.name), is_open);
        if card.texture.is_none() {
            let font = egui::TextStyle::Body.resolve(ui.style());
            let colour = ui.visuals().weak_text_color();
            ui.painter().text(picture.rect.center(), egui::Align2::CENTER_CENTER, "Needs the game", font, colour);
        }
        if picture.clicked() {
            requests.write(DocumentRequest::Open(preset.name.into()));
        }
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.strong(preset.name);
        let mut text = egui::text::LayoutJob::default();
        let words = RichText::new(&card.description).size(11.5).color(ui.visuals().text_color());
        words.append_to(&mut text, ui.style(), egui::FontSelection::Default, egui::Align::Min);
        text.wrap = egui::text::TextWrapping { max_width: size.x, max_rows: DESCRIPTION_ROWS, ..Default::default() };
        let text = ui.fonts_mut(|fonts| fonts.layout_job(text));
        ui.label(text);
    });
}

fn photo(preset: &str) -> Option<Image> {
    let (_, jpeg) = PHOTOS.iter().find(|(name, _)| *name == preset)?;
    let mut decoder = JpegDecoder::new(ZCursor::new(jpeg));
    let bytes = decoder.decode().ok()?;
    let size = decoder.info().map(|info| [info.width, info.height].map(u32::from))?;
    Some(Image { size, pixels: bytes.as_chunks().0.to_vec() })
}

#[cfg(test)]
mod tests {
    use egui_kittest::kittest::Queryable;

    use super::*;
    use crate::app::testing::Driver;
    use crate::app::ui::testing::{click, start};

    #[test]
    fn every_preset_that_needs_no_game_has_a_picture() {
        for preset in PRESETS.iter().filter(|preset| preset.name != "minecraft") {
            let Image { size: [width, height], pixels } = photo(preset.name).expect(preset.name);
            assert_eq!(pixels.len() as u32, width * height, "{}", preset.name);
        }
    }

    #[test]
    fn a_click_on_a_picture_opens_that_preset() {
        let folder = tempfile::tempdir().unwrap();
        let explorer = &mut start(&folder);
        click(explorer, "Presets");
        explorer.get_by_label(&PRESETS.iter().find(|preset| preset.name == "hash").unwrap().description());
        click(explorer, "Open hash");
        assert!(explorer.workbench().document().name() == "hash" && explorer.has_regenerated());
    }
}
