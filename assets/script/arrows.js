// Draws arrows over the board, in a coordinate system of one unit a square.

const SVG = "http://www.w3.org/2000/svg";
const BADGE_RADIUS = 0.135;

export function drawArrows(board, arrows) {
  const shafts = [];
  const badges = [];
  const taken = [];
  for (const { move, kind, weight, label } of arrows) {
    const [[x1, y1], [x2, y2]] = [move.slice(0, 2), move.slice(2, 4)].map((name) =>
      board.locate(name).map((corner) => corner + 0.5),
    );
    const length = Math.hypot(x2 - x1, y2 - y1);
    const degrees = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
    const half = 0.035 + 0.06 * weight;
    const [wing, neck] = [half + 0.15, length - half - 0.26];
    const side = [[0.3, half], [neck, half], [neck, wing]];
    const outline = [...side, [length + 0.08, 0], ...side.map(([x, y]) => [x, -y]).reverse()];
    const transform = `translate(${x1} ${y1}) rotate(${degrees})`;
    // The first arrow matters most, so it is drawn last.
    shafts.unshift(shape("polygon", { class: `arrow ${kind}`, points: outline.join(" "), transform }));
    if (!label) continue;

    const at = (back) => [x2 - ((x2 - x1) * back) / length, y2 - ((y2 - y1) * back) / length];
    let back = 0.24;
    while (taken.some(([x, y]) => Math.hypot(x - at(back)[0], y - at(back)[1]) < 2 * BADGE_RADIUS)) {
      back += BADGE_RADIUS;
    }
    taken.push(at(back));
    const badge = shape("g", { class: `badge ${kind}`, transform: `translate(${at(back)}) scale(0.01)` });
    badge.append(shape("circle", { r: BADGE_RADIUS * 100 }), shape("text", { y: 6.5 }));
    badge.lastChild.textContent = label;
    badges.push(badge);
  }
  board.element.querySelector(".arrows").replaceChildren(...shafts, ...badges);
}

function shape(tag, attributes) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}
