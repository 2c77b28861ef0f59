// The figures at the top and the lists at the bottom; and it draws the rest.

import { amount, byId, counted, data, duration, html, percent, profile, scaled, sum, whole } from "./common.js";
import { drawMap } from "./map.js";
import { drawTime, lossOf } from "./time.js";
import { drawTree } from "./tree.js";

const LONGEST_LIST = 50;

function fillTable(id, titles, rows) {
  const line = (tag, cells) => html("tr", {}, ...cells.map((cell) => html(tag, {}, cell)));
  const more = rows.length > LONGEST_LIST ? [[`and ${rows.length - LONGEST_LIST} more`]] : [];
  const shown = rows.length > 0 ? [...rows.slice(0, LONGEST_LIST), ...more] : [["None was found."]];
  byId(id).replaceChildren(line("th", titles), ...shown.map((cells) => line("td", cells)));
  byId(id).closest("section").hidden = false;
}

function fillFigures() {
  const hasSteadyPlay = profile.seconds.steady >= 1;
  const rates = profile.directions.map((row) => [
    `From the ${row.name}${hasSteadyPlay ? ", steady" : ""}`,
    scaled(amount(row, hasSteadyPlay ? ["steady"] : undefined).rate, "bit/s"),
  ]);
  const joinBits = sum(profile.directions.map((row) => row.amounts.join.bits));
  const figures = [
    ...rates,
    ["Join burst", joinBits > 0 ? scaled(joinBits / profile.clients, "bit") : "–"],
    ["Server's loss", profile.timeline.server.sent.length > 0 ? percent(lossOf("server", sum)) : "–"],
    [counted(profile.clients, "client"), duration((profile.seconds.join + profile.seconds.steady) / profile.clients)],
  ];
  byId("figures").append(...figures.map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value))));
}

function fillChanges({ total, changes, is_steady_only: isSteadyOnly }) {
  const growth = (change) => change.bits_per_second - change.old_bits_per_second;
  const marked = (change) => {
    const text = change.percent === null ? "new" : `${change.percent < 0 ? "" : "+"}${change.percent.toFixed(1)}%`;
    return html("span", { class: growth(change) > 0 ? "grew" : "shrank" }, text);
  };
  const cells = (change) => [
    `${change.from}: ${change.path.join(" / ")}`,
    ...[change.old_bits_per_second, change.bits_per_second].map(whole),
    marked(change),
  ];
  const largestFirst = changes.toSorted((a, b) => Math.abs(growth(b)) - Math.abs(growth(a)));
  fillTable("changes", ["Row", "Old bit/s", "New bit/s", "Change"], largestFirst.map(cells));
  byId("growth").append(marked(total), ` for one client, ${isSteadyOnly ? "in steady play" : "with the join"}`);
}

function fillLists() {
  const why = (waste) => html("div", {}, waste.path.join(" / "), " ", html("span", { class: "tag" }, waste.reason));
  fillTable("waste", ["Row", "Bits"], profile.waste.map((waste) => [why(waste), whole(waste.bits)]));
  const packet = (it) => [String(it.packet), whole(it.bytes), it.from, it.time === null ? "" : `${it.time.toFixed(3)} s`, it.phase];
  fillTable("largest", ["Packet", "Bytes", "From", "Time", "Phase"], profile.largest.map(packet));
  byId("notes").append(...data.notes.map((note) => html("li", {}, note)));
  byId("notes").closest("section").hidden = data.notes.length === 0;
  if (data.comparison) fillChanges(data.comparison);
}

function draw() {
  drawTree();
  drawTime();
  drawMap();
}

document.title = `${data.title} · posewire profile`;
document.querySelector("h1").textContent = data.title;
fillFigures();
fillLists();
draw();
// Drawing can bring a scroll bar, so the page's width is watched rather than the window's.
let drawnWidth = document.body.clientWidth;
new ResizeObserver(() => {
  if (document.body.clientWidth === drawnWidth) return;
  drawnWidth = document.body.clientWidth;
  draw();
}).observe(document.body);
