// The tree, as an icicle chart and as a table that opens and sorts.

import { amount, byId, groupOf, html, percent, profile, scaled, sum, swatch, tip, whole } from "./common.js";

const PHASES = { "Whole capture": ["join", "steady"], "Join burst": ["join"], "Steady play": ["steady"] };
const COLUMNS = { name: "Row", bits: "Bits", share: "Share", count: "Count", mean: "Mean", largest: "Largest", rate: "bit/s" };
const LEVEL_PIXELS = 44;
const LEAST_BOX_PIXELS = 3;
const LEAST_LABEL_PIXELS = 44;
const LEAST_SIZE_PIXELS = 115;

const everything = { name: "both directions", children: profile.directions, path: [], colour: "var(--overhead)" };
const view = { phases: PHASES["Whole capture"], focus: everything, column: "bits", isDescending: true };

function link(parent) {
  for (const row of parent.children) {
    const isDirection = row.kind === "direction";
    row.parent = parent;
    row.label = isDirection ? `from ${row.name}` : row.name;
    row.path = [...parent.path, row.label];
    row.colour = parent.kind === "direction" ? groupOf(row).colour : parent.colour;
    row.isOpen = isDirection || (parent === profile.directions[0] && row === parent.children.find(isClass));
    link(row);
  }
}

const isClass = (row) => row.kind === "class";
const bitsOf = (row) => (row === everything ? sum(row.children.map(bitsOf)) : amount(row, view.phases).bits);
const childrenOf = (row) => row.children.filter((child) => bitsOf(child) > 0);

function figuresOf(row) {
  return { ...amount(row, view.phases), name: row.name, share: bitsOf(row) / bitsOf(everything) };
}

function box(row, left, width, level) {
  const { bits, share, count, mean, rate } = figuresOf(row);
  const lines = () => [
    row.path.join(" / "),
    `${whole(bits)} bits, ${percent(share)}, ${scaled(rate, "bit/s")}`,
    count > 0 ? `${whole(count)} × ${whole(mean)} bits` : "",
  ];
  const onclick = () => {
    view.focus = row === view.focus ? row.parent : row.children.length > 0 ? row : row.parent;
    byId("tip").hidden = true;
    drawTree();
  };
  const style = `left: ${left}px; width: ${width - 2}px; top: ${level * LEVEL_PIXELS}px; --colour: ${row.colour}`;
  const label = row === view.focus ? `← ${row.path.join(" / ")}` : row.label;
  const size = width < LEAST_SIZE_PIXELS ? "" : ` · ${scaled(bits, "bit")}`;
  const text = [html("b", {}, label), html("span", {}, percent(share), size)];
  return html("button", { style, onclick, "aria-label": label, ...tip(lines) }, ...(width < LEAST_LABEL_PIXELS ? [] : text));
}

function drawIcicle() {
  const chart = byId("icicle");
  const pixelsPerBit = chart.clientWidth / bitsOf(view.focus);
  const boxes = [];
  let levels = 0;
  const place = (rows, left, level) => {
    for (const row of rows.toSorted((a, b) => bitsOf(b) - bitsOf(a))) {
      const width = bitsOf(row) * pixelsPerBit;
      if (width < LEAST_BOX_PIXELS) break;
      boxes.push(box(row, left, width, level));
      levels = Math.max(levels, level + 1);
      place(childrenOf(row), left, level + 1);
      left += width;
    }
  };
  place(view.focus === everything ? childrenOf(everything) : [view.focus], 0, 0);
  chart.replaceChildren(...boxes);
  chart.style.height = `${levels * LEVEL_PIXELS}px`;
}

function compareRows(a, b) {
  const [first, second] = [a, b].map((row) => figuresOf(row)[view.column]);
  const order = view.column === "name" ? first.localeCompare(second) : (first || 0) - (second || 0);
  return view.isDescending ? -order : order;
}

/** Draws the table again, and keeps the keyboard's place in it. */
function changing(change) {
  return ({ currentTarget }) => {
    const buttons = () => [...byId("tree").querySelectorAll("button")];
    const place = buttons().indexOf(currentTarget);
    change();
    drawTable();
    buttons()[place].focus({ preventScroll: true });
  };
}

function nameCell(row) {
  const isLeaf = row.children.length === 0;
  const onclick = changing(() => (row.isOpen = !row.isOpen));
  const name = [...(row.parent.kind === "direction" ? [swatch(row.colour)] : []), row.label];
  const label = isLeaf ? name : [html("button", { "aria-expanded": row.isOpen, onclick }, ...name)];
  const tags = [["subobject", "call", "array"].includes(row.kind) && row.kind, isLeaf && row.guessed_bits > 0 && "guessed"];
  const marks = tags.filter(Boolean).map((tag) => html("span", { class: "tag" }, tag));
  return html("td", { style: `padding-left: ${18 * row.path.length}px` }, ...label, ...marks);
}

function tableRows(parent) {
  return childrenOf(parent).sort(compareRows).flatMap((row) => {
    const { bits, share, count, mean, largest, rate } = figuresOf(row);
    const sizes = count > 0 ? [whole(count), mean.toFixed(1), whole(largest)] : ["", "", ""];
    const cells = [whole(bits), percent(share), ...sizes, whole(rate)].map((text) => html("td", {}, text));
    const bar = html("td", { class: "bar" }, html("div", { style: `width: ${percent(share)}; --colour: ${row.colour}` }));
    return [html("tr", {}, nameCell(row), ...cells, bar), ...(row.isOpen ? tableRows(row) : [])];
  });
}

function drawTable() {
  const heads = Object.entries(COLUMNS).map(([column, title]) => {
    const onclick = changing(() => {
      view.isDescending = column === view.column ? !view.isDescending : column !== "name";
      view.column = column;
    });
    const order = view.isDescending ? "descending" : "ascending";
    return html("th", { "aria-sort": column === view.column ? order : null }, html("button", { onclick }, title));
  });
  byId("tree").replaceChildren(html("tr", {}, ...heads), ...tableRows(everything));
}

function drawPhases() {
  const buttons = Object.entries(PHASES).map(([title, phases]) => {
    const onclick = () => {
      view.phases = phases;
      view.focus = everything;
      drawTree();
    };
    const isEmpty = profile.directions.every((row) => amount(row, phases).bits === 0);
    return html("button", { "aria-pressed": phases === view.phases, disabled: isEmpty ? "" : null, onclick }, title);
  });
  byId("phases").replaceChildren(...buttons);
}

export function drawTree() {
  drawPhases();
  drawIcicle();
  drawTable();
}

link(everything);
