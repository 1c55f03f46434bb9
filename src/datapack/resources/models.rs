//! From a block's id to the textures of its faces, through its block states and its model. Every block counts as a cube.

use std::sync::Arc;

use super::files::{Asset, ResourceFiles};
use crate::datapack::ids::without_namespace;
use crate::datapack::json::{File, Node, PackFault, PackResult};

/// The longest chain of parents, and of texture variables.
const MAX_DEPTH: usize = 64;
/// The most textures that are drawn over each other on a face.
const MAX_LAYERS: usize = 4;

/// The top, the side and the bottom: each one's name in an element, and the texture variables that the game's own models
/// use for it.
const FACES: [(&str, [&str; 4]); 3] = [
    ("up", ["up", "top", "end", "all"]),
    ("north", ["north", "side", "texture", "all"]),
    ("down", ["down", "bottom", "end", "all"]),
];

/// The values that terrain gives to properties.
const USUAL_PROPERTIES: [&str; 5] = ["axis=y", "snowy=false", "facing=north", "facing=up", "layers=8"];

/// One texture of a face.
#[derive(Clone)]
pub(super) struct FaceLayer {
    pub texture: String,
    pub is_tinted: bool,
    /// The fault to report if no pack has the texture.
    pub if_missing: PackFault,
}

/// The layers of the top, the side and the bottom, lowest first. None of the three is empty.
pub(super) type Faces = [Vec<FaceLayer>; 3];

/// `None` if no pack has the block.
pub(super) fn faces(files: &mut ResourceFiles, block: &str) -> PackResult<Option<Faces>> {
    let (namespace, name) = block.split_once(':').unwrap_or(("minecraft", block));
    let usual_id = format!("{namespace}:block/{name}");
    let model = match files.json(Asset::BlockStates, block)? {
        Some(states) => {
            let reference = usual_choice(states.root()?)?.require("model")?;
            let id = reference.id()?;
            Some(files.json(Asset::Model, &id)?.ok_or_else(|| missing(reference, Asset::Model, "model", &id))?)
        }
        None => files.json(Asset::Model, &usual_id)?,
    };
    let faces = match model {
        Some(model) => Model::read(files, model)?.faces()?,
        None => faces_by_name(files, &usual_id),
    };
    let fallback = faces.iter().find(|layers| !layers.is_empty()).cloned();
    Ok(fallback.map(|fallback| faces.map(|layers| if layers.is_empty() { fallback.clone() } else { layers })))
}

fn missing(reference: Node, kind: Asset, noun: &str, id: &str) -> PackFault {
    reference.fault(format!("no pack has the {noun} `{id}`, which would be {}", kind.path(id)))
}

/// The first model of the variant that terrain uses, or of the first part.
fn usual_choice(states: Node) -> PackResult<Node> {
    let choice = match states.get("multipart").filter(|_| states.get("variants").is_none()) {
        Some(parts) => first(parts)?.require("apply")?,
        None => {
            let variants = states.require("variants")?;
            let usual =
                |variant: &Node| variant.key().split(',').filter(|pair| USUAL_PROPERTIES.contains(pair)).count();
            variants.entries().rev().max_by_key(usual).ok_or_else(|| variants.expected("at least one variant"))?
        }
    };
    first(choice)
}

/// The first item of a list. Any other value stands for itself.
fn first(node: Node) -> PackResult<Node> {
    node.items().unwrap_or_else(|_| vec![node]).first().copied().ok_or_else(|| node.fault("this list is empty"))
}

/// Most resource packs have only pictures. Without the game's models, these are found by the game's habits of naming.
fn faces_by_name(files: &ResourceFiles, id: &str) -> Faces {
    let layer = |texture: String, is_tinted| {
        let if_missing = PackFault::plain(Asset::Texture.path(&texture), "it has gone");
        files.has(Asset::Texture, &texture).then_some(FaceLayer { texture, is_tinted, if_missing })
    };
    // The side of a grass block is soil, with the grass in an overlay.
    let is_grass = id.ends_with("grass_block");
    let find = |suffixes: &[&str], is_tinted| {
        let own = suffixes.iter().map(|suffix| format!("{id}{suffix}"));
        own.chain(id.strip_suffix("_block").map(String::from)).find_map(|texture| layer(texture, is_tinted))
    };
    let overlay = layer(format!("{id}_side_overlay"), true);
    [
        Vec::from_iter(find(&["_top", "", "_still"], true)),
        Vec::from_iter(find(&["_side", ""], !is_grass).into_iter().chain(overlay)),
        Vec::from_iter(find(&["_bottom", "_top", ""], true)),
    ]
}

