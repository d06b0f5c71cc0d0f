//! Reads the maps, tile sets and templates of the Tiled editor, as XML or JSON.

mod data;
mod element;
mod json;
mod layers;
mod objects;
mod pictures;
mod properties;
mod tilesets;
mod xml;

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Display,
    rc::Rc,
};

use fusee_assets::{
    Builder, Image, LayerContent, MapGrid, MapLayer, Orientation, RenderOrder, Stagger, TileMap, TilePicture,
    flip_y,
};
use fusee_base::{Context, Result, files};
use fusee_math::{UVec2, ivec2, uvec2};

use self::{element::Element, objects::Template};
use crate::common::{
    linked::{self, beside},
    text::quoted,
};

/// The longest file, in bytes. Its elements take many times that.
const LONGEST: usize = 128 << 20;

/// No column or row may be further than this from the origin.
const FARTHEST_CELL: i32 = 1 << 24;

/// The most pixels by which an oblique map shifts each row or column.
const MOST_SKEW: i32 = Image::MAX_SIDE as i32;

/// The most memory that a map may take, and the most bytes that may be read or unpacked for it.
const MOST_BYTES: usize = 512 << 20;

/// The most tile sets, templates and images that a map may name.
const MOST_FILES: usize = 20_000;

/// The state of reading one map.
struct MapReader<'a, 'b> {
    builder: &'a mut Builder<'b>,
    map: TileMap,
    /// The id of the first tile of each tile set that has a file of its own.
    tilesets: BTreeMap<String, u32>,
    templates: BTreeMap<String, Rc<Template>>,
    /// The images that were loaded, by path and transparent colour.
    pictures: BTreeMap<(String, Option<[u8; 4]>), Option<TilePicture>>,
    /// The kinds of fault that [`MapReader::report_first`] has reported.
    reported: BTreeSet<&'static str>,
    /// Whether a linked file is missing, which explains any tile that no set has.
    lacks_files: bool,
    bytes: usize,
    files: usize,
}

pub fn import(bytes: &[u8], builder: &mut Builder) -> Result<TileMap> {
    let root = parse(bytes, "map")?;
    let mut map = TileMap::new(grid(&root)?);
    map.infinite = root.flag("infinite", false)?;
    map.background = root.color("backgroundcolor")?;
    map.parallax_origin = flip_y(root.pair(["parallaxoriginx", "parallaxoriginy"], 0.0)?);
    let mut reader = MapReader {
        builder,
        map,
        tilesets: BTreeMap::new(),
        templates: BTreeMap::new(),
        pictures: BTreeMap::new(),
        reported: BTreeSet::new(),
        lacks_files: false,
        bytes: 0,
        files: 0,
    };
    reader.map.properties = reader.properties(&root, "");
    root.all("tileset").try_for_each(|tileset| reader.add_tileset(tileset))?;
    reader.add_layers(&root, &MapLayer::new("", LayerContent::Group { layers: 0 }))?;
    Ok(reader.map)
}

/// Parses a file as XML or JSON, and returns its root element, which must be of this kind.
fn parse(bytes: &[u8], kind: &str) -> Result<Element> {
    if bytes.len() > LONGEST {
        let limit = LONGEST >> 20;
        return Err(
            format!("the file is over the limit of {limit} MiB; choose a compressed layer format").into()
        );
    }
    let text = files::lossy_text_of(bytes);
    if text.contains(char::REPLACEMENT_CHARACTER) {
        tracing::warn!("some letters of a Tiled {kind} are not UTF-8, and are replaced; save it as UTF-8");
    }
    let root = match text.trim_start().bytes().next() {
        Some(b'<') => xml::parse(&text)?,
        Some(b'{') => json::parse(&text, kind)?,
        _ => return Err(format!("not a Tiled {kind}; save it as XML or JSON, in UTF-8").into()),
    };
    if root.name != kind {
        return Err(format!("it holds a {}, where a Tiled {kind} is needed", quoted(&root.name)).into());
    }
    Ok(root)
}

