//! Humanoid rigs in the styles of several tools, with a clip that moves every bone.

use fusee_assets::{Builder, Clip, Keys, Model, ModelPlan, Recipe, Track};
use fusee_base::Result;
use fusee_math::{Mat4, Quat, Random, Transform, Vec3, vec3};
use serde::{Deserialize, Serialize};

/// The hips, a bone of the spine, the neck, the head, the shoulder, the arm's three bones and the leg's four. `#` is
/// a number, `@` the side's letter and `$` its word.
pub const MIXAMO: &str = "mixamorig:Hips mixamorig:Spine# mixamorig:Neck mixamorig:Head mixamorig:$Shoulder mixamorig:$Arm \
    mixamorig:$ForeArm mixamorig:$Hand mixamorig:$UpLeg mixamorig:$Leg mixamorig:$Foot mixamorig:$ToeBase";
pub const BARE: &str =
    "hips spine_# neck head $_shoulder $_arm $_fore_arm $_hand $_up_leg $_leg $_foot $_toe_base";
pub const UNREAL: &str =
    "pelvis spine_0# neck_01 head clavicle_@ upperarm_@ lowerarm_@ hand_@ thigh_@ calf_@ foot_@ ball_@";
pub const RIGIFY: &str = "DEF-spine DEF-spine.00# DEF-spine.008 DEF-spine.009 DEF-shoulder.@ DEF-upper_arm.@ DEF-forearm.@ \
    DEF-hand.@ DEF-thigh.@ DEF-shin.@ DEF-foot.@ DEF-toe.@";
pub const VRM: &str = "J_Bip_C_Hips J_Bip_C_Spine# J_Bip_C_Neck J_Bip_C_Head J_Bip_@_Shoulder J_Bip_@_UpperArm \
    J_Bip_@_LowerArm J_Bip_@_Hand J_Bip_@_UpperLeg J_Bip_@_LowerLeg J_Bip_@_Foot J_Bip_@_ToeBase";
pub const MEANINGLESS: &str = "x0 x1# x2 x3 x4@x x5@x x6@x x7@x x8@x x9@x xa@x xb@x";

#[derive(Clone, Serialize, Deserialize)]
pub struct Figure {
    pub names: String,
    /// The armature node. The bones make up for it, so it does not move the figure.
    pub armature: Transform,
    /// The size of the figure, and the angle about +Y from +Z to where it faces.
    pub size: f32,
    pub yaw: f32,
    pub thigh: f32,
    pub shin: f32,
    pub spines: u8,
    /// The angle of the arms below the horizontal.
    pub droop: f32,
    /// The seed of the bones' axes. With 0 they are the model's.
    pub axes: u64,
    /// Whether the limbs are children of the armature, as Rigify's deforming bones may be.
    pub is_flat: bool,
    /// Whether the rest pose is the clip's last frame.
    pub is_posed: bool,
}

impl Figure {
    pub fn new(names: &str) -> Self {
        let (armature, names) = (Transform::IDENTITY, names.into());
        Self {
            names,
            armature,
            size: 1.0,
            yaw: 0.0,
            thigh: 0.45,
            shin: 0.4,
            spines: 3,
            droop: 0.0,
            axes: 0,
            is_flat: false,
            is_posed: false,
        }
    }

    pub fn name(&self, bone: usize, side: usize) -> String {
        let name = self.names.split_whitespace().nth(bone).unwrap();
        name.replace('@', ["L", "R"][side]).replace('$', ["Left", "Right"][side])
    }

    /// The arms' and the legs' bones.
    pub fn limbs(&self) -> [[String; 3]; 4] {
        [(5, 0), (5, 1), (8, 0), (8, 1)]
            .map(|(first, side)| [0, 1, 2].map(|bone| self.name(first + bone, side)))
    }
}

impl Recipe for Figure {
    type Asset = Model;

    fn build(&self, builder: &mut Builder) -> Result<Model> {
        let (mut plan, mut random) = (ModelPlan::default(), Random::new(self.axes));
        let armature = plan.node("Armature", None, self.armature);
        let (mut world, facing) = (vec![self.armature.matrix()], Quat::from_rotation_y(self.yaw));
        let mut bone = |name: String, parent: usize, position: Vec3| {
            let axes =
                Quat::from_axis_angle(random.direction3(), if self.axes == 0 { 0.0 } else { random.angle() });
            world.push(Mat4::from_scale_rotation_translation(
                self.armature.scale,
                facing * axes,
                facing * position * self.size,
            ));
            plan.node(
                name,
                Some(parent),
                Transform::from_matrix(world[parent].inverse() * world[world.len() - 1]),
            )
        };
        let height = 0.1 + self.shin + self.thigh;
        let hips = bone(self.name(0, 0), armature, Vec3::Y * (height + 0.05));
        let chest = (1..=self.spines).fold(hips, |below, number| {
            let rise = 0.05 + 0.4 * f32::from(number) / f32::from(self.spines);
            bone(self.name(1, 0).replace('#', &number.to_string()), below, Vec3::Y * (height + rise))
        });
        let neck = bone(self.name(2, 0), chest, Vec3::Y * (height + 0.6));
        bone(self.name(3, 0), neck, Vec3::Y * (height + 0.7));
        for (side, x) in [(0, 1.0), (1, -1.0)] {
            let (top, along) =
                (vec3(0.18 * x, height + 0.52, 0.0), Vec3::X.rotate_z(-self.droop) * vec3(x, 1.0, 1.0));
            let arm = [top.with_x(0.05 * x), top, top + along * 0.3, top + along * 0.55];
            let leg = [(height, 0.0), (0.1 + self.shin, 0.0), (0.1, 0.0), (0.02, 0.12)]
                .map(|(y, z)| vec3(0.1 * x, y, z));
            for (first, parent, places) in [(4, chest, arm), (8, hips, leg)] {
                let parent = if self.is_flat { armature } else { parent };
                (first..)
                    .zip(places)
                    .fold(parent, |parent, (index, place)| bone(self.name(index, side), parent, place));
            }
        }

        let (mut random, mut tracks) = (Random::new(7), Vec::new());
        let step =
            self.armature.matrix().inverse().transform_vector3(facing * vec3(0.0, -0.1, 2.0) * self.size);
        let start = plan.nodes[hips].rest.position;
        tracks.push(Track::Position(hips, Keys::linear([(0.0, start), (1.0, start + step)])));
        for (index, node) in plan.nodes.iter_mut().enumerate().skip(1) {
            let (rest, bent) =
                (node.rest.rotation, node.rest.rotation * Quat::from_axis_angle(random.direction3(), 0.6));
            tracks.push(Track::Rotation(index, Keys::linear([(0.0, rest), (1.0, bent)])));
            if self.is_posed {
                node.rest.rotation = bent;
                node.rest.position += if index == hips { step } else { Vec3::ZERO };
            }
        }
        plan.clips.push(Clip::new("stumble", tracks));
        plan.build(builder)
    }
}
