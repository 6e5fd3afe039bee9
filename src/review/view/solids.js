// Paints shapes in the 3D view, with WebGL 2. It draws on a canvas of its own, which is copied to
// the picture's, so that the layers above and below it are those of the plans.
"use strict";

// For one frame. The shapes that look largest go first, and past this many triangles the rest are boxes.
const MOST_SOLIDS = 10000;
const MOST_DRAWN_TRIANGLES = 500000;
const INSTANCE_LENGTH = FRAME_LENGTH + 4; // then its colour, and how its surface is marked

// Positions are relative to the camera's centre and in units of its distance, so floats do anywhere in the world.
const VERTEX_SHADER = `#version 300 es
uniform mat3 axes;
uniform vec3 lens; // the zoom across and up, and the near plane
layout(location = 0) in vec3 vertex;
layout(location = 1) in mat4x3 frame;
layout(location = 5) in vec4 style;
out vec3 seen, inBox;
flat out vec4 paint;
void main() {
  seen = (frame * vec4(1, vertex)) * axes + vec3(0, 0, 1);
  inBox = vertex;
  paint = style;
  gl_Position = vec4(seen.xy * lens.xy, seen.z - 2.0 * lens.z, seen.z);
}`;
const [AS_LINE, WITH_EDGES, WITH_STRIPES] = [1, 2, 4];
const FRAGMENT_SHADER = `#version 300 es
precision highp float;
uniform mat3 axes;
in vec3 seen, inBox;
flat in vec4 paint;
out vec4 colour;
void main() {
  int marking = int(paint.a);
  vec3 normal = normalize(cross(normalize(dFdy(seen)), normalize(dFdx(seen))));
  vec3 toSides = (1.0 - abs(inBox)) / max(fwidth(inBox), 1e-6); // in pixels
  float toEdge = max(min(toSides.x, toSides.y), min(max(toSides.x, toSides.y), toSides.z));
  float light = 0.72 + 0.2 * (axes * normal).y + 0.22 * dot(normal, vec3(-0.75, 0.45, -0.48));
  light *= (marking & ${WITH_EDGES}) != 0 ? 0.7 + 0.3 * clamp(toEdge, 0.0, 1.0) : 1.0;
  light *= (marking & ${WITH_STRIPES}) != 0 && mod(gl_FragCoord.x + gl_FragCoord.y, 8.0) < 2.0 ? 0.82 : 1.0;
  colour = vec4(marking == ${AS_LINE} ? paint.rgb : paint.rgb * light, 1);
}`;

class Solids {
  /** Null if the browser has no WebGL 2. */
  static create() {
    const gl = document.createElement("canvas").getContext("webgl2");
    const solids = gl && new Solids(gl);
    return solids && solids.gl.getProgramParameter(solids.program, solids.gl.LINK_STATUS) ? solids : null;
  }

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.program = /** @type {WebGLProgram} */ (gl.createProgram());
    this.instances = gl.createBuffer();
    /** @type {Map<Float32Array|Uint32Array, WebGLBuffer|null>} */
    this.buffers = new Map();
    /** How many meshes the last frame drew as boxes, for want of triangles to spend. */
    this.simplified = 0;
    [VERTEX_SHADER, FRAGMENT_SHADER].forEach((source, index) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(index ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER));
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
    });
    gl.linkProgram(this.program);
    for (let location = 0; location <= 5; location++) {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribDivisor(location, location ? 1 : 0);
    }
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.POLYGON_OFFSET_FILL);
    gl.polygonOffset(1, 2); // so that an outline shows on the surface that it lies in
  }

  /**
   * Binds the buffer that has these numbers, which are sent only once.
   * @param {number} target @param {Float32Array|Uint32Array} numbers
   */
  bind(target, numbers) {
    const {gl, buffers} = this;
    const isNew = !buffers.has(numbers);
    if (isNew) {
      buffers.set(numbers, gl.createBuffer());
    }
    gl.bindBuffer(target, buffers.get(numbers) || null);
    if (isNew) {
      gl.bufferData(target, numbers, gl.STATIC_DRAW);
    }
  }

  /**
   * Groups shapes by geometry: first the outlines, then the solids.
   * @param {number[]} shown
   */
  group(shown) {
    /** @type {Map<Geometry, number[]>[]} */
    const groups = [new Map(), new Map()];
    let room = MOST_DRAWN_TRIANGLES;
    this.simplified = 0;
    for (const index of shown) {
      const geometry = shapes.geometries[index];
      const count = geometry === BOX ? 0 : geometry.triangles.length / 3;
      const fits = count <= room;
      room -= fits ? count : 0;
      this.simplified += Number(!fits);
      addToGroup(groups[shapes.isSolid[index]], fits ? geometry : BOX, index);
    }
    return groups;
  }

  /** @param {Plan} plan @param {Geometry} geometry @param {number[]} indices @param {boolean} isSolid */
  draw({camera: {centre, distance}, palette}, geometry, indices, isSolid) {
    const {gl} = this;
    const instances = new Float32Array(INSTANCE_LENGTH * indices.length);
    indices.forEach((index, number) => {
      const at = INSTANCE_LENGTH * number;
      for (let part = 0; part < FRAME_LENGTH; part++) {
        instances[at + part] = (shapes.frames[FRAME_LENGTH * index + part] - (part < 3 ? centre[part] : 0)) / distance;
      }
      instances.set(palette.ofShape(index).rgb, at + FRAME_LENGTH);
      instances[at + INSTANCE_LENGTH - 1] =
        isSolid ? (geometry === BOX ? WITH_EDGES : 0) + (shapes.roles[index] === "render" ? 0 : WITH_STRIPES) : AS_LINE;
    });
    gl.bindBuffer(gl.ARRAY_BUFFER, this.instances);
    gl.bufferData(gl.ARRAY_BUFFER, instances, gl.STREAM_DRAW);
    for (let column = 0; column < 5; column++) {
      gl.vertexAttribPointer(1 + column, column < 4 ? 3 : 4, gl.FLOAT, false, 4 * INSTANCE_LENGTH, 12 * column);
    }
    this.bind(gl.ARRAY_BUFFER, geometry.vertices);
    gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);
    const elements = isSolid ? geometry.triangles : geometry.lines;
    this.bind(gl.ELEMENT_ARRAY_BUFFER, elements);
    gl.drawElementsInstanced(isSolid ? gl.TRIANGLES : gl.LINES, elements.length, gl.UNSIGNED_INT, 0, indices.length);
  }

  /** @param {Plan} plan */
  paint(plan) {
    const {gl, program} = this;
    const {surface: {canvas, context, width, height}, camera} = plan;
    if (gl.canvas.width !== canvas.width || gl.canvas.height !== canvas.height) {
      [gl.canvas.width, gl.canvas.height] = [canvas.width, canvas.height];
    }
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.useProgram(program);
    gl.uniformMatrix3fv(gl.getUniformLocation(program, "axes"), false, [...camera.right, ...camera.up, ...camera.forward]);
    gl.uniform3f(gl.getUniformLocation(program, "lens"), 2 * camera.focalLength / width, 2 * camera.focalLength / height, NEAR_SHARE);
    this.group(plan.shown).forEach((group, isSolid) =>
      group.forEach((indices, geometry) => this.draw(plan, geometry, indices, Boolean(isSolid))));
    context.drawImage(gl.canvas, 0, 0, width, height);
  }
}
