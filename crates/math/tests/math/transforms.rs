use fusee_math::{Mat4, Quat, Random, Transform, Vec3, vec3};

fn any_place(random: &mut Random) -> Transform {
    let rotation = Quat::from_axis_angle(random.direction3(), random.angle());
    Transform::at(random.direction3()).rotation(rotation).scaled(random.direction3() * 3.0)
}

#[test]
fn a_matrix_comes_back_even_if_mirrored_or_flat() {
    let mut random = Random::new(1);
    for flatten in [Vec3::ONE, vec3(0.0, 1.0, 1.0), vec3(1.0, 0.0, 1.0), vec3(1.0, 1.0, 0.0), Vec3::ZERO] {
        for _ in 0..200 {
            let matrix = any_place(&mut random).scaled(flatten).matrix();
            assert!(Transform::from_matrix(matrix).matrix().abs_diff_eq(matrix, 1e-4), "{matrix}");
        }
    }
    assert_eq!(Transform::from_matrix(Mat4::from_scale(Vec3::ZERO)).rotation, Quat::IDENTITY);
}

#[test]
fn shear_leaves_forward_where_it_points() {
    let mut random = Random::new(2);
    for _ in 0..500 {
        let matrix = any_place(&mut random).matrix() * any_place(&mut random).matrix();
        let forward = matrix.transform_vector3(Vec3::NEG_Z).normalize();
        assert!(Transform::from_matrix(matrix).forward().distance(forward) < 1e-3);
    }
}
