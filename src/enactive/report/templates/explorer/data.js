// A scene (enactive/data/scenes.py), unpacked. Everywhere in the explorer a frame is a place in `scene.frames`, and a
// unit is a place in `code.units`.

const ARRAYS = { bool: Uint8Array, uint8: Uint8Array, int8: Int8Array, int32: Int32Array, float32: Float32Array };

const range = (count) => Array.from({ length: count }, (_, place) => place);
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const highest = (numbers) => numbers.reduce((best, each) => (each > best ? each : best), -Infinity);
const lowest = (numbers) => numbers.reduce((best, each) => (each < best ? each : best), Infinity);
const clamp = (number, low, high) => Math.min(Math.max(number, low), high);

/** A typed array, or for two axes a list of them. */
async function unpackArray({ type, shape, deflated }) {
  const text = atob(deflated);
  const bytes = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place++) bytes[place] = text.charCodeAt(place);
  const inflated = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  const flat = new ARRAYS[type](await new Response(inflated).arrayBuffer());
  const [rows, columns] = shape;
  return shape.length === 1 ? flat : range(rows).map((row) => flat.subarray(row * columns, (row + 1) * columns));
}

async function unpack(part) {
  if (part === null || typeof part !== "object") return part;
  if (Array.isArray(part)) return Promise.all(part.map(unpack));
  if ("deflated" in part) return unpackArray(part);
  const values = await unpack(Object.values(part));
  return Object.fromEntries(Object.keys(part).map((name, place) => [name, values[place]]));
}

/** The address of one picture of a strip, or null if it is empty. */
function pictureOf({ content, ends }, place) {
  const bytes = content.subarray(place ? ends[place - 1] : 0, ends[place]);
  const text = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return text ? `data:image/webp;base64,${btoa(text)}` : null;
}

function activationOf(scene, { levels, peaks }, unit, frame) {
  return (levels[unit][frame] * peaks[unit]) / scene.levels;
}

/** The sample in an order that mixes all parts of the file, and is the same each time. */
function mixedSample(scene) {
  const lot = (frame) => Math.abs(Math.sin(frame + 1) * 1e6) % 1;
  return Array.from(scene.sample).sort((one, other) => lot(one) - lot(other));
}

/** The prototype read-out (enactive/analysis/prototypes.py): each frame's likeness, and whether it is found. */
function recognise(scene, { directions, step, quantile, tie }, examples) {
  const likeness = new Float64Array(scene.frames.length);
  for (const axis of directions) {
    const weight = (step * step * sum(examples.map((frame) => axis[frame]))) / examples.length;
    for (let frame = 0; frame < likeness.length; frame++) likeness[frame] += weight * axis[frame];
  }
  const sorted = Float64Array.from(scene.sample, (frame) => likeness[frame]).sort();
  const place = quantile * (sorted.length - 1);
  const [below, above] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]];
  const level = below + (place % 1) * (above - below);
  const threshold = level > tie ? level - tie : level + tie;
  return { likeness, finds: (frame) => likeness[frame] > threshold };
}

/** What is known of a frame, as pairs of a name and a text. */
function factsOf(scene, frame) {
  const { timeline, labels, shown, codes } = scene;
  const facts = [["Frame", whole(scene.frames[frame])]];
  if (timeline?.floor) facts.push(["Floor", whole(timeline.floor[frame])]);
  if (timeline) facts.push(["Action", timeline.actions.names[timeline.actions.which[frame]]]);
  if (codes[0].values) facts.push(["Value", codes[0].values[frame].toFixed(2)]);
  if (labels.length) facts.push(["Shows", labels.filter((_, label) => shown[label][frame]).join(", ") || "–"]);
  return facts;
}

const whole = (number) => number.toLocaleString("en-US");
const rounded = (number, digits = 2) => String(Number(number.toPrecision(digits))).replace("-", "−");
const percent = (share) => `${share > 0 && share < 0.1 ? rounded(100 * share) : Math.round(100 * share)}%`;