fn grid(root: &Element) -> Result<MapGrid> {
    let (rows, columns) =
        ([Stagger::OddRows, Stagger::EvenRows], [Stagger::OddColumns, Stagger::EvenColumns]);
    let [odd, even] = root.choice("staggeraxis", &[("y", rows), ("x", columns)])?;
    let stagger = root.choice("staggerindex", &[("odd", odd), ("even", even)])?;
    let hexagonal =
        Orientation::Hexagonal(stagger, root.whole("hexsidelength", 0..=Image::MAX_SIDE)?.unwrap_or(0));
    let skew = |name| root.whole(name, -MOST_SKEW..=MOST_SKEW).map(Option::unwrap_or_default);
    let oblique = Orientation::Oblique(ivec2(skew("skewx")?, skew("skewy")?));
    let orientations = [
        Orientation::Orthogonal,
        Orientation::Isometric,
        Orientation::Staggered(stagger),
        hexagonal,
        oblique,
    ];
    let orders = [
        ("right-down", RenderOrder::RightDown),
        ("right-up", RenderOrder::RightUp),
        ("left-down", RenderOrder::LeftDown),
        ("left-up", RenderOrder::LeftUp),
    ];
    let grid = MapGrid {
        orientation: root.choice("orientation", &orientations.map(|each| (each.name(), each)))?,
        size: size_in_cells(root)?,
        cell_size: tile_size(root)?,
        order: root.choice("renderorder", &orders)?,
    };
    if grid.orientation == oblique && grid.oblique_steps().is_none() {
        return Err(root.error("its skewx and skewy flatten its cells into a line; make one of them smaller"));
    }
    Ok(grid)
}

fn size_in_cells(element: &Element) -> Result<UVec2> {
    let side = |name| element.required(name, 0..=FARTHEST_CELL as u32);
    Ok(uvec2(side("width")?, side("height")?))
}

fn tile_size(element: &Element) -> Result<UVec2> {
    let side = |name| element.required(name, 1..=Image::MAX_SIDE);
    Ok(uvec2(side("tilewidth")?, side("tileheight")?))
}

impl MapReader<'_, '_> {
    /// Reports an error that does not stop the map from loading, unless one of its kind came before.
    fn report_first(&mut self, kind: &'static str, fault: impl Display) {
        if self.reported.insert(kind) {
            self.builder.report(fault);
        }
    }

    /// Counts bytes against the map's limit. Call it before taking the memory or the time.
    fn spend(&mut self, bytes: usize, on: &Element) -> Result {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > MOST_BYTES {
            return Err(
                on.error(format!("the map is over the limit of {} MiB; split it up", MOST_BYTES >> 20))
            );
        }
        Ok(())
    }

    fn count_file(&mut self, on: &Element) -> Result {
        self.files += 1;
        if self.files > MOST_FILES {
            return Err(on.error(format!(
                "the map is over the limit of {MOST_FILES} tile sets, templates and images"
            )));
        }
        Ok(())
    }

    /// Calls `read` with the root of the tile set or template that `by` names. Errors name both files.
    ///
    /// A file that is missing is reported, and gives `None`.
    fn read_linked<T>(
        &mut self,
        by: &Element,
        kind: &str,
        path: &str,
        read: impl FnOnce(&mut Self, &Element) -> Result<T>,
    ) -> Result<Option<T>> {
        self.count_file(by)?;
        let (found, size) = match linked::find(path, "file", self.builder) {
            Ok(found) => found,
            Err(cause) => {
                self.builder.report(by.error(cause));
                self.lacks_files = true;
                return Ok(None);
            }
        };
        self.spend(size, by)?;
        let root = self.builder.read(found).and_then(|bytes| parse(&bytes, kind));
        root.and_then(|root| read(self, &root)).about(path).map(Some).map_err(|cause| by.error(cause))
    }
}
