// Exploring on foot, and the keyboard and mouse to do it with. headset.js has the other way.

import { Body, EYE_HEIGHT, bearingOf, radians, turned } from "./body.js";
import { actions, button, card, html, labels, nextFrame, prose, show } from "./dom.js";
import { hasHeadset, inHeadset } from "./headset.js";
import { Recorder } from "./recorder.js";
import { Renderer, lens } from "./renderer.js";

const MOUSE_DEGREES = 0.12; // For each pixel.
const KEY_DEGREES = 90; // For each second.
const STEEPEST = 80;
const HALF_HEIGHT = Math.tan(radians(31));
const PIXELS = { most: 2560, fewest: 640, step: 0.85 }; // Across. The picture gets coarser while frames are late.
const LATE = { frame: 1 / 25, seconds: 1 }; // What counts as late, and how long that may go on.

/** Runs until the exploration is over, and then returns the last pose; or until a pause, and then returns null. */
async function onScreen({ step, renderer, body, recorder }) {
  const { canvas } = renderer;
  const [clock, banner] = [
    html("div", { class: "clock" }),
    html("p", { class: "banner", hidden: "" }, labels.north_walk),
  ];
  show("walk", canvas, clock, banner);
  const listening = new AbortController();
  const on = (name, listener) => addEventListener(name, listener, { signal: listening.signal, capture: true });
  const held = new Set();
  const axis = (more, less) => more.some((code) => held.has(code)) - less.some((code) => held.has(code));
  let [pitch, paused, guessed] = [0, false, false];
  on("keydown", (event) => {
    held.add(event.code);
    paused ||= event.key === "Escape";
    guessed ||= event.key === "Enter" && recorder.timeIsUp;
  });
  on("keyup", (event) => held.delete(event.code));
  on("blur", (event) => (paused ||= event.target === window));
  on("pointerlockchange", () => (paused ||= !document.pointerLockElement));
  on("mousemove", (event) => {
    if (!document.pointerLockElement && !event.buttons) return;
    body.bearing += MOUSE_DEGREES * event.movementX;
    pitch = Math.min(STEEPEST, Math.max(-STEEPEST, pitch - MOUSE_DEGREES * event.movementY));
  });
  // Browsers refuse this just after Esc, so a click asks again. Meanwhile dragging turns the view.
  const takeMouse = () => canvas.requestPointerLock()?.catch(() => {});
  on("click", takeMouse);
  takeMouse();

  let [pose, late, pixels] = [null, 0, PIXELS.most];
  do {
    const seconds = recorder.secondsTo(await nextFrame());
    body.bearing += KEY_DEGREES * seconds * axis(["ArrowRight"], ["ArrowLeft"]);
    const ahead = axis(["KeyW", "ArrowUp"], ["KeyS", "ArrowDown"]);
    if (!recorder.timeIsUp) body.walk(axis(["KeyD"], ["KeyA"]), ahead, step.speed * seconds);
    const nod = [Math.sin(radians(pitch / 2)), 0, 0, Math.cos(radians(pitch / 2))];
    recorder.advance(seconds, (pose = [body.x, EYE_HEIGHT, body.z, ...turned(nod, body.bearing)]));

    late = seconds > LATE.frame ? late + Math.min(seconds, LATE.seconds / 3) : 0;
    if (late >= LATE.seconds) [late, pixels] = [0, Math.max(PIXELS.fewest, PIXELS.step * canvas.width)];
    const scale = Math.min(devicePixelRatio, pixels / innerWidth);
    renderer.resize(Math.round(scale * innerWidth), Math.round(scale * innerHeight));
    renderer.setDay(recorder.elapsed / step.seconds);
    const camera = new DOMMatrix()
      .translate(body.x, EYE_HEIGHT, body.z)
      .rotate(0, -body.bearing, 0)
      .rotate(pitch, 0, 0);
    renderer.draw(camera, lens(canvas.width / canvas.height, -HALF_HEIGHT, HALF_HEIGHT));
    [clock.textContent, clock.hidden, banner.hidden] = [recorder.timeLeft, recorder.timeIsUp, !recorder.timeIsUp];
  } while (!paused && !guessed && (step.guess || !recorder.timeIsUp));
  listening.abort();
  document.exitPointerLock();
  return paused ? null : pose;
}

export async function walk(step, session) {
  show("loading", card(html("p", {}, labels.loading)));
  const worn = step.condition === "headset";
  if (worn && !(await hasHeadset())) throw new Error(labels.no_headset);
  const [plan, scene] = await Promise.all([session.get("walk/plan"), session.get("walk/scene")]);
  const renderer = new Renderer(await scene.arrayBuffer(), worn);
  const recorder = new Recorder(step, session);
  const world = { step, renderer, recorder, body: new Body(plan, step.pose) };

  let pose = null;
  for (let words = step.elapsed ? labels.paused : step.text; !pose; words = labels.paused) {
    await new Promise((go) =>
      show("ready", card(...prose(words), actions(button(worn ? labels.enter_headset : labels.start, go)))),
    );
    recorder.note("start");
    pose = await (worn ? inHeadset : onScreen)(world);
    recorder.note("pause");
  }
  recorder.finish();
  renderer.release();
  return step.guess ? { north: Number(bearingOf(pose.slice(3)).toFixed(2)) } : {};
}
