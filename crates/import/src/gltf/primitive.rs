//! Converts a glTF primitive to a [`Mesh`].

use fusee_assets::{Cache, DeformableMesh, Deformation, Mesh, Topology, Vertex, Welder};
use fusee_base::Result;
use fusee_math::{Vec2, Vec4};

use super::{
    accessor::Accessor,
    damaged, deformation,
    file::File,
    item, json, materials,
    textures::UvSets,
    vertices::{Decoded, VertexReader},
};

const POINTS: u32 = 0;

/// Where a primitive's normals come from.
#[derive(Clone, Copy, PartialEq)]
enum Normals {
    /// The file has them, or the primitive is not a surface.
    Given,
    /// Each triangle gets vertices of its own.
    Split,
    /// The mesh is shaded flat, with shared vertices.
    Shaded,
}

pub struct Primitive {
    pub shape: DeformableMesh,
    /// An index into the file's materials, which is known to be in range.
    pub material: Option<usize>,
    /// The other materials that it can have.
    pub variants: Vec<json::VariantMapping>,
    /// How many of the file's vertices it uses.
    pub used_vertices: usize,
    normals: Normals,
    /// If tangents must be made, the texture coordinates that they follow.
    tangent_uv: Option<fn(&Vertex) -> Vec2>,
}

impl Primitive {
    /// Reads a primitive, or returns `None` if it draws nothing. `is_large` says whether the model has too many
    /// triangles without normals to give each its own vertices.
    pub fn read(
        file: &File,
        source: &json::Primitive,
        has_skin: bool,
        is_large: bool,
    ) -> Result<Option<Self>> {
        let Some(&positions) = source.attributes.get("POSITION") else { return Ok(None) };
        #[cfg(feature = "draco")]
        let mut decoded = super::draco::decode(file, source)?;
        #[cfg(not(feature = "draco"))]
        let mut decoded = None;
        let (topology, mut indices) = match &mut decoded {
            Some(decoded) => decoded_indices(source.mode, decoded),
            None => assemble(source.mode, listed_indices(file, source.indices, positions)?)?,
        };
        if indices.is_empty() {
            return Ok(None);
        }
        let material =
            source.material.map(|index| item(&file.json.materials, index, "material")).transpose()?;
        let uv_sets = material.map(materials::textures).map(UvSets::of).unwrap_or_default();

        let is_surface = topology == Topology::Triangles;
        let has_normals = source.attributes.contains_key("NORMAL");
        // The specification says to ignore tangents where there are no normals.
        let has_tangents = has_normals && source.attributes.contains_key("TANGENT");
        let variants = source.extensions.variants.mappings.clone();
        let of_variants = variants.iter().filter_map(|mapping| file.json.materials.get(mapping.material));
        let normal_texture = material.into_iter().chain(of_variants).find_map(materials::normal_texture);
        let tangent_uv =
            normal_texture.filter(|_| is_surface && !has_tangents).map(|info| uv_sets.reader(info));

        let normals = match (is_surface && !has_normals, is_large && tangent_uv.is_none()) {
            (false, _) => Normals::Given,
            (true, true) => Normals::Shaded,
            (true, false) => Normals::Split,
        };

        let mut used = renumber(&mut indices);
        let is_unwelded_later = normals == Normals::Split || tangent_uv.is_some();
        file.limits.indices.spend(indices.len())?;
        let kept = if is_unwelded_later { indices.len() } else { used.len() };
        file.limits.vertices.spend(kept)?;
        let reader = VertexReader { file, source, decoded: decoded.as_ref(), used: &[], kept };
        // A closed surface has half as many vertices as triangles, so a file with more lists them twice.
        let is_rigid = !has_skin && source.targets.is_empty();
        let vertices = match normals == Normals::Shaded && is_rigid && used.len() > indices.len() / 3 {
            true => welded_vertices(&reader, uv_sets, &mut used, &mut indices)?,
            false => VertexReader { used: &used, ..reader }.vertices(uv_sets, has_tangents)?,
        };
        let reader = VertexReader { used: &used, ..reader };
        let mut mesh = Mesh { vertices, indices, topology, flat_shaded: false };
        mesh.vertices.iter_mut().for_each(tidy);
        mesh.validate().map_err(damaged)?;
        let influences = if has_skin { deformation::influences(&reader)? } else { Vec::new() };
        let deformation = Deformation { influences, targets: deformation::targets(&reader)? };
        let shape = DeformableMesh { mesh, deformation };
        Ok(Some(Self {
            shape,
            material: source.material,
            variants,
            used_vertices: used.len(),
            normals,
            tangent_uv,
        }))
    }

    /// Generates missing normals and tangents, and welds. These steps are slow, but cannot fail.
    pub fn finish(&mut self, cache: &Cache) {
        match self.normals {
            Normals::Given if self.tangent_uv.is_none() => self.shape.weld(),
            Normals::Given => {}
            Normals::Split => self.shape.flat_normals(),
            Normals::Shaded => self.shape.mesh.shade_flat(),
        }
        if let Some(uv) = self.tangent_uv {
            self.shape.edit(|mesh| mesh.generate_cached_tangents(uv, cache));
        }
    }
}

