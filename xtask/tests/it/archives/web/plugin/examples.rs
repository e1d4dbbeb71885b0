//! The projects in `examples`.

use super::App;

#[test]
fn the_three_js_example_builds_and_draws() {
    let app = App::with_plugin("examples/three");
    app.write("index.html", r#"<script type="module" src="/main.js"></script>"#);
    app.build("import './src/main.js';");
    let mut tab = app.serve();
    tab.ask("new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go)))");
    assert!(tab.picture().colours() > 1000);
    app.type_check().exits(0);
}

#[test]
fn the_webgpu_example_builds_and_runs_its_kernels() {
    let app = App::with_plugin("examples/webgpu");
    app.write("index.html", r#"<script type="module" src="/main.js"></script>"#);
    // A software GPU gets one small frame, and shows what it drew in a texture that can be read back.
    app.edit("src/main.js", "768]", "192]");
    app.edit("src/main.js", "  requestAnimationFrame(frame);\n", "");
    app.edit("src/main.js", "context.getCurrentTexture()", "target");
    app.edit("src/main.js", "const pipelines =", &format!("{TARGET}\nconst pipelines ="));
    app.write("src/main.js", app.read("src/main.js") + READ_BACK);
    let text = app.show("src/main.js").text();
    let [birds, colours]: [usize; 2] = serde_json::from_str(&text).unwrap();
    assert_eq!(birds, 4096, "the prefix sum ends at the number of birds");
    assert!(colours > 300, "the picture has only {colours} colours");
    app.type_check().exits(0);
}

const TARGET: &str = "const target = device.createTexture({
    size: [PIXELS, PIXELS], format: 'rgba8unorm', usage: GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.COPY_SRC,
});
buffers.starts = device.createBuffer({ size: 4 * CELLS + 4, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC });";
const READ_BACK: &str = "
const buffer = device.createBuffer({ size: 4 * PIXELS * PIXELS + 4, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
const copier = device.createCommandEncoder();
copier.copyTextureToBuffer({ texture: target }, { buffer, offset: 4, bytesPerRow: 4 * PIXELS }, [PIXELS, PIXELS]);
copier.copyBufferToBuffer(buffers.starts, 4 * CELLS, buffer, 0, 4);
device.queue.submit([copier.finish()]);
await buffer.mapAsync(GPUMapMode.READ);
const read = new Uint32Array(buffer.getMappedRange());
document.body.textContent = JSON.stringify([read[0], new Set(read).size]);
";
