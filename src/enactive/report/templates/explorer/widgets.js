// The controls that views share. Text reaches the page only through `append` and `textContent`, never as markup.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function button(text, onclick) {
  return element("button", { type: "button", onclick }, text);
}

function setOptions(select, names, chosen = 0) {
  select.replaceChildren(...names.map((name) => new Option(name)));
  select.selectedIndex = clamp(chosen, 0, names.length - 1);
}

function setFacts(list, facts) {
  list.replaceChildren(...facts.flatMap(([name, text]) => [element("dt", {}, name), element("dd", {}, text)]));
}

/** Make a container's children one tab stop, inside which the arrow keys move. */
function roving(container) {
  container.addEventListener("focusin", ({ target }) => {
    for (const child of container.children) child.tabIndex = child === target ? 0 : -1;
  });
  container.addEventListener("keydown", (event) => {
    const children = [...container.children];
    const [here, columns] = [children.indexOf(event.target), getComputedStyle(container).gridTemplateColumns];
    const [across, down] = ARROWS[event.key] ?? [];
    const wanted = { Home: 0, End: children.length - 1 }[event.key] ?? here + across + down * columns.split(" ").length;
    if (Number.isNaN(wanted) || event.altKey) return;
    event.preventDefault();
    children[wanted]?.focus();
  });
}

/** Replace the children of a roving container. The keyboard's focus stays in its place. */
function refill(container, children) {
  const focused = Math.min([...container.children].indexOf(document.activeElement), children.length - 1);
  children.forEach((child, place) => (child.tabIndex = place ? -1 : 0));
  container.replaceChildren(...children);
  children[focused]?.focus({ preventScroll: true });
}

/** A row of frames to click. Returns the function that fills it. */
function gallery(container, scene, onChoose) {
  container.classList.add("frames");
  roving(container);
  return (frames, { caption = () => "", pressed = null } = {}) => {
    const buttons = Array.from(frames, (frame) => {
      const title = factsOf(scene, frame).map((fact) => fact.join(" ")).join(", ");
      const made = button(element("img", { src: pictureOf(scene.pictures, frame), alt: title }), () => onChoose(frame));
      if (caption(frame)) made.append(element("span", {}, caption(frame)));
      if (pressed) made.setAttribute("aria-pressed", pressed(frame));
      made.dataset.frame = scene.frames[frame];
      return Object.assign(made, { title });
    });
    refill(container, buttons);
  };
}

/** Buttons that turn pages. `of(items)` is the present page of a list, and `page` can be set back to 0. */
function pager(container, size, onTurn) {
  let pages = 1;
  const turn = (by) => () => {
    state.page = (state.page + by + pages) % pages;
    onTurn();
  };
  const place = element("span");
  const state = {
    page: 0,
    of(items, count = items.length) {
      pages = Math.max(1, Math.ceil(count / size));
      state.page = Math.min(state.page, pages - 1);
      container.hidden = pages === 1;
      place.textContent = `${state.page + 1} of ${pages}`;
      return items.slice(state.page * size, (state.page + 1) * size);
    },
  };
  container.classList.add("pager");
  container.append(button("Previous", turn(-1)), place, button("Next", turn(1)));
  return state;
}

/** One frame with its facts, and the ways on from it. Returns the function that shows a frame. */
function frameCard(container, app) {
  const { scene } = app;
  const [picture, facts] = [element("img", { alt: "The chosen frame" }), element("dl", { ariaLive: "polite" })];
  let shown = 0;
  const watch = button("See in episode", () => app.go("episode", { frame: shown }));
  const teach = button("Use as example", () => app.go("teach", { frame: shown }));
  container.classList.add("card");
  container.append(picture, facts, element("div", {}, watch, teach));
  return (frame, moreFacts = []) => {
    shown = frame;
    picture.src = pictureOf(scene.pictures, frame);
    setFacts(facts, [...factsOf(scene, frame), ...moreFacts]);
    watch.hidden = !scene.timeline;
    watch.disabled = !(frame < scene.timeline?.clip);
    watch.title = watch.disabled ? "This page has no room for that part of the recording" : "";
  };
}

/** Tie a list to the network that all views show. Returns the function that brings it up to date. */
function networkChoice(select, app, onChange) {
  setOptions(select, app.scene.codes.map((code) => code.name));
  select.onchange = () => {
    app.code = app.scene.codes[select.selectedIndex];
    onChange();
  };
  return () => (select.selectedIndex = app.scene.codes.indexOf(app.code));
}

/** A button that plays and pauses. `advance` returns false at the end. Returns the function that pauses. */
function playButton(control, milliseconds, start, advance) {
  let timer = null;
  const pause = () => {
    clearTimeout(timer);
    [timer, control.textContent] = [null, "Play"];
  };
  const wait = () => (timer = setTimeout(() => (advance() ? wait() : pause()), milliseconds()));
  control.onclick = () => {
    if (timer !== null) return pause();
    start();
    control.textContent = "Pause";
    wait();
  };
  return pause;
}
