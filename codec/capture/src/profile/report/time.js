// Bandwidth and loss over time.

import { byId, duration, groupOf, html, profile, roundStep, scaled, sum, svg, swatch, tip, whole } from "./common.js";

const { timeline } = profile;
const MARGIN = { left: 70, right: 4, top: 16, bottom: 18 };
const LEAST_BAR_PIXELS = 7;
/** A join burst is cut off at this many times the highest rate of steady play. */
const HEADROOM = 1.6;

/** Runs of buckets, each wide enough to be a bar. */
function barsOf(chart) {
  const buckets = timeline.seconds.length;
  const size = Math.ceil((buckets * LEAST_BAR_PIXELS) / Math.max(chart.clientWidth - MARGIN.left, 100));
  return Array.from({ length: Math.ceil(buckets / size) }, (_, index) => {
    const total = (series = []) => sum(series.slice(index * size, (index + 1) * size));
    const width = size * timeline.width;
    // A client that was there for only a moment of the bar did not keep up that moment's rate.
    const seconds = Math.max(total(timeline.seconds), Math.min(size, buckets - index * size) * timeline.width);
    return { start: timeline.origin + index * width, width, seconds, total, isJoin: total(timeline.joining) > seconds / 2 };
  });
}

/** Each stack is a list of `{ value, colour }`, drawn one on another unless they are to be side by side. */
function drawBars(chart, { height, bars, stacks, highest, ticks, format, describe, isSideBySide }) {
  const right = chart.clientWidth - MARGIN.right;
  const floor = height - MARGIN.bottom;
  const step = roundStep(highest / ticks);
  const ceiling = step * Math.ceil(highest / step);
  const span = bars.length * bars[0].width;
  const x = (time) => MARGIN.left + ((time - timeline.origin) / span) * (right - MARGIN.left);
  const y = (value) => floor - (Math.min(value, ceiling) / ceiling) * (floor - MARGIN.top);
  const barWidth = (right - MARGIN.left) / bars.length;
  const column = (bar, attributes) => svg("rect", { x: x(bar.start), width: barWidth, y: 0, height: floor, ...attributes });

  const parts = bars.filter((bar) => bar.isJoin).map((bar) => column(bar, { class: "join", "shape-rendering": "crispEdges" }));
  for (let value = 0; value <= ceiling + step / 2; value += step) {
    parts.push(svg("line", { class: "grid", x1: MARGIN.left, x2: right, y1: y(value), y2: y(value) }));
    parts.push(svg("text", { x: MARGIN.left - 6, y: y(value) + 4, "text-anchor": "end" }, value > 0 ? format(value) : "0"));
  }
  const unit = timeline.origin + span > 240 && span > 120 ? 60 : 1;
  const timeStep = unit * roundStep(span / unit / Math.max(2, (right - MARGIN.left) / 70));
  for (let time = timeStep * Math.ceil(timeline.origin / timeStep); x(time) < right - 18; time += timeStep) {
    const label = `${Number((time / unit).toFixed(2))} ${unit > 1 ? "min" : "s"}`;
    parts.push(svg("text", { x: x(time), y: height - 3, "text-anchor": "middle" }, label));
  }
  bars.forEach((bar, index) => {
    let below = 0;
    let left = x(bar.start);
    const pieces = stacks[index].filter((it) => it.value > 0);
    const width = (barWidth - 1) / (isSideBySide ? pieces.length : 1);
    for (const { value, colour } of pieces) {
      parts.push(svg("rect", { x: left, y: y(below + value), width, height: y(below) - y(below + value), fill: colour }));
      if (isSideBySide) left += width;
      else below += value;
    }
    const lines = () => [`At ${duration(bar.start)}${bar.isJoin ? ", in the join burst" : ""}`, ...describe(index)];
    parts.push(column(bar, { class: "hover", ...tip(lines) }));
  });
  const totals = stacks.map((stack) => sum(stack.map((it) => it.value)));
  const peak = Math.max(...totals);
  if (peak > ceiling && !isSideBySide) {
    const left = Math.min(x(bars[totals.indexOf(peak)].start), right - 190);
    parts.push(svg("text", { x: left, y: 11 }, `↑ up to ${format(peak)}`));
  }
  chart.setAttribute("height", height);
  chart.replaceChildren(...parts);
}

/** The rows under each entry of the legend, with the protocol's at the bottom. */
function legendGroups() {
  const groups = new Map();
  for (const row of profile.directions.flatMap((direction) => direction.children)) {
    const group = groupOf(row);
    if (!groups.has(group.colour)) groups.set(group.colour, { ...group, isClass: row.kind === "class", rows: [] });
    groups.get(group.colour).rows.push(row);
  }
  return [...groups.values()].sort((a, b) => a.isClass - b.isClass || a.colour.localeCompare(b.colour));
}

function drawBandwidth(chart, bars) {
  const groups = legendGroups();
  const rateOf = (group, bar) => sum(group.rows.map((row) => bar.total(row.series))) / bar.seconds;
  const stacks = bars.map((bar) => groups.map((group) => ({ ...group, value: rateOf(group, bar) })));
  const totals = stacks.map((stack) => sum(stack.map((it) => it.value)));
  const steady = totals.filter((_, index) => bars[index].total(timeline.joining) === 0);
  const limit = steady.length > bars.length / 2 ? HEADROOM * Math.max(...steady) : Infinity;
  const format = (rate) => scaled(rate, "bit/s");
  const describe = (index) => [
    `${format(totals[index])} in all`,
    ...stacks[index].filter((it) => it.value > 0).map((it) => `${it.label}: ${format(it.value)}`).reverse(),
  ];
  const highest = Math.max(1, Math.min(Math.max(...totals), limit));
  drawBars(chart, { height: 200, bars, stacks, highest, ticks: 5, format, describe });
  byId("legend").replaceChildren(...groups.map((group) => html("li", {}, swatch(group.colour), group.label)));
}

function drawLoss(chart, bars) {
  const ends = [["server", "var(--bad)"], ["client", "var(--c1)"]];
  const told = (total) => ends.map(([end]) => `${whole(Math.max(0, total(timeline[end].lost)))} of the ${end}'s ${whole(total(timeline[end].sent))}`);
  const stacks = bars.map(({ total }) => ends.map(([end, colour]) => ({ colour, value: lossOf(end, total) })));
  const highest = Math.max(0.01, ...stacks.flat().map((it) => it.value));
  const format = (share) => `${Number((100 * share).toFixed(1))}%`;
  const describe = (index) => told(bars[index].total);
  drawBars(chart, { height: 76, bars, stacks, highest, ticks: 1, format, describe, isSideBySide: true });
  const totals = told(sum).flatMap((text, index) => [swatch(ends[index][1]), `${text} packets\u2003`]);
  byId("loss-total").replaceChildren(...totals);
}

/** The share of one end's packets that were lost, in the buckets that `total` adds up. */
export function lossOf(end, total) {
  return Math.max(0, total(timeline[end].lost)) / Math.max(1, total(timeline[end].sent));
}

export function drawTime() {
  if (timeline.seconds.length === 0) {
    byId("loss-total").textContent = "The capture has no times.";
    return;
  }
  const bars = barsOf(byId("bandwidth"));
  drawBandwidth(byId("bandwidth"), bars);
  drawLoss(byId("loss"), bars);
}
