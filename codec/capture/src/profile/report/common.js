// The data, and what every part draws with. Names reach the page only as text nodes.

export const data = JSON.parse(document.getElementById("data").textContent);
export const profile = data.profile;

const SVG = "http://www.w3.org/2000/svg";
export const COLOURS = 7;

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== null) node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

export const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
export const svg = (tag, attributes, ...children) => filled(document.createElementNS(SVG, tag), attributes, children);
export const byId = (id) => document.getElementById(id);
export const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/** The attributes that show some lines beside the pointer. */
export function tip(lines) {
  const box = byId("tip");
  const onpointermove = ({ clientX, clientY }) => {
    box.textContent = lines().join("\n");
    box.hidden = false;
    box.style.left = `${Math.max(0, Math.min(clientX + 14, innerWidth - box.offsetWidth - 20))}px`;
    box.style.top = `${Math.min(clientY + 14, innerHeight - box.offsetHeight - 4)}px`;
  };
  return { onpointermove, onpointerleave: () => (box.hidden = true) };
}

export const whole = (number) => (Number.isFinite(number) ? Math.round(number).toLocaleString("en-US") : "");
export const percent = (share) => `${(100 * share).toFixed(1)}%`;
export const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

export function scaled(number, unit) {
  if (!Number.isFinite(number)) return "–";
  const power = Math.max(0, Math.min(3, Math.floor(Math.log10(number) / 3)));
  return `${Number((number / 1000 ** power).toPrecision(3))} ${["", "k", "M", "G"][power]}${unit}`;
}

export function duration(seconds) {
  if (seconds < 120) return `${Number(seconds.toFixed(1))} s`;
  return `${Number((seconds / 60).toFixed(1))} min`;
}

/** The first of 1, 2, 5, 10, 20 and so on that is at least this. */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((factor) => power * factor >= least);
}

/** A row's figures over some phases. */
export function amount(row, phases = ["join", "steady"]) {
  const of = (key) => phases.map((phase) => row.amounts[phase][key]);
  const bits = sum(of("bits"));
  const count = sum(of("count"));
  const rate = bits / sum(phases.map((phase) => profile.seconds[phase]));
  return { bits, count, mean: bits / count, largest: Math.max(...of("largest")), rate };
}

/** The largest classes, each of which has its own colour in the tree and over time. */
const colouredClasses = (() => {
  const bits = new Map();
  for (const row of profile.directions.flatMap((direction) => direction.children)) {
    if (row.kind === "class") bits.set(row.name, (bits.get(row.name) ?? 0) + amount(row).bits);
  }
  return [...bits.keys()].sort((a, b) => bits.get(b) - bits.get(a)).slice(0, COLOURS);
})();

/** The entry of the legend that a direction's child falls under. */
export function groupOf({ kind, name }) {
  if (kind !== "class") {
    const isExports = name === "(exports)";
    return { label: isExports ? "exports" : "protocol", colour: isExports ? "var(--exports)" : "var(--overhead)" };
  }
  const rank = colouredClasses.indexOf(name);
  return rank < 0 ? { label: "other classes", colour: "var(--other)" } : { label: name, colour: `var(--c${rank})` };
}

export const swatch = (colour) => html("i", { class: "swatch", style: `--colour: ${colour}` });
