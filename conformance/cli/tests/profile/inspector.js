// Uses the report in each frame, and writes down what it saw.

function look({ contentDocument: page, contentWindow: view }) {
  const all = (selector) => [...page.querySelectorAll(selector)];
  const press = (selector, text) => all(selector).find((it) => (it.ariaLabel ?? it.textContent) === text).click();
  const names = () => all("#tree td:first-child").map((cell) => cell.textContent);
  const seen = {
    title: page.querySelector("h1").textContent,
    fetched: view.performance.getEntriesByType("resource").length,
    overflows: page.documentElement.scrollWidth > page.documentElement.clientWidth,
    legend: all("#legend li").map((entry) => entry.textContent),
    has_bars: all("#bandwidth rect[fill]").length > 20,
    paths: all("#map .track").filter((track) => track.getTotalLength() > 100).length,
    waste: all("#waste td:first-child").length,
    has_health: [names().includes("Health")],
  };
  press("#tree button", "B_Hero_C");
  seen.has_health.push(names().includes("Health"));
  press("#tree button", "Row");
  seen.first_by_name = names()[0];
  press("#icicle button", "B_Hero_C");
  seen.focus = all("#icicle button")[0].ariaLabel;
  press("#phases button", "Steady play");
  seen.has_steady_handshake = names().includes("(handshake)");
  for (const part of all("#icicle button, .hover")) part.dispatchEvent(new view.PointerEvent("pointermove"));
  return { ...seen, planted: all("img").length + all("script").length - 2 };
}

onload = () => {
  const frames = [...document.querySelectorAll("iframe")];
  document.querySelector("pre").textContent = JSON.stringify(frames.map(look));
};
