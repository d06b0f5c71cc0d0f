use fusee_base::Result;
use fusee_math::{Aabb, Mat4};

use crate::{Asset, Builder, FromFile, Handle, Image, Material, Mesh};

/// Meshes with their materials and places, in their rest pose, from a glTF, GLB, OBJ, STL or PLY file.
#[derive(Clone, Debug)]
pub struct Model {
    /// What the file's default scene draws.
    pub parts: Vec<ModelPart>,
    /// The box around all that is drawn.
    pub bounds: Aabb,
    /// How many triangles are drawn, with each instance counted.
    pub triangles: usize,
    /// The materials that the file defines; for an OBJ file, those that it uses.
    pub materials: Vec<Handle<Material>>,
    /// How many nodes are joints of a skin.
    pub joints: usize,
    /// The animations that the file holds.
    pub clips: Vec<Clip>,
}

/// One mesh of a [`Model`], in one place.
#[derive(Clone, Copy, Debug)]
pub struct ModelPart {
    /// Its shape.
    pub mesh: Handle<Mesh>,
    /// Its surface.
    pub material: Handle<Material>,
    /// From the mesh's space to the model's.
    pub transform: Mat4,
}

/// One animation of a [`Model`].
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    /// Empty if the file gives none.
    pub name: String,
    /// The time of its last key.
    pub seconds: f32,
}

impl Asset for Model {
    fn placeholder(builder: &mut Builder) -> Self {
        let (mesh, image) = (Mesh::placeholder(builder), Image::placeholder(builder));
        let (bounds, triangles) = (mesh.bounds(), mesh.triangles());
        let material = Material { unlit: true, ..Material::textured(builder.add(image)) };
        let part =
            ModelPart { mesh: builder.add(mesh), material: builder.add(material), transform: Mat4::IDENTITY };
        Self {
            parts: vec![part],
            bounds,
            triangles,
            materials: vec![part.material],
            joints: 0,
            clips: Vec::new(),
        }
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.parts[..])
    }
}

impl FromFile for Model {
    fn from_file(bytes: &[u8], builder: &mut Builder) -> Result<Self> {
        match builder.path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("obj") => crate::obj::import(bytes, builder),
            Some("ply") => crate::ply::import(bytes, builder),
            Some("stl") => crate::stl::import(bytes, builder),
            _ => crate::gltf::import(bytes, builder),
        }
    }
}
