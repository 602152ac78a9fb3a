// Replaces a page of karl's pictures with what the browser made of them, as JSON.
const all = (query) => [...document.querySelectorAll(query)];
const rgba = (colour) => [...colour.match(/[\d.]+/g).map(Number), 1].slice(0, 4);
const over = (top, alpha, below) => below.map((each, i) => top[i] * alpha + each * (1 - alpha));
const backdrop = (element) => {
  if (!element) return rgba(getComputedStyle(document.body).color)[0] > 128 ? [18, 18, 18] : [255, 255, 255];
  const colour = rgba(getComputedStyle(element).backgroundColor);
  return over(colour, colour[3], backdrop(element.parentElement));
};
const luminance = (colour) => colour.reduce(
  (sum, each, i) => sum + [0.2126, 0.7152, 0.0722][i] * (each / 255) ** 2.2, 0.05);
const contrast = (element) => {
  const style = getComputedStyle(element), behind = backdrop(element);
  const ratio = luminance(over(rgba(style.color), style.opacity, behind)) / luminance(behind);
  return Math.max(ratio, 1 / ratio);
};
const sticksOut = (element) => {
  const inner = element.getBoundingClientRect();
  const outer = element.parentElement.getBoundingClientRect();
  return !inner.width || inner.right > outer.right + 1 || inner.bottom > outer.bottom + 1;
};
document.body.textContent = JSON.stringify({
  nodes: all(".karl-node").length,
  cells: all(".karl-cells i").filter((cell) => cell.offsetWidth >= 8 && cell.offsetHeight >= 8).length,
  outside: all(".karl-box, .karl-node, .karl-pod, .karl-flag, .karl-gauges, .karl-cells").filter(sticksOut).map((e) => e.innerText),
  contrast: Math.min(...all(".karl div, .karl span, .karl td").filter((e) => e.innerText).map(contrast)),
  tags: [...new Set(all(".karl *").map((element) => element.localName))].sort(),
  names: all(".karl-node .karl-name").map((element) => element.innerText),
});
