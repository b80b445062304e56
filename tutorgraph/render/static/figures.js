// Animations and plots.
const SAMPLES = 200;
const OPERATIONS = new Map([
  ["+", (a, b) => a + b],
  ["-", (a, b) => a - b],
  ["*", (a, b) => a * b],
  ["/", (a, b) => a / b],
  ["^", Math.pow],
  ["%", (a, b) => a - b * Math.floor(a / b)],
  ...["sin", "cos", "tan", "exp", "log", "sqrt", "tanh", "abs", "min", "max"].map((name) => [name, Math[name]]),
  ...["asin", "acos", "atan", "log2", "log10", "cbrt", "floor", "ceil"].map((name) => [name, Math[name]]),
]);

/** Walks a tree from expressions.py: a number, a variable, or [operation, ...operands]. */
function evaluate(tree, values) {
  if (!Array.isArray(tree)) return typeof tree === "string" ? values.get(tree) : tree;
  return OPERATIONS.get(tree[0])(...tree.slice(1).map((operand) => evaluate(operand, values)));
}

function redraw(plot, values) {
  const { trees, x: [left, right], y: [low, high] } = JSON.parse(plot.dataset.plot);
  const [width, height] = [plot.width.baseVal.value, plot.height.baseVal.value];
  trees.forEach((tree, index) => {
    let path = "";
    let joined = false;
    for (let step = 0; step <= SAMPLES; step++) {
      values.set("x", left + ((right - left) * step) / SAMPLES);
      const y = ((high - evaluate(tree, values)) / (high - low)) * height;
      const near = y > -height && y < 2 * height;
      if (near) path += `${joined ? " " : "M"}${((width * step) / SAMPLES).toFixed(1)},${y.toFixed(1)}`;
      joined = near;
    }
    plot.children[index].setAttribute("d", path);
  });
}

function runSliders(block) {
  one(".sliders", block).oninput = ({ target }) => {
    target.nextElementSibling.value = Number(target.valueAsNumber.toPrecision(4));
    const values = new Map(all(".sliders input", block).map((input) => [input.name, input.valueAsNumber]));
    for (const plot of all("[data-plot]", block)) redraw(plot, values);
  };
}

function runAnimation(block) {
  const steps = all(".steps > li", block);
  const last = steps.length - 1;
  let current, timer;

  function show(step, playing = false) {
    current = Math.min(Math.max(step, 0), last);
    for (const [index, part] of steps.entries()) {
      part.setAttribute("class", index < current ? "earlier" : index > current ? "later" : "current");
    }
    clearTimeout(timer);
    const readingTime = 1800 + 30 * Math.min(steps[current].textContent.length, 200);
    timer = playing && current < last ? setTimeout(show, readingTime, current + 1, true) : null;
    one(".position", block).textContent = label("step", { number: current + 1, total: steps.length });
    one(".play", block).textContent = label(timer ? "pause" : "play");
    one(".back", block).ariaDisabled = String(current === 0);
    one(".forward", block).ariaDisabled = String(current === last);
  }

  one(".back", block).onclick = () => show(current - 1);
  one(".forward", block).onclick = () => show(current + 1);
  one(".play", block).onclick = () => (timer ? show(current) : show((current + 1) % steps.length, true));
  block.addEventListener("reveal", ({ target }) => show(steps.findIndex((step) => step.contains(target))));
  show(0);
}

whenStored(() => {
  all(".interactive:has(.sliders)").forEach(runSliders);
  all(".animation:has(.steps)").forEach(runAnimation);
  for (const drawing of all(".drawing")) drawing.style.setProperty("--least", `${0.72 * drawing.getAttribute("width")}px`);
});
