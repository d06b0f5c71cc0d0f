//! Lays a value out in memory as a WGSL type says.

use fusee_base::{Result, Tree};
use naga::{ArraySize, Handle, Module, Scalar, ScalarKind, Type, TypeInner, VectorSize};

/// Where in a value something does not fit, and why.
pub struct Misfit {
    pub path: String,
    pub cause: String,
}

impl<T: Into<String>> From<T> for Misfit {
    fn from(cause: T) -> Self {
        Self { path: String::new(), cause: cause.into() }
    }
}

impl Misfit {
    fn within(self, step: &str) -> Self {
        Self { path: format!("{step}{}", self.path), ..self }
    }
}

pub fn field<'a>(tree: &'a Tree, name: &str) -> Option<&'a Tree> {
    let Tree::Struct(fields) = tree else { return None };
    fields.iter().find(|(own, _)| own == name).map(|(_, value)| value)
}

/// Writes at `at`, and lengthens `bytes` for an array of no fixed length.
pub fn encode(
    module: &Module,
    ty: Handle<Type>,
    tree: &Tree,
    bytes: &mut Vec<u8>,
    at: usize,
) -> Result<(), Misfit> {
    let inner = &module.types[ty].inner;
    bytes.resize(bytes.len().max(at + inner.size(module.to_ctx()) as usize), 0);
    let mut numbers = |scalar, count: usize, place: &dyn Fn(usize) -> usize| {
        (0..count).try_for_each(|index| {
            let part = part_of(tree, count, index)
                .ok_or_else(|| format!("must be {count} numbers, not {}", describe(tree)))?;
            put(scalar, part, &mut bytes[at + 4 * place(index)..])
        })
    };
    match *inner {
        TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => put(scalar, tree, &mut bytes[at..]),
        TypeInner::Vector { size, scalar } => numbers(scalar, size as usize, &|index| index),
        TypeInner::Matrix { columns, rows, scalar } => {
            let rows = rows as usize;
            numbers(scalar, columns as usize * rows, &|index| {
                index / rows * rows.next_power_of_two() + index % rows
            })
        }
        TypeInner::Array { base, size, stride } => {
            const VEC4F: TypeInner = TypeInner::Vector { size: VectorSize::Quad, scalar: Scalar::F32 };
            let (items, vectors): (&[_], &[_]) = match tree {
                Tree::List(items) => (items, &[]),
                Tree::Bytes(vectors) if module.types[base].inner == VEC4F => (&[], vectors),
                Tree::Bytes(_) => return Err("must be an array of vec4f to take `Vectors`".into()),
                _ => return Err(format!("must be a list, not {}", describe(tree)).into()),
            };
            let count = items.len() + vectors.len().div_ceil(stride as usize);
            if let ArraySize::Constant(most) = size
                && count > most.get() as usize
            {
                return Err(format!("has more items than the {most} of the shader's array").into());
            }
            let place = |index: usize| at + index * stride as usize;
            bytes.resize(bytes.len().max(place(count)), 0);
            bytes[at..][..vectors.len()].copy_from_slice(vectors);
            let encoded = items
                .iter()
                .enumerate()
                .try_for_each(|(index, item)| encode(module, base, item, bytes, place(index)));
            encoded.map_err(|misfit| misfit.within("[]"))
        }
        TypeInner::Struct { ref members, .. } => {
            let mut first_misfit = Ok(());
            // All that fits is written, so that a new member of the shader's leaves the others as they were.
            for member in members {
                let name = member.name.as_deref().unwrap_or_default();
                let given = field(tree, name).ok_or_else(|| Misfit::from("is not given"));
                let encoded = given
                    .and_then(|given| encode(module, member.ty, given, bytes, at + member.offset as usize));
                first_misfit = first_misfit.and(encoded.map_err(|misfit| misfit.within(&format!(".{name}"))));
            }
            first_misfit
        }
        _ => Err("has a type that cannot be given".into()),
    }
}

/// One of the numbers of a vector or matrix. A `Color` makes three or four.
fn part_of(tree: &Tree, count: usize, index: usize) -> Option<&Tree> {
    match tree {
        Tree::List(items) if items.len() == count => items.get(index),
        Tree::Struct(_) if (3..=4).contains(&count) => field(tree, ["r", "g", "b", "a"][index]),
        _ => None,
    }
}

fn put(scalar: Scalar, tree: &Tree, bytes: &mut [u8]) -> Result<(), Misfit> {
    let (wanted, word) = match (scalar.kind, tree) {
        (ScalarKind::Float, &Tree::F32(number)) => ("an f32", Some(number.to_bits())),
        (ScalarKind::Float, &Tree::F64(number)) => ("an f32", Some((number as f32).to_bits())),
        (ScalarKind::Float, &Tree::Integer(number)) => ("an f32", Some((number as f32).to_bits())),
        (ScalarKind::Float, _) => ("an f32", None),
        (ScalarKind::Sint, &Tree::Integer(number)) => {
            ("an i32", i32::try_from(number).ok().map(i32::cast_unsigned))
        }
        (ScalarKind::Sint, _) => ("an i32", None),
        (_, &Tree::Integer(number)) => ("a u32", u32::try_from(number).ok()),
        (_, &Tree::Bool(flag)) => ("a u32", Some(flag.into())),
        _ => ("a u32", None),
    };
    let word = word.ok_or_else(|| format!("must be {wanted}, not {}", describe(tree)))?;
    bytes[..4].copy_from_slice(&word.to_le_bytes());
    Ok(())
}

/// Never the value itself, which may differ in every frame, and would be reported each time.
pub fn describe(tree: &Tree) -> &'static str {
    match tree {
        Tree::Bool(_) => "a bool",
        Tree::Integer(_) | Tree::Huge(_) => "an integer of this size",
        Tree::F32(_) | Tree::F64(_) => "a float",
        Tree::Text(_) => "text",
        Tree::List(_) | Tree::Bytes(_) => "a vector or list of this length",
        Tree::Struct(_) | Tree::Map(_) => "this struct or handle",
        Tree::Option(_) | Tree::Variant(..) | Tree::Unit => "an enum or nothing",
    }
}
