// The material of gpu_particles.rs: each copy of a quad faces the camera at one spark.

struct Spark {
    position: vec3f,
    heat: f32,
    velocity: vec3f,
    launches: u32,
}

struct Alive {
    count: u32,
    numbers: array<u32>,
}

var<storage> sparks: array<Spark>;
var<storage> alive: Alive;

fn vertex(corner: Vertex) -> Vertex {
    var v = corner;
    let spark = sparks[alive.numbers[v.copy]];
    v.position = spark.position + view.right * v.position.x + view.up * v.position.y;
    v.color = vec4f(mix(vec3f(1.0, 0.08, 0.02), vec3f(1.0, 0.5, 0.12), spark.heat * spark.heat), 0.09 * spark.heat);
    return v;
}
