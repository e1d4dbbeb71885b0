// Water.hlsl in three.js, packaged with `--engine unity --matrices columns --name water`.
import * as THREE from "three";
import { Water } from "water";

const foam = new THREE.DataTexture(Uint8Array.of(255, 255, 255, 255, 255, 200, 0, 128), 2, 1);
foam.wrapS = THREE.RepeatWrapping;
foam.needsUpdate = true;

const camera = new THREE.OrthographicCamera(-2, 2, 2, -2, 0, 10);
camera.position.set(0, 3, 0);
camera.rotation.x = -Math.PI / 2;

const sea = new THREE.Mesh(new THREE.PlaneGeometry(4, 4, 128, 128).rotateX(-Math.PI / 2));
sea.position.set(1, 0, 0);
const seconds = 0.75;
sea.material = new THREE.ShaderMaterial({
  uniforms: {
    _Time: { value: new THREE.Vector4(seconds / 20, seconds, 2 * seconds, 3 * seconds) },
    _WorldSpaceCameraPos: { value: camera.position },
    unity_ObjectToWorld: { value: sea.matrixWorld },
    _Waves: { value: [new THREE.Vector4(1, 0, 0.3, 3), new THREE.Vector4(0.6, 0.8, 0.1, 2)] },
    _DeepColor: { value: new THREE.Vector4(0, 0.1, 0.3, 1) },
    _ShallowColor: { value: new THREE.Vector4(0.2, 0.9, 0.8, 1) },
    _FoamTex: { value: foam },
    _FoamTex_ST: { value: new THREE.Vector4(2, 1, 0.5, 0) },
    _FoamHeight: { value: 0.4 },
  },
  vertexShader: `
    #define SHADERPORT_VERTEX
    ${Water}
    varying vec3 place;
    void main() {
      WaterSurface_float(position, place);
      gl_Position = projectionMatrix * viewMatrix * vec4(place, 1.0);
    }`,
  fragmentShader: `
    ${Water}
    varying vec3 place;
    void main() {
      vec3 colour;
      WaterColor_float(place, colour);
      gl_FragColor = vec4(colour, 1.0);
    }`,
});

const renderer = new THREE.WebGLRenderer();
renderer.setSize(64, 64);
document.body.appendChild(renderer.domElement);
renderer.render(sea, camera);