/// A model's file, and then those of its parents.
struct Model(Vec<Arc<File>>);

impl Model {
    fn read(files: &mut ResourceFiles, mut file: Arc<File>) -> PackResult<Self> {
        let mut chain = Vec::new();
        loop {
            chain.push(Arc::clone(&file));
            let Some(reference) = file.root()?.get("parent") else { return Ok(Self(chain)) };
            let id = reference.id()?;
            let Some(parent) = files.json(Asset::Model, &id)? else {
                let is_of_game = id.starts_with("minecraft:") && is_template(without_namespace(&id));
                if id.starts_with("minecraft:builtin/") || (is_of_game && !files.has_game_art) {
                    return Ok(Self(chain));
                }
                return Err(missing(reference, Asset::Model, "model", &id));
            };
            if chain.iter().any(|child| child.origin == parent.origin) {
                return Err(reference.fault(format!("the parents form a cycle through `{id}`")));
            }
            if chain.len() == MAX_DEPTH {
                return Err(reference.fault(format!("a model may have at most {MAX_DEPTH} ancestors")));
            }
            file = parent;
        }
    }

    /// The values of `key` in the files that have it, the child's first.
    fn values<'a>(&'a self, key: &'a str) -> impl Iterator<Item = Node<'a>> {
        self.0.iter().filter_map(move |file| file.root().ok()?.get(key))
    }

    fn variable(&self, name: &str) -> Option<Node<'_>> {
        self.values("textures").find_map(|textures| textures.get(name))
    }

    fn faces(&self) -> PackResult<Faces> {
        let elements = self.values("elements").next().map(Node::items).transpose()?.unwrap_or_default();
        let mut faces = Faces::default();
        for (layers, (name, variables)) in faces.iter_mut().zip(FACES) {
            let mut first_box = None;
            for element in &elements {
                let Some(face) = element.get("faces").and_then(|faces| faces.get(name)) else { continue };
                let corners = Some([corner(*element, "from")?, corner(*element, "to")?]);
                first_box = first_box.or(corners.clone());
                if corners == first_box && layers.len() < MAX_LAYERS {
                    let is_tinted = face.get("tintindex").map_or(Ok(-1.0), Node::number)? >= 0.0;
                    layers.push(self.layer(self.look_up(face.require("texture")?)?, is_tinted)?);
                }
            }
            let mut variables = variables.into_iter().chain(["particle"]);
            if let Some(value) = variables.find_map(|name| self.variable(name)).filter(|_| layers.is_empty()) {
                layers.push(self.layer(value, true)?);
            }
        }
        Ok(faces)
    }

    /// The value of the variable that `reference` names.
    fn look_up(&self, reference: Node) -> PackResult<Node<'_>> {
        let name = reference.text()?.trim_start_matches('#');
        self.variable(name).ok_or_else(|| reference.fault(format!("{} has no texture `{name}`", self.0[0].origin)))
    }

    /// Follows the value of a texture variable to an id.
    fn layer<'a>(&'a self, mut value: Node<'a>, is_tinted: bool) -> PackResult<FaceLayer> {
        for _ in 0..MAX_DEPTH {
            value = value.get("sprite").unwrap_or(value);
            if !value.text()?.starts_with('#') {
                let texture = value.id()?;
                let if_missing = missing(value, Asset::Texture, "texture", &texture);
                return Ok(FaceLayer { texture, is_tinted, if_missing });
            }
            value = self.look_up(value)?;
        }
        Err(value.fault("the texture variables form a cycle"))
    }
}

fn corner(element: Node, key: &str) -> PackResult<Vec<f64>> {
    element.require(key)?.items()?.into_iter().map(Node::number).collect()
}

/// Whether a model of the game is one that gives a block only its shape.
fn is_template(name: &str) -> bool {
    let name = name.trim_start_matches("block/");
    ["block", "leaves"].contains(&name)
        || ["cube", "template_", "orientable"].iter().any(|start| name.starts_with(start))
}