/// Welds the vertices as they are read, a few at a time. Each of `used` is replaced by its index among the result, and
/// the indices are changed to match.
fn welded_vertices(
    reader: &VertexReader,
    uv_sets: UvSets,
    used: &mut [u32],
    indices: &mut [u32],
) -> Result<Vec<Vertex>> {
    let (mut vertices, mut welder) = (Vec::new(), Welder::default());
    for some in used.chunks_mut(1 << 14) {
        let read = VertexReader { used: some, ..*reader }.vertices(uv_sets, false)?;
        some.iter_mut().zip(read).for_each(|(place, vertex)| *place = welder.add(&mut vertices, vertex));
    }
    indices.iter_mut().for_each(|index| *index = used[*index as usize]);
    vertices.shrink_to_fit();
    Ok(vertices)
}

/// Normalises the normal and the tangent, which quantisation leaves at other lengths than one.
fn tidy(vertex: &mut Vertex) {
    let sign = if vertex.tangent.w < 0.0 { -1.0 } else { 1.0 };
    vertex.normal = vertex.normal.normalize_or_zero();
    vertex.tangent =
        vertex.tangent.truncate().try_normalize().map_or(Vec4::ZERO, |tangent| tangent.extend(sign));
}

/// Returns the indices as the file lists them, or else all the vertices in order.
fn listed_indices(file: &File, indices: Option<usize>, positions: usize) -> Result<Vec<u32>> {
    let (list, limit) = match indices {
        Some(indices) => (Accessor::open(file, indices, &["SCALAR"])?, &file.limits.indices),
        None => (Accessor::open(file, positions, &["VEC3"])?, &file.limits.vertices),
    };
    if !list.has_data() {
        file.limits.corners_without_data.spend(list.count)?;
    }
    limit.check(list.count)?;
    if indices.is_some() { list.indices() } else { Ok((0..list.count as u32).collect()) }
}

/// Compressed geometry is a list of triangles, even if it was made from a strip, or else a point cloud.
fn decoded_indices(mode: Option<u32>, decoded: &mut Decoded) -> (Topology, Vec<u32>) {
    match mode == Some(POINTS) || decoded.indices.is_empty() {
        true => (Topology::Points, (0..decoded.count as u32).collect()),
        false => (Topology::Triangles, std::mem::take(&mut decoded.indices)),
    }
}

/// Turns strips, loops and fans into lists. As on a GPU, indices that are left over draw nothing.
fn assemble(mode: Option<u32>, mut listed: Vec<u32>) -> Result<(Topology, Vec<u32>)> {
    const LINES: u32 = 1;
    const LINE_LOOP: u32 = 2;
    const LINE_STRIP: u32 = 3;
    const TRIANGLES: u32 = 4;
    const TRIANGLE_STRIP: u32 = 5;
    const TRIANGLE_FAN: u32 = 6;

    let mode = mode.unwrap_or(TRIANGLES);
    if mode == LINE_LOOP && listed.len() > 1 {
        listed.push(listed[0]);
    }
    let firsts = 0..listed.len().saturating_sub(2);
    let (topology, mut indices) = match mode {
        POINTS => (Topology::Points, listed),
        LINES => (Topology::Lines, listed),
        LINE_LOOP | LINE_STRIP => (Topology::Lines, listed.windows(2).flatten().copied().collect()),
        TRIANGLES => (Topology::Triangles, listed),
        TRIANGLE_STRIP => {
            let corners = firsts.flat_map(|first| [first, first + 1 + first % 2, first + 2 - first % 2]);
            (Topology::Triangles, corners.map(|corner| listed[corner]).collect())
        }
        TRIANGLE_FAN => {
            let corners = firsts.flat_map(|first| [first + 1, first + 2, 0]);
            (Topology::Triangles, corners.map(|corner| listed[corner]).collect())
        }
        _ => return Err(damaged(format!("{mode} is not a primitive mode"))),
    };
    indices.truncate(indices.len() - indices.len() % topology.corners());
    Ok((topology, indices))
}

/// Renumbers the vertices in use from zero, and returns the index that each had in the file.
fn renumber(indices: &mut [u32]) -> Vec<u32> {
    let count = indices.iter().max().map_or(0, |&highest| (highest as usize).saturating_add(1));
    let used: Vec<u32> = if count <= 4 * indices.len() {
        let mut is_used = vec![false; count];
        indices.iter().for_each(|&index| is_used[index as usize] = true);
        (0..count as u32).filter(|&index| is_used[index as usize]).collect()
    } else {
        let mut sorted = indices.to_vec();
        sorted.sort_unstable();
        sorted.dedup();
        sorted
    };
    if used.len() < count {
        indices.iter_mut().for_each(|index| *index = used.partition_point(|other| other < index) as u32);
    }
    used
}
