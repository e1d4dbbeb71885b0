// The kernels of kernels.hlsl, written directly in WGSL for the same bytes and bindings. As is usual
// there, each thread checks its index once, and relies on workgroup memory starting as zeros.

struct Mote { x: f32, y: f32, z: f32, vx: f32, vy: f32, vz: f32, life: f32 }

@group(0) @binding(0) var<storage, read_write> motes: array<Mote>;
@group(0) @binding(1) var<storage, read> keys: array<u32>;
@group(0) @binding(2) var<storage, read_write> sums: array<u32>;
@group(0) @binding(3) var<storage, read_write> bins: array<atomic<u32>>;

@compute @workgroup_size(64)
fn Move(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&motes) { return; }
    let old = motes[id.x];
    var place = vec3f(old.x, old.y, old.z);
    let pull = -place * inverseSqrt(dot(place, place) + 0.01);
    let speed = 0.99 * vec3f(old.vx, old.vy, old.vz) + 0.01 * pull;
    place += 0.01 * speed;
    motes[id.x] = Mote(place.x, place.y, place.z, speed.x, speed.y, speed.z, fract(old.life + 0.01));
}

var<workgroup> totals: array<u32, 64>;

@compute @workgroup_size(64)
fn Scan(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    let is_inside = id.x < arrayLength(&keys);
    var sum = select(0u, keys[id.x], is_inside);
    for (var reach = 1u; reach < 64; reach *= 2) {
        totals[lane] = sum;
        workgroupBarrier();
        if lane >= reach { sum += totals[lane - reach]; }
        workgroupBarrier();
    }
    if is_inside { sums[id.x] = sum; }
}

var<workgroup> counts: array<atomic<u32>, 64>;

@compute @workgroup_size(64)
fn Count(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    if id.x < arrayLength(&keys) { atomicAdd(&counts[keys[id.x] % 64], 1); }
    workgroupBarrier();
    atomicAdd(&bins[lane], atomicLoad(&counts[lane]));
}
