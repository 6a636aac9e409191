// Lets a finger or the keyboard read the names that a mouse finds by pointing at a drawing.

/** How far a tap may miss a thin line, in CSS pixels. */
const TAP_REACH = 12;

/**
 * Gives a menu that lists the titles in `drawing`. Choosing one, or tapping its shape, singles it out.
 * @param {SVGSVGElement} drawing
 * @param {HTMLSelectElement} menu whose only option so far stands for no choice
 */
export function connectDrawing(drawing, menu) {
  /** @type {Map<Element, string>} */
  const names = new Map();
  for (const { parentElement, textContent } of drawing.querySelectorAll("title")) {
    if (parentElement) names.set(parentElement, textContent ?? "");
  }
  const listed = [...new Set(names.values())].sort(new Intl.Collator("en", { numeric: true }).compare);
  menu.append(...listed.map((name) => new Option(name, name)));
  menu.hidden = listed.length === 0;

  const highlight = () =>
    names.forEach((name, shape) => shape.classList.toggle("dimmed", menu.selectedIndex > 0 && name !== menu.value));

  /** @param {MouseEvent} event */
  const nameNear = ({ clientX, clientY }) => {
    for (let reach = 0; reach <= TAP_REACH; reach++) {
      for (let turn = 0; turn < (reach ? 8 : 1); turn++) {
        const angle = (turn * Math.PI) / 4;
        const hit = document.elementFromPoint(clientX + reach * Math.cos(angle), clientY + reach * Math.sin(angle));
        const name = hit && names.get(hit.closest("g") ?? hit);
        if (name) return name;
      }
    }
    return "";
  };

  menu.addEventListener("change", highlight);
  drawing.addEventListener("click", (event) => {
    menu.value = nameNear(event);
    highlight();
  });
}
