use std::collections::BTreeMap;

use fusee_base::{Pool, Tree, stable_hash};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Shape {
    Dot,
    Circle(f32),
    Pair(i8, char),
    Box { width: f64 },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Everything {
    shapes: Vec<Shape>,
    extremes: (i128, u128, u64, i64),
    options: Vec<Option<Option<()>>>,
    cells: BTreeMap<(i32, i32), String>,
    units: Pool<()>,
}

fn everything() -> Everything {
    Everything {
        shapes: vec![
            Shape::Dot,
            Shape::Circle(f32::NAN),
            Shape::Pair(-3, 'é'),
            Shape::Box { width: f64::NEG_INFINITY },
        ],
        extremes: (i128::MIN, u128::MAX, u64::MAX, i64::MIN),
        options: vec![None, Some(None), Some(Some(()))],
        cells: [((1, -2), "wall".into())].into(),
        units: [(), ()].into_iter().collect(),
    }
}

#[test]
fn every_kind_of_value_survives_the_binary_form() {
    let bytes = Tree::of(&everything()).unwrap().to_bytes().unwrap();
    let back: Everything = Tree::from_bytes(&bytes).unwrap().to().unwrap();
    assert_eq!(stable_hash(&back).unwrap(), stable_hash(&everything()).unwrap(), "{back:?}");
}

#[test]
fn damaged_bytes_give_an_error_or_another_tree_but_never_a_panic() {
    let (tree, mut refused) = (Tree::of(&everything()).unwrap(), 0);
    let bytes = tree.to_bytes().unwrap();
    for at in 0..bytes.len() {
        assert!(Tree::from_bytes(&bytes[..at]).is_err());
        for byte in [0, 10, 11, 13, 0x7f, 0xff] {
            let damaged = [&bytes[..at], &[byte], &bytes[at + 1..]].concat();
            refused +=
                usize::from(Tree::from_bytes(&damaged).and_then(|tree| tree.to::<Everything>()).is_err());
        }
    }
    assert!(refused > bytes.len());
    assert!(Tree::from_bytes(&[10; 100_000]).unwrap_err().to_string().contains("nested"));
}

#[test]
fn paths_lead_to_parts_and_to_differences() {
    let mut tree = Tree::of(&everything()).unwrap();
    assert_eq!(tree.at("shapes.3.Box.width").unwrap().to_string(), "-inf");
    assert_eq!(tree.at("CELLS.[1,-2]").unwrap().to_string(), "\"wall\"");
    assert!(tree.at("shape.0").unwrap_err().to_string().contains("did you mean \"shapes\"?"));

    let mut other = tree.clone();
    assert_eq!(tree.first_difference(&other), None);
    *other.at("shapes.2.Pair.0").unwrap() = Tree::Integer(300);
    assert_eq!(tree.first_difference(&other), Some(("shapes.2.Pair.0".into(), "-3".into(), "300".into())));
    assert!(
        other
            .to::<Everything>()
            .unwrap_err()
            .to_string()
            .starts_with("in shapes: invalid value: integer `300`")
    );
}

#[test]
fn a_struct_is_read_from_a_tuple_or_a_map_and_other_shapes_are_named() {
    #[derive(Debug, PartialEq, Deserialize)]
    struct Spot {
        x: f32,
        tags: Vec<u8>,
    }
    let spot = Spot { x: 2.0, tags: vec![3] };
    assert_eq!(Tree::of(&(2, [3])).unwrap().to::<Spot>().unwrap(), spot);
    let map = Tree::Map(vec![
        (Tree::Text("tags".into()), Tree::List(vec![Tree::Integer(3)])),
        (Tree::Integer(0), Tree::F32(2.0)),
    ]);
    assert_eq!(map.to::<Spot>().unwrap(), spot);

    let misfit = |tree: Tree| tree.to::<Spot>().unwrap_err().to_string();
    assert_eq!(misfit(Tree::Integer(-4)), "invalid type: integer `-4`, expected struct Spot");
    assert_eq!(
        misfit(Tree::Struct(vec![("tags".into(), Tree::Text("red".into()))])),
        "in tags: invalid type: string \"red\", expected a sequence"
    );
    assert!(misfit(Tree::of(&(2, [3], 4)).unwrap()).contains("invalid length 3"));
}
