// Shows the editor's state in the buttons, the panel and the status line.

import { BACKGROUND, cssOf, FIRST_OBJECT } from "./colors.js";

export const byId = (id) => document.getElementById(id);
export const each = (selector, action) => document.querySelectorAll(selector).forEach(action);

const HINTS = {
  box: "Drag a box around the object.",
  keep: "Paint through the middle of a part to keep.",
  remove: "Paint through the middle of a part to remove.",
  erase: "Touch a stroke to take it away.",
  pan: "Drag to move. Scroll or pinch to zoom.",
};

export function showMessage(text) {
  byId("message").hidden = !text;
  if (text) byId("message").firstChild.textContent = text.replace(/^./, (first) => first.toUpperCase());
}

export function showCursor({ tool, size }, point) {
  const cursor = byId("cursor");
  cursor.hidden = !point || tool === "box" || tool === "pan";
  if (point) Object.assign(cursor.style, { width: `${size}px`, height: `${size}px`, translate: `${point[0] - size / 2}px ${point[1] - size / 2}px` });
}

export function showState(editor) {
  const { items, number, session, tool, view } = editor;
  const item = items[number];
  document.body.classList.toggle("empty", !item);
  document.body.style.setProperty("--object", cssOf(editor.label));
  document.title = item ? `${item.name} · segcut` : "segcut";
  byId("stage").ariaBusy = editor.tasks > 0 || Boolean(session?.isBusy);
  byId("marks").className = tool;
  each("[data-tool]", (button) => (button.ariaPressed = button.dataset.tool === tool));
  each("[data-view]", (button) => (button.ariaPressed = button.dataset.view === view));

  const enabled = { undo: session?.canUndo, redo: session?.canRedo, previous: number > 0, next: number + 1 < items.length };
  for (const [id, isOn] of Object.entries(enabled)) byId(id).disabled = !isOn;
  for (const id of ["previous", "next", "position"]) byId(id).hidden = items.length < 2;

  const method = session?.method ?? { name: "segment", smoothness: 1 };
  byId("method").value = method.name;
  if (!byId("smoothness").matches(":active")) byId("smoothness").value = Math.log2(method.smoothness);
  byId("size").value = editor.size;
  const texts = {
    name: item?.name ?? "",
    position: `${number + 1} of ${items.length}`,
    fit: `${Math.round(100 * editor.viewport.scale)}%`,
    "size-value": `${editor.size} px`,
    "smoothness-value": `${Number((2 ** byId("smoothness").value).toPrecision(2))}×`,
    hint: item ? hint(editor) : "",
    saved: saving(item, session),
  };
  for (const [id, text] of Object.entries(texts)) byId(id).textContent = text;
  byId("saved").className = session?.isUnsaved ? "failed" : "";
  showObjects(editor);
}

function hint({ runs, tool, lastLabel }) {
  if (tool === "box" && lastLabel > FIRST_OBJECT) return "One box goes around all the objects.";
  if (runs?.labels.length === 1 && runs.labels[0] === BACKGROUND) return "Nothing was found. Try a tighter box, or paint on the object with Keep.";
  return runs && tool === "box" ? "Mend mistakes with Keep and Remove." : HINTS[tool];
}

function saving(item, session) {
  if (!session?.steps.length) return "";
  if (session.isUnsaved) return "Not saved";
  return item.temporary ? "In a temporary folder. Save what you need." : "Your steps are saved as you go";
}

function showObjects({ label, lastLabel }) {
  const chips = byId("objects");
  while (chips.children.length > lastLabel - BACKGROUND) chips.lastChild.remove();
  for (let own = FIRST_OBJECT + chips.children.length; own <= lastLabel; own++) {
    const chip = chips.appendChild(document.createElement("button"));
    Object.assign(chip, { textContent: own - BACKGROUND, value: own, ariaLabel: `Object ${own - BACKGROUND}` });
    chip.style.setProperty("--object", cssOf(own));
  }
  for (const chip of chips.children) chip.ariaPressed = Number(chip.value) === label;
}
