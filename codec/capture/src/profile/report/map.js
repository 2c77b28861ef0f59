// The paths, from above: x runs right and y down, as in the editor's top view.

import { COLOURS, byId, counted, duration, profile, roundStep, sum, svg, tip } from "./common.js";

const MAP_HEIGHT = 345;
const MAP_PADDING = 18;
/** In centimetres, so that an actor that stands still is not magnified without end. */
const LEAST_EXTENT = 1000;
/** With more points than this, lines are drawn finer. */
const CROWD = 2000;

/** A long silence, as while an actor was out of view, is left as a gap. */
function outline({ points, interval }, place) {
  const longest = Math.max(3, 4 * interval);
  const step = ([time, ...at], index) => `${index > 0 && time - points[index - 1][0] <= longest ? "L" : "M"}${place(at)}`;
  return points.map(step).join("");
}

function extent(axis) {
  const values = profile.tracks.flatMap((track) => track.points.map((point) => point[axis]));
  const least = values.reduce((a, b) => Math.min(a, b));
  const most = values.reduce((a, b) => Math.max(a, b));
  return { middle: (least + most) / 2, size: Math.max(most - least, LEAST_EXTENT) };
}

export function drawMap() {
  const map = byId("map");
  const tracks = profile.tracks.filter((track) => track.points.length > 0);
  if (tracks.length === 0) {
    byId("paths-total").textContent = "No movement was read.";
    return;
  }
  const sizes = [map.clientWidth, MAP_HEIGHT];
  const extents = [extent(1), extent(2)];
  const scale = Math.min(...extents.map(({ size }, axis) => Math.max(1, sizes[axis] - 2 * MAP_PADDING) / size));
  const place = (at) => at.map((value, axis) => Number((sizes[axis] / 2 + (value - extents[axis].middle) * scale).toFixed(1)));

  const square = roundStep(36 / scale);
  const pixels = square * scale;
  const isCrowded = sum(tracks.map((track) => track.points.length)) > CROWD;
  const parts = [];
  for (let x = place([0, 0])[0] % pixels; x < sizes[0]; x += pixels) {
    parts.push(svg("path", { class: "grid", d: `M${x},0V${MAP_HEIGHT}` }));
  }
  for (let y = place([0, 0])[1] % pixels; y < sizes[1]; y += pixels) {
    parts.push(svg("path", { class: "grid", d: `M0,${y}H${sizes[0]}` }));
  }
  for (const [index, track] of tracks.entries()) {
    const colour = `var(--c${index % COLOURS})`;
    const [end, ...last] = track.points.at(-1);
    const [cx, cy] = place(last);
    const lines = () => [track.name, track.class ?? "", `${duration(track.points[0][0])} to ${duration(end)}`];
    const line = svg("path", { class: "track", stroke: colour, d: outline(track, place) });
    const dot = svg("circle", { cx, cy, r: isCrowded ? 3 : 4.5, fill: colour, stroke: "var(--card)" });
    parts.push(svg("g", tip(lines), line, dot));
  }
  map.setAttribute("height", MAP_HEIGHT);
  map.classList.toggle("crowded", isCrowded);
  map.replaceChildren(...parts);
  byId("paths-total").textContent = `${counted(tracks.length, "path")}, from above. A square is ${square / 100} m.`;
}
