// Exploring the north-up map. Its drawing has x east and y south, in metres.

import { actions, button, card, html, labels, nextFrame, picture, prose, show, svg } from "./dom.js";
import { compass, dial, viewpoint } from "./drawings.js";
import { Recorder } from "./recorder.js";

const MOST_ZOOM = 4;
const DRAG_PIXELS = 5; // A press that moves further is no click.
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** Lets the wheel zoom and a drag pan. Returns a function that tells whether the last press was a drag. */
function navigable(map, { west, east, south, north }) {
  const view = { x: west, y: -north, zoom: 1 };
  const under = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(map.getScreenCTM().inverse());
  const place = () => {
    const [width, height] = [(east - west) / view.zoom, (north - south) / view.zoom];
    Object.assign(view, { x: clamp(view.x, west, east - width), y: clamp(view.y, -north, -south - height) });
    map.setAttribute("viewBox", `${view.x} ${view.y} ${width} ${height}`);
  };
  const bring = (point, event) => {
    const now = under(event);
    Object.assign(view, { x: view.x + point.x - now.x, y: view.y + point.y - now.y });
    place();
  };
  let press = null;
  map.addEventListener("wheel", (event) => {
    event.preventDefault();
    const point = under(event);
    view.zoom = clamp(view.zoom * Math.exp(-clamp(event.deltaY, -100, 100) / 400), 1, MOST_ZOOM);
    place();
    bring(point, event);
  });
  map.addEventListener("pointerdown", (event) => (press = { point: under(event), x: event.clientX, y: event.clientY }));
  map.addEventListener("pointermove", (event) => {
    if (!press || !event.buttons) return;
    press.dragged ||= Math.hypot(event.clientX - press.x, event.clientY - press.y) > DRAG_PIXELS;
    if (press.dragged) bring(press.point, event);
  });
  place();
  return () => press?.dragged;
}

function drawMap({ bounds, houses }, image, recorder, onClick) {
  const size = {
    x: bounds.west,
    y: -bounds.north,
    width: bounds.east - bounds.west,
    height: bounds.north - bounds.south,
  };
  const map = svg("svg", { class: "map" }, svg("image", { href: image.src, ...size }));
  const wasDrag = navigable(map, bounds);
  for (const house of houses) {
    const outline = svg("polygon", { points: house.outline.map(([east, north]) => `${east},${-north}`).join(" ") });
    const transform = `translate(${house.view_east} ${-house.view_north}) rotate(${house.orientation})`;
    const attributes = {
      class: "house",
      onpointerenter: () => recorder.note("hover", house.house),
      onpointerleave: () => recorder.note("leave", house.house),
      onclick: (event) => {
        if (wasDrag()) return;
        map.querySelector(".shown")?.classList.remove("shown");
        event.currentTarget.classList.add("shown");
        recorder.note("click", house.house);
        onClick(house.house);
      },
    };
    map.append(svg("g", attributes, svg("g", { transform }, viewpoint(13)), outline));
  }
  return map;
}

/** On a north-up map this only checks that they attended, so the arrow starts anywhere. */
async function guessNorth(image) {
  const slider = html("input", { type: "range", min: 0, max: 359, value: Math.floor(360 * Math.random()) });
  slider.ariaLabel = labels.north_map;
  const holder = html("div", { class: "guess" });
  const onward = html("button", { disabled: "" }, labels.continue); // Else a last click on the map might press it.
  const draw = (event) => {
    holder.replaceChildren(image, dial(slider.value, "", ""));
    onward.disabled = !event;
  };
  const point = (event) => {
    if (!event.buttons) return;
    const box = holder.getBoundingClientRect();
    const turn = Math.atan2(event.clientX - box.x - box.width / 2, box.y + box.height / 2 - event.clientY);
    slider.value = (Math.round((turn * 180) / Math.PI) + 360) % 360;
    draw(event);
  };
  for (const name of ["pointerdown", "pointermove"]) holder.addEventListener(name, point);
  slider.addEventListener("input", draw);
  draw();
  show("north", card(html("p", {}, labels.north_map), holder, slider, actions(onward)));
  await new Promise((resolve) => onward.addEventListener("click", resolve));
  return { north: Number(slider.value) };
}

export async function exploreMap(step, session) {
  show("loading", card(html("p", {}, labels.loading)));
  const [plan, image] = await Promise.all([session.get("map/plan"), session.get("map/picture").then(picture)]);
  const recorder = new Recorder(step, session);
  const clock = html("div", { class: "clock" });
  const photo = html("div", { class: "photo" }, labels.pick_house);
  const photos = new Map();
  let wanted = null;
  const map = drawMap(plan, image, recorder, async (house) => {
    wanted = house;
    if (!photos.has(house)) {
      photo.replaceChildren();
      photos.set(house, session.get(`map/photo/${house}`).then(picture));
    }
    const loaded = await photos.get(house);
    if (wanted === house) photo.replaceChildren(loaded);
  });
  const rose = svg("svg", { class: "rose", viewBox: "-30 -42 60 64" }, compass());

  for (let words = step.elapsed ? labels.paused : step.text; !recorder.timeIsUp; words = labels.paused) {
    await new Promise((resolve) => show("ready", card(...prose(words), actions(button(labels.start, resolve)))));
    show("map", html("div", { class: "chart" }, map, rose), html("aside", {}, clock, photo));
    recorder.note("start");
    do {
      recorder.advance(recorder.secondsTo(await nextFrame()));
      if (clock.textContent !== recorder.timeLeft) clock.textContent = recorder.timeLeft;
    } while (!recorder.timeIsUp && document.hasFocus());
    recorder.note("pause");
  }
  recorder.finish();
  return step.guess ? guessNorth(image) : {};
}
