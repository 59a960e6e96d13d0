// An episode, frame by frame: the picture, the map, the action, the value and every network's units.

/** The frames from `first` to `last` of each episode in the clip. */
function episodesOf({ clip, episode }) {
  const firsts = range(clip).filter((frame) => !frame || episode[frame] !== episode[frame - 1]);
  return firsts.map((first, place) => ({ first, last: (firsts[place + 1] ?? clip) - 1 }));
}

function drawWalk(pen, { floors, episode }, plans, frame) {
  const floor = floors.which[frame];
  drawPlan(pen, plans[floor]);
  if (floor < 0) return;
  pen.beginPath();
  for (let past = frame; floors.which[past] === floor && episode[past] === episode[frame]; past--) {
    pen.lineTo(floors.poses[past][0], floors.poses[past][1]);
  }
  Object.assign(pen, { strokeStyle: `${PALETTE[0]}aa`, lineWidth: 0.005, lineJoin: "round" });
  pen.stroke();
  outline(pen, ARROWHEAD, floors.poses[frame], 0.022);
  highlight(pen, 0.005);
  mark(pen, ARROWHEAD, floors.poses[frame], 0.022, PALETTE[5]);
}

/** A network's units in the present frame. Returns the function that draws a frame. */
function liveUnits(container, app, code) {
  const [canvas, count] = [element("canvas"), element("span")];
  canvas.ariaLabel = `Units of ${code.name}. Arrow keys choose one and Enter opens it.`;
  const draw = unitGrid(canvas, { onOpen: (unit) => app.go("units", { code, unit }) });
  canvas.onblur = () => draw(undefined, -1);
  const caption = element("figcaption", {}, element("b", {}, code.name), count, element("span", {}, code.health));
  container.append(element("figure", {}, canvas, caption));
  return (frame) => {
    draw(unitColours(app.scene, code.activations, frame));
    count.textContent = `${whole(code.activations.active[frame])} of ${whole(code.width)} units active`;
  };
}

function episodeView(parts, app) {
  const { scene } = app;
  const { timeline } = scene;
  const [episodes, previews, values] = [episodesOf(timeline), timeline.previews.ends.length, scene.codes[0].values];
  const grids = scene.codes.map((code) => liveUnits(parts.grids, app, code));
  const map = penOf(parts.map, 768);
  let [frame, episode, moveCursor] = [0, null, null];

  function openEpisode(opened) {
    episode = opened;
    const frames = range(episode.last + 1).slice(episode.first);
    const marked = (each) => (timeline.floor ? timeline.exits[each] : values && timeline.rewards[each] > 0);
    const marks = frames.filter(marked).map((each) => each - episode.first);
    const line = frames.map((each) => (values ?? timeline.rewards)[each]);
    moveCursor = lineChart(parts.trace, line, { marks });
    const lineName = values ? `Value estimate of ${scene.codes[0].name}` : "Reward";
    const span = `from ${rounded(lowest(line), 3)} to ${rounded(highest(line), 3)}`;
    const marksName = marks.length ? `, with ${timeline.floor ? "exits" : "rewards"} in orange` : "";
    parts["trace-name"].textContent = `${lineName}, ${span}${marksName}`;
    Object.assign(parts.scrub, { min: episode.first, max: episode.last });
    parts.episode.selectedIndex = episodes.indexOf(episode);
  }

  function show(wanted) {
    frame = wanted;
    const own = episodes.find(({ last }) => frame <= last);
    if (own !== episode) openEpisode(own);
    const larger = frame < previews && !parts.seen.checked;
    parts.picture.src = pictureOf(larger ? timeline.previews : scene.pictures, frame);
    parts.picture.alt = `Frame ${frame}`;
    parts.scrub.value = frame;
    setFacts(parts.facts, [...factsOf(scene, frame), ["Reward", rounded(timeline.rewards[frame], 3)]]);
    if (timeline.floors) drawWalk(map, timeline, app.plans, frame);
    moveCursor(frame - episode.first);
    grids.forEach((draw) => draw(frame));
  }

  const pause = playButton(
    parts.play,
    () => 1000 / parts.speed.value,
    () => frame === timeline.clip - 1 && show(0),
    () => {
      show(Math.min(frame + 1, timeline.clip - 1));
      return frame < timeline.clip - 1;
    },
  );
  parts.scrub.oninput = () => {
    pause();
    show(parts.scrub.valueAsNumber);
  };
  parts.scrub.onkeydown = (event) => {
    if (event.key !== " ") return;
    event.preventDefault();
    parts.play.click();
  };
  parts.episode.onchange = () => show(episodes[parts.episode.selectedIndex].first);
  parts.teach.onclick = () => app.go("teach", { frame });
  parts.seen.onchange = () => show(frame);

  const episodeName = ({ first, last }) => {
    const [count, cut] = [last - first + 1, last === timeline.clip - 1 ? timeline.cut : 0];
    return `${timeline.episode[first]} (${cut ? `first ${whole(count)} of ` : ""}${whole(count + cut)} frames)`;
  };
  setOptions(parts.episode, episodes.map(episodeName));
  parts.map.hidden = !timeline.floors;
  parts["seen-choice"].hidden = !previews;
  parts.note.textContent = [
    previews ? `The first ${whole(previews)} frames are drawn larger than the agent saw them.` : "",
    timeline.floors ? "The map shows each floor as the agent found it." : "",
    scene.codes.some((code) => code.units.length < code.width) ? "A wide code shows the units that vary most." : "",
  ].join(" ");
  return { enter: (wanted) => show(wanted.frame ?? frame), leave: pause };
}
